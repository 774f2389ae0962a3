"""CUDA and Vulkan against transformers, on an otherwise idle NVIDIA card, with the real weights.

python -m benchmarks.gpu PEER_PYTHON    (see benchmarks/gpu_peer.py for that environment)
"""

import asyncio
import gc
import multiprocessing
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
import wave
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from benchmarks.dictations import recordings
from benchmarks.live import run_live
from benchmarks.scoring import percent, word_errors
from granited.audio.files import AudioFile, read_samples
from granited.audio.samples import SAMPLE_RATE
from granited.inference.recognizer import Recognizer
from granited.model.architecture import FRAME
from granited.model.checkpoint import find_checkpoint
from granited.model.encoder import Frames
from granited.model.loading import load_model
from granited.model.settings import DEFAULT_MODEL, DEFAULT_REVISION, ModelSettings
from granited.model.words import join
from granited.streaming.engine import Engine
from granited.transcription.transcripts import transcribe_files
from tests.text.typed import PHRASES

SETS = ("libri-1272", "libri-mixed", "punctuated")
LIVE_CLIPS = 30
# Rarer tokens never decide a word.
LEAST_CHANCE = 0.01


def ask_card(what):
    query = ["nvidia-smi", "-i", "0", f"--query-gpu={what}", "--format=csv,noheader,nounits"]
    return subprocess.check_output(query, text=True).strip()


def median_seconds(action, repeat):
    return statistics.median(timeit.repeat(action, gc.enable, number=1, repeat=repeat))


def step_times(model, samples):
    """Each step of a dictation, from its samples to its committed and tentative text."""
    engine = Engine(model, phrases=PHRASES)
    for start in range(0, len(samples), FRAME):
        started = time.perf_counter()
        engine.feed(samples[start : start + FRAME])
        while engine.step():
            yield time.perf_counter() - started
            started = time.perf_counter()


def agreement(ours, exact):
    """The share of frames with the same best token, and the gaps between likely tokens' scores."""
    ours, exact = (sum(readings[1:], readings[0]) for readings in (ours, exact))
    same = ours.tokens[:, :, None] == exact.tokens[:, None, :]
    gaps = np.abs(ours.scores[:, :, None] - exact.scores[:, None, :])
    likely = exact.scores[:, None, :] > np.log(LEAST_CHANCE)
    return same[:, 0, 0].mean(), gaps[same & likely]


async def seconds_until_ready(settings):
    recognizer, started = Recognizer(settings, lambda _: None, print), time.perf_counter()
    await recognizer.load()
    seconds = time.perf_counter() - started
    await recognizer.close()
    return seconds


def hold_trial(provider):
    model = load_model(ModelSettings(device=provider))
    assert model.provider == provider, model.reason
    return model.reason


