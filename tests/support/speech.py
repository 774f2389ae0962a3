"""Speech for tests: synthesised with Piper, or real recordings where the corpus is present."""

import functools
import hashlib
import json
import re
import wave
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from tests.support.session import CACHE

CORPUS = Path(__file__).parents[3] / "shared/speech"
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")


@functools.cache
def _voice(name):
    from piper_tts import PiperVoice

    locale, speaker, quality = name.split("-")
    stem = f"{locale[:2]}/{locale}/{speaker}/{quality}/{name}.onnx"
    files = (hf_hub_download("rhasspy/piper-voices", file) for file in (stem, f"{stem}.json"))
    return PiperVoice.load(*files, include_alignments=True)


def spoken_file(text, voice=VOICES[0], lead_in=""):
    """A WAV file of the text. The voice's noise is off, so it is the same on every run.

    `lead_in` is said first, with a comma, and cut off.
    """
    from piper_tts import SynthesisConfig

    digest = hashlib.sha256(f"{voice} {lead_in}{text}".encode()).hexdigest()[:16]
    file = CACHE / "granited-tests" / f"{digest}.wav"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        with wave.open(str(file.with_suffix(".part")), "wb") as output:
            steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
            if lead_in:
                [chunk] = _voice(voice).synthesize(f"{lead_in}, {text}", steady, True)
                sounds = chunk.phoneme_alignments
                comma = [sound.phoneme for sound in sounds].index(",")
                start = sum(sound.num_samples for sound in sounds[: comma + 1])
                output.setparams((1, 2, chunk.sample_rate, 0, "NONE", ""))
                output.writeframes(chunk.audio_int16_array[start:])
            else:
                _voice(voice).synthesize_wav(text, output, steady)
        file.with_suffix(".part").replace(file)
    return file


def spoken(text, voice=VOICES[0], lead_in=""):
    from granited.audio.files import read_samples

    return read_samples(spoken_file(text, voice, lead_in))


def words(text):
    """The words alone, without capitals and marks."""
    return re.findall(r"[\w']+", text.lower())


def corpus(name):
    """The manifest rows of one set of recordings, each with its `path`."""
    if not CORPUS.is_dir():
        pytest.skip(f"no speech corpus at {CORPUS}")
    lines = (CORPUS / name / "manifest.jsonl").read_text(encoding="utf-8").splitlines()
    return [row | {"path": CORPUS / name / row["audio"]} for row in map(json.loads, lines)]


@pytest.fixture(scope="session")
def model():
    from granited.model.loading import load_model
    from granited.model.settings import ModelSettings

    return load_model(ModelSettings(device="cpu"))
