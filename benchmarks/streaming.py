"""Live text against a whole-clip pass and the baseline policy, on speech that was not tuned to.

It goes on to time the real daemon, and draws docs/streaming.png.
"""

import time
from pathlib import Path

import numpy as np
import psutil
from matplotlib.figure import Figure

from benchmarks import latency
from benchmarks.baseline import Baseline
from benchmarks.dictations import HELD_OUT, joined, recordings, with_noise
from benchmarks.live import run_live
from benchmarks.model import load_cpu_model
from benchmarks.report import print_table
from benchmarks.scoring import differences, excess, percent, word_errors
from granited.audio.samples import SAMPLE_RATE
from granited.model.words import join, letters
from granited.streaming.engine import Engine
from granited.streaming.replay import replay
from tests.text.typed import PHRASES

PLOT = Path(__file__).parents[1] / "docs/streaming.png"
POLICIES = {
    "eager": lambda model: Engine(model, phrases=PHRASES),
    "patient": lambda model: Engine(model, phrases=PHRASES, patient=True),
    "baseline": Baseline,
}


def whole_texts(model, clips):
    return list(map(join, model.transcribe(clip.samples for clip in clips)))


def live_texts(model, clips):
    return [run_live(POLICIES["eager"](model), clip.samples).text for clip in clips]


def english(model):
    singles = recordings(*HELD_OUT)
    clips = singles + list(joined(recordings(HELD_OUT[0])))[::2]
    wholes = list(model.transcribe(clip.samples for clip in clips))
    whole_errors = word_errors(clips, list(map(join, wholes)))
    # In turns, so that a change in the machine's speed touches all alike.
    turns = [[run_live(make(model), c.samples) for make in POLICIES.values()] for c in clips]
    rows, points = [["whole-clip pass", f"{percent(whole_errors):.2f}%", *[""] * 5]], {}
    for name, runs in zip(POLICIES, zip(*turns, strict=True), strict=True):
        texts = [run.text for run in runs]
        errors, differs = word_errors(clips, texts), percent(differences(map(join, wholes), texts))
        cost = sum(run.cost for run in runs) / sum(clip.seconds for clip in clips)
        shown, typed = (
            [lag for r, w in zip(runs, wholes, strict=True) for lag in r.lags(w, tentative=kind)]
            for kind in (True, False)
        )
        lags = f"{np.median(shown):.2f} s", f"{np.median(typed):.2f} s"
        above = excess(errors, whole_errors)
        rows.append(
            [name, f"{percent(errors):.2f}%", above, f"{differs:.1f}%", *lags, f"{cost:.3f} s"]
        )
        points[name] = typed, differs, cost
    size = (
        f"{whole_errors[:, 1].sum()} words, {whole_errors[len(singles) :, 1].sum()} of them joined"
    )
    header = ["Word errors", "Above the whole pass", "Differs", "Tentative lag", "Committed lag"]
    print_table([size, *header, "Inference a second"], rows)
    return points


def other_speech(model):
    multilingual = recordings("multilingual")
    sets = {
        code: [c for c in multilingual if c.language == code]
        for code in ["de", "es", "fr", "it", "pt", "ja"]
    }
    sets["English, noise at 10 dB"] = [with_noise(c, 10) for c in recordings(HELD_OUT[0])[::3]]
    counts = {
        name: [word_errors(clips, texts(model, clips)) for texts in (whole_texts, live_texts)]
        for name, clips in sets.items()
    }
    counts["all six languages"] = np.concatenate(list(counts.values())[:6], axis=1)
    rows = [
        [
            name,
            whole[:, 1].sum(),
            f"{percent(whole):.2f}%",
            f"{percent(live):.2f}%",
            excess(live, whole),
        ]
        for name, (whole, live) in counts.items()
    ]
    print_table(["Eager", "Words (ja: characters)", "Whole pass", "Live", "Above it"], rows)
    short, noise = recordings("short"), recordings("noise")
    rows = [
        [
            name,
            sum(letters(t) == c.text for c, t in zip(short, texts(model, short), strict=True)),
            sum(map(bool, texts(model, noise))),
        ]
        for name, texts in (("whole pass", whole_texts), ("live", live_texts))
    ]
    print_table(
        ["", f"Of {len(short)} single words, right", f"Of {len(noise)} noises, with text"], rows
    )


def half_an_hour(model):
    """The same minute thirty times over, so that the first and last can be compared."""
    minute, minutes = recordings("long")[0].samples[: 60 * SAMPLE_RATE], []

    def audio():
        for _ in range(30):
            minutes.append([])
            yield minute
            memory.append(psutil.Process().memory_info().rss / 10**6)

    memory, updates = [], replay(model, audio(), phrases=PHRASES)
    while True:
        started = time.perf_counter()
        if not next(updates, None):
            break
        minutes[-1].append(1e3 * (time.perf_counter() - started))
    steps = list(map(np.median, minutes))
    rows = [[at + 1, f"{steps[at]:.1f} ms", f"{memory[at]:.0f} MB"] for at in (0, 29)]
    print_table(["Minute", "Median step", "Resident"], rows)
    return steps


def plot(points, steps):
    figure = Figure((10, 3), layout="constrained")
    lag_axes, trade_axes, step_axes = figure.subplots(1, 3)
    for name, (lags, differs, cost) in points.items():
        lag_axes.ecdf(lags, label=name)
        trade_axes.scatter(cost, differs)
        trade_axes.annotate(name, (cost, differs), (0, 6), textcoords="offset points", ha="center")
    lag_axes.set(xlim=(0, 4), xlabel="seconds until a word is committed", ylabel="share of words")
    lag_axes.legend()
    trade_axes.margins(0.2)
    trade_axes.set(
        xlabel="inference for each second of audio, s", ylabel="differs from whole pass, %"
    )
    trade_axes.set(xlim=0, ylim=0)
    step_axes.plot(range(1, 31), steps)
    step_axes.set(
        xlabel="minute of a dictation", ylabel="median step, ms", ylim=(0, 1.5 * max(steps))
    )
    figure.savefig(PLOT, dpi=100)


if __name__ == "__main__":
    model = load_cpu_model()
    steps = half_an_hour(model)
    plot(english(model), steps)
    other_speech(model)
    latency.main()