def measure(provider, folder, clips, window, peer):
    settings, file = ModelSettings(device=provider), folder / "hour.wav"
    hour, idle_memory = read_samples(file), int(ask_card("memory.used"))
    model = load_model(settings, trying=lambda _: None)
    assert model.provider == provider, model.reason
    steps = list(
        step_times(model, hour[: 300 * SAMPLE_RATE if provider == "cuda" else 60 * SAMPLE_RATE])
    )
    memory = (int(ask_card("memory.used")) - idle_memory) * 2**20 / 1e9
    reader = model.encoder.reader()
    step = median_seconds(lambda: join(model.decode(reader.read(window, 0, None), 0, None)), 200)
    idle = time.process_time()
    time.sleep(2)
    idle = (time.process_time() - idle) / 2

    def transcribe(source):
        return [join(list(words)) for _, words in transcribe_files(model, [source])]

    class Decoded(list):
        name = file.name

    blocks = Decoded(AudioFile(file))
    repeat = 5 if provider == "cuda" else 1
    from_file = median_seconds(lambda: transcribe(AudioFile(file)), repeat)
    from_samples = median_seconds(lambda: transcribe(blocks), repeat)

    ours = list(model.encoder.read_clips(clip.samples for clip in clips))
    exact = [Frames(tokens[:, None], scores[:, None]) for tokens, scores in peer["frames"]]
    same, gaps = agreement(ours, exact)
    errors, exact_errors = (
        percent(word_errors(clips, [join(model.decode(each, 0, None)) for each in readings]))
        for readings in (ours, exact)
    )
    lags = [
        lag
        for clip, frames in zip(
            clips[: LIVE_CLIPS if provider == "cuda" else 5], ours, strict=False
        )
        for lag in run_live(Engine(model, phrases=PHRASES), clip.samples).lags(
            model.decode(frames, 0, None), tentative=True
        )
    ]

    def against(seconds, *theirs):
        ratios = ", ".join(f"{peer[name] / seconds:.2f}×" for name in theirs)
        return f"{seconds * 1000:.{2 if seconds < 0.1 else 0}f} ms ({ratios})"

    return {
        "Live step, 10 s, samples to words (against whole, encoder)": against(
            step, "step", "encoder"
        ),
        "Steps of a dictation: first, median, worst": f"{1000 * steps[0]:.1f}, "
        f"{1000 * statistics.median(steps):.1f}, {1000 * max(steps):.1f} ms of {len(steps)}",
        "Tentative text after a word's last token: median, 90%": "{:.0f}, {:.0f} ms".format(
            *1000 * np.percentile(lags, [50, 90])
        ),
        "One hour, WAV file to text": against(from_file, "file"),
        "One hour, samples to text": against(from_samples, "samples"),
        "GPU memory in live dictation": f"{memory:.2f} GB",
        "CPU use while idle": f"{idle:.1%}",
        "Frames with float32's best token": f"{same:.2%}",
        "Log-probability against float32: mean, 99.9%, most": f"{gaps.mean():.4f}, "
        f"{np.percentile(gaps, 99.9):.3f}, {gaps.max():.3f}",
        "Word errors (float32's)": f"{errors:.2f}% ({exact_errors:.2f}%)",
    }


def alone(action, *arguments):
    """In a new process, so that each provider starts cold and gives its memory back."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(action, *arguments).result()


def main(peer_python):
    clips, columns = recordings(*SETS), []
    speech = np.concatenate([clip.samples for clip in clips])
    window = speech[: 10 * SAMPLE_RATE]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with wave.open(str(folder / "hour.wav"), "wb") as sound:
            sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            sound.writeframes((np.resize(speech, 3600 * SAMPLE_RATE) * 32767).astype("<i2"))
        (folder / "speech.pickle").write_bytes(pickle.dumps(([c.samples for c in clips], window)))
        checkpoint = find_checkpoint(ModelSettings(), print)
        # Only transformers needs these. They land beside the weights.
        for file in "processor_config.json", "tokenizer_config.json":
            hf_hub_download(DEFAULT_MODEL, file, revision=DEFAULT_REVISION)
        script = Path(__file__).with_name("gpu_peer.py")
        subprocess.run([peer_python, "-P", script, checkpoint, folder], check=True)
        peer = pickle.loads((folder / "peer.pickle").read_bytes())
        for provider in "cuda", "vulkan":
            print(f"{provider}: {alone(hold_trial, provider)}")
            ready = asyncio.run(seconds_until_ready(ModelSettings(device=provider)))
            column = alone(measure, provider, folder, clips, window, peer)
            columns.append(column | {"Ready after a warm start": f"{ready:.1f} s"})
    print(
        f"\n{ask_card('name,driver_version')}; word errors on {len(clips)} recordings"
        f"\ntransformers, bfloat16: step {peer['step'] * 1000:.1f} ms, its encoder alone as a CUDA "
        f"graph {peer['encoder'] * 1000:.2f} ms; an hour in batches of {peer['batch_size']}: "
        f"{peer['file']:.2f} s from the file, {peer['samples']:.2f} s from samples\n"
        "\n| Measure (times as fast as transformers) | CUDA | Vulkan |\n|---|---|---|"
    )
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
