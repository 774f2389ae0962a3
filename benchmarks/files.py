"""`granited transcribe` on a joined hour: word errors, speed against the peer, and memory.

python -m benchmarks.files [MINUTES]
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
import wave

from benchmarks.dictations import recordings
from benchmarks.peer import load_peer
from benchmarks.report import print_table
from benchmarks.scoring import count_errors, percent, units
from granited.audio.samples import SAMPLE_RATE
from granited.model.cache import prepare
from granited.model.loading import load_model
from granited.model.settings import ModelSettings
from granited.model.words import join
from tests.support.session import GRANITED, Session

THREADS = 2
SETTINGS = ModelSettings(device="cpu", threads=THREADS)


def lasting(minutes, clips):
    """The clips in turn, over and over, until they last this long."""
    seconds = 0
    for clip in itertools.cycle(clips):
        if seconds >= 60 * minutes:
            return
        seconds += clip.seconds
        yield clip


def seconds_of(clips):
    return sum(clip.seconds for clip in clips)


def run_command(clips):
    """The text, the speed with start-up and decoding, and the peak resident MB."""
    with Session() as session, tempfile.NamedTemporaryFile(suffix=".wav") as file:
        with wave.open(file.name, "wb") as sound:
            sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            for clip in clips:
                sound.writeframes((clip.samples * 32768).astype("<i2"))
        session.configure(f'[model]\ndevice = "cpu"\nthreads = {THREADS}')
        start = time.perf_counter()
        process = session.spawn(GRANITED, "transcribe", file.name, stdout=subprocess.PIPE)
        text = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, process.log.read_text()
        return text, seconds_of(clips) / (time.perf_counter() - start), usage.ru_maxrss / 1024


def peer_speed(clips):
    """Clip by clip, with its model loaded and warm: its best case."""
    peer = load_peer(THREADS)
    peer(clips[0].samples)
    start = time.perf_counter()
    for clip in clips:
        peer(clip.samples)
    return seconds_of(clips) / (time.perf_counter() - start)


def main(minutes=60):
    prepare(SETTINGS)
    corpus = recordings("libri-1272", "libri-mixed", "punctuated")
    clips, tenth = list(lasting(minutes, corpus)), list(lasting(minutes / 10, corpus))
    # A child's peak memory starts from its parent's, so these come before any model is loaded.
    _, _, tenth_memory = run_command(tenth)
    text, speed, memory = run_command(clips)
    peer = peer_speed(tenth)

    distinct = corpus[: len(clips)]
    readings = load_model(SETTINGS).transcribe(clip.samples for clip in distinct)
    alone = dict(zip(distinct, map(join, readings), strict=True))
    truth = [units(" ".join(clip.text for clip in clips))]
    singly = percent(count_errors(truth, [units(" ".join(alone[clip] for clip in clips))]))
    whole = percent(count_errors(truth, [units(text)]))

    errors = f"{whole:.2f}%", f"the clips singly: {singly:.2f}%", f"{whole - singly:+.2f} points"
    speeds = f"{speed:.1f}", f"transcribe.cpp, first tenth: {peer:.1f}", f"{speed / peer:.2f}×"
    peaks = f"{memory:.0f}", f"first tenth: {tenth_memory:.0f}", f"{memory / tenth_memory:.2f}×"
    print_table(
        [f"{minutes:g} minutes, {THREADS} threads", "granited", "Compared with", "Result"],
        [["Word errors", *errors], ["Times real time", *speeds], ["Peak MB", *peaks]],
    )


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
