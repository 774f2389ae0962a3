"""Times the real daemon, from audio into a PipeWire microphone to the call of a plugin."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.dictations import recordings
from benchmarks.live import Run
from benchmarks.model import load_cpu_model, seconds
from benchmarks.peer import load_peer
from benchmarks.report import print_table
from granited.audio.samples import SAMPLE_RATE
from granited.streaming.gate import BLOCK
from tests.support.daemon import Daemon
from tests.support.pipewire import PipeWire
from tests.support.session import Session, wait_for

RELEASE_AFTER_SECONDS = 0.2
STOPWATCH = """
import json, pathlib, time
import granited

calls = []

@granited.hookimpl
def describe_target():
    return granited.Target(types_live=True, shows_preedit={patient})

@granited.hookimpl
def on_partial(text):
    calls.append((time.monotonic(), "", text))

@granited.hookimpl
def on_commit(text):
    calls.append((time.monotonic(), text, ""))

@granited.hookimpl
def on_stop():
    pathlib.Path.home().joinpath("calls.json").write_text(json.dumps(calls))
    calls.clear()
"""


def end_of_speech(samples):
    """The last 20 ms within 30 dB of the loudest."""
    power = (samples[: len(samples) // BLOCK * BLOCK].reshape(-1, BLOCK) ** 2).mean(axis=1)
    return (np.flatnonzero(power > power.max() / 1000)[-1] + 1) * BLOCK


def dictate(session, daemon, samples):
    """Returns the plugin's calls, and the seconds from the release to the last text."""
    release_at = end_of_speech(samples) + int(RELEASE_AFTER_SECONDS * SAMPLE_RATE)
    samples = np.pad(samples, (0, SAMPLE_RATE))
    form = "--raw --format=float32le --rate=16000 --channels=1 --latency-msec=20 --device=mic_in"
    player = session.spawn("pacat", *form.split(), stdin=subprocess.PIPE, bufsize=0)
    time.sleep(0.6)
    daemon.events.clear()
    daemon.request("start")
    began = time.monotonic()
    with ThreadPoolExecutor() as pool:
        # As from a microphone, a block exists only once it has been spoken.
        for end in range(BLOCK, release_at + SAMPLE_RATE // 2, BLOCK):
            time.sleep(max(0, began + end / SAMPLE_RATE - time.monotonic()))
            player.stdin.write(samples[end - BLOCK : end].tobytes())
            if end == release_at:
                released = time.monotonic()
                pool.submit(daemon.request, "stop")
    session.end(player)
    daemon.wait_event("done")
    calls, run = json.loads((session.home / "calls.json").read_text()), Run()
    for moment, committed, tentative in calls:
        run.note(moment - began, committed, tentative)
    return run, max(moment for moment, committed, _ in calls if committed) - released


def measure(clips, *, patient):
    with Session() as session:
        (session.config_dir / "plugins").mkdir()
        (session.config_dir / "plugins/stopwatch.py").write_text(STOPWATCH.format(patient=patient))
        off = (f"[plugins.{name}]\nenabled = false\n" for name in ("keystrokes", "feedback"))
        session.configure('[model]\ndevice = "cpu"\nthreads = 2\n' + "".join(off))
        sound, daemon = PipeWire(session), Daemon(session)
        wait_for(sound.recorded_sources)
        return zip(*(dictate(session, daemon, clip) for clip in clips), strict=True)


def main():
    held_out = sorted(recordings("libri-mixed"), key=lambda clip: abs(clip.seconds - 10))
    clips = [clip.samples for clip in held_out[:16]]
    wholes, peer = list(load_cpu_model().transcribe(clips)), load_peer()
    peer(clips[0])
    theirs = np.percentile([seconds(peer, clip) for clip in clips], [50, 95])
    rows = [["transcribe.cpp", *(f"{1e3 * each:.0f} ms" for each in theirs), "", ""]]
    for name, patient in ("eager", False), ("patient", True):
        runs, waits = measure(clips, patient=patient)
        ours = np.percentile(waits, [50, 95])
        lags = [
            [
                lag
                for run, w in zip(runs, wholes, strict=True)
                for lag in run.lags(w, tentative=kind)
            ]
            for kind in (True, False)
        ]
        finish = (f"{1e3 * a:.0f} ms ({b / a:.1f}×)" for a, b in zip(ours, theirs, strict=True))
        rows.append([name, *finish, *(f"{np.median(each):.2f} s" for each in lags)])
    header = ["Release to last text, median", "p95", "Tentative lag", "Committed lag"]
    print_table(
        [
            f"{len(clips)} dictations of {np.mean([len(c) for c in clips]) / SAMPLE_RATE:.1f} s",
            *header,
        ],
        rows,
    )


if __name__ == "__main__":
    main()
