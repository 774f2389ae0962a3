"""Voice commands: how many act, how many fire by accident, and what the processors cost.

Each script in spoken/ is what is said, `=>`, and what should be written (see tests.text.scripts).
Those in held-out/ serve nothing but the reported figures, so work on the rules with `--tuning`.

It takes up to two hours. `--speed` measures the cost alone.
"""

import itertools
import statistics
import sys
import time
from pathlib import Path

import numpy as np

import granited
from benchmarks.report import print_table
from benchmarks.scoring import interval, percent
from granited.audio.files import read_samples
from granited.language_model.loading import prepare_language_model
from granited.model.loading import load_model
from granited.model.settings import ModelSettings
from granited.streaming.replay import replay
from granited.testing import PAUSE, Desk, Heard
from tests.support.speech import CORPUS, VOICES, corpus, words
from tests.text.scripts import acted, recording
from tests.text.typed import PLUGINS, on_screen

SEND = "plugins.commands.send = true\n"
ALL_VOICES = *VOICES, "en_US-kristin-medium", "en_US-norman-medium"
REAL_SPEECH = "punctuated", "libri-1272", "libri-mixed", "long", "multilingual", "short"
STEPS_A_MINUTE = 180
SENTENCE = "We met mister Smith about plan {0} comma and paid twenty five dollars for {0} period"


def lines(name):
    folder = Path(__file__).parent / "spoken" / ("tuning" if "--tuning" in sys.argv else "held-out")
    return (folder / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def spoken_commands(model, scripts):
    """For each voice, a row for each script: the commands that acted, and all of them."""
    with Desk(PLUGINS, SEND) as desk:
        for voice in ALL_VOICES:
            counts = []
            for said, expected in (script.split(" => ") for script in scripts):
                heard = replay(model, recording(said, voice), phrases=desk.listens_for())
                results = acted(expected, on_screen(desk.dictate(*heard).events))
                counts.append((sum(results), len(results)))
            yield np.array(counts)


def share(counts):
    (hits, total), (low, high) = counts.sum(axis=0), interval(counts)
    return f"{hits} of {total} ({percent(counts):.1f}%; {low:.1f}% to {high:.1f}%)"


def harm(model, samples, language="en"):
    """Whether a command fired, and whether listening for commands changed a word."""
    languages = language, "en"
    with Desk(["commands"], SEND, languages) as desk, Desk([], "", languages) as plain:
        heard = list(replay(model, samples, phrases=desk.listens_for()))
        as_heard = on_screen(plain.dictate(*heard).events)
        fired = on_screen(desk.dictate(*heard).events) != as_heard
        return fired, words(as_heard) != words(plain.dictate(*replay(model, samples)).text)


def tally(harms):
    fired, changed = zip(*harms, strict=True)
    return f"a command fired in {sum(fired)} of {len(fired)}, and a word changed in {sum(changed)}"


def accidents(model):
    rows = [row for name in REAL_SPEECH for row in corpus(name)]
    harms = (harm(model, read_samples(row["path"]), row["language"]) for row in rows)
    return f"{tally(harms)} ({sum(row['seconds'] for row in rows) / 60:.0f} min)"


def confusions(model):
    spoken = itertools.product(lines("prose"), ALL_VOICES)
    return tally(harm(model, recording(*each)) for each in spoken)


def costs(replacements):
    """Milliseconds to start a dictation, for a step in its first and its thirtieth minute, and for
    the dearest step in a hundred, which asks the language model."""
    table = "".join(f'"new term{number} here" = "T{number}"\n' for number in range(replacements))
    # No two sentences are alike, or the language model's answers would come from its cache.
    said = (word for count in itertools.count() for word in SENTENCE.format(count).split())
    with Desk(PLUGINS, f"[plugins.replacements.words]\n{table}") as desk:
        started = time.perf_counter()
        chain = desk._registry.chain(granited.Dictation(1))
        times = [time.perf_counter() - started]
        for step in range(30 * STEPS_A_MINUTE):
            started = time.perf_counter()
            chain.feed(Heard(f" {next(said)}", " and then") if step % 20 else PAUSE)
            times.append(time.perf_counter() - started)
    minutes = times[:1], times[1:STEPS_A_MINUTE], times[-STEPS_A_MINUTE:]
    figures = *map(statistics.median, minutes), statistics.quantiles(times, n=100)[-1]
    return " / ".join(f"{seconds * 1000:.2f}" for seconds in figures)


def main():
    prepare_language_model(ModelSettings(), print, sys.exit)
    rows = [
        (f"{count} replacements: ms to start / a step in minute 1 / 30 / p99", costs(count))
        for count in (100, 1000)
    ]
    if "--speed" not in sys.argv:
        model = load_model(ModelSettings())
        by_voice = list(spoken_commands(model, scripts := lines("commands")))
        label = f"Commands that act, {len(scripts)} scripts (synthetic, Piper)"
        rows.append((label, share(sum(by_voice))))
        rows += zip(ALL_VOICES, map(share, by_voice), strict=True)
        rows.append(("Prose that sounds like commands (synthetic)", confusions(model)))
        if CORPUS.is_dir():
            rows.append(("Real speech", accidents(model)))
    print_table(("Measure", "Result"), rows)


if __name__ == "__main__":
    main()
