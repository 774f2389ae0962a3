"""One whole pass against transcribe.cpp, its word errors, and the first build."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time

from huggingface_hub.constants import HF_HUB_CACHE

from benchmarks.dictations import recordings
from benchmarks.peer import load_peer
from benchmarks.report import print_table
from benchmarks.scoring import percent, word_errors
from granited.audio.samples import SAMPLE_RATE
from granited.model.checkpoint import find_checkpoint
from granited.model.loading import load_model
from granited.model.settings import ModelSettings
from granited.model.words import join
from tests.support.speech import corpus

BUILD = "from granited.model import cache; cache.prepare(cache.ModelSettings())"


def load_cpu_model():
    return load_model(ModelSettings(device="cpu", threads=2))


def seconds(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def first_build():
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"XDG_CACHE_HOME": cache, "HF_HUB_CACHE": HF_HUB_CACHE}
        took = seconds(lambda: subprocess.run([sys.executable, "-c", BUILD], env=env, check=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 10**6
    print_table(["First build", "Peak memory"], [[f"{took:.1f} s", f"{peak:.2f} GB"]])


def speed(model):
    peer, speech, rows = load_peer(), recordings("long")[0].samples, []
    for length in 1, 3, 10, 30:
        clips = [speech[at * SAMPLE_RATE :][: length * SAMPLE_RATE] for at in range(0, 140, 20)]
        ours = statistics.median(seconds(list, model.transcribe([clip])) for clip in clips)
        theirs = statistics.median(seconds(peer, clip) for clip in clips)
        rows.append(
            [f"{length} s", f"{1e3 * ours:.0f}", f"{1e3 * theirs:.0f}", f"{theirs / ours:.1f}×"]
        )
    print_table(["Speech", "granited, ms", "transcribe.cpp, ms", "Ratio"], rows)


def accuracy(model):
    rows = []
    for name in "libri-1272", "libri-mixed":
        clips = recordings(name)
        ours = list(map(join, model.transcribe(clip.samples for clip in clips)))
        reference = [row["reference"] for row in corpus(name)]
        rows.append([name, *(f"{percent(word_errors(clips, t)):.2f}%" for t in (ours, reference))])
    print_table(["Word errors", "granited", "transformers, float32"], rows)


if __name__ == "__main__":
    find_checkpoint(ModelSettings(), print)
    first_build()
    model = load_cpu_model()
    speed(model)
    accuracy(model)
