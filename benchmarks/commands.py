"""Voice commands: how many act, how many fire by accident, and what the processors cost.

`--full` speaks every script in every voice and replays all of the corpus, which takes much longer.
`--speed` measures the cost alone.
"""

import itertools
import statistics
import sys
import time

import granited
from benchmarks.report import print_table
from granited.audio.files import read_samples
from granited.model.loading import load_model
from granited.model.settings import ModelSettings
from granited.streaming.replay import replay
from granited.testing import PAUSE, Desk, Heard
from tests.support.speech import CORPUS, VOICES, corpus
from tests.text.scripts import HELD_OUT, TUNING, acted, recording, scripts
from tests.text.typed import PLUGINS, on_screen

SEND = "plugins.commands.send = true\n"
REAL_SPEECH = ("punctuated", "libri-1272", "libri-mixed", "multilingual")
STEPS_A_MINUTE = 180
SENTENCE = "We met mister Smith about the new plan comma and paid twenty five dollars for it period"


def spoken_commands(model, lines, full):
    results, runs = [], 0
    with Desk(PLUGINS, SEND) as desk:
        for (said, expected), voice in zip(scripts(lines), itertools.cycle(VOICES)):
            for speaker in VOICES if full else [voice]:
                events = desk.dictate(*replay(model, recording(said, speaker))).events
                results += acted(expected, on_screen(events))
                runs += 1
    return f"{sum(results)} of {len(results)} ({statistics.mean(results):.1%}) in {runs} recordings"


def accidents(model, full):
    rows = [row for name in REAL_SPEECH for row in corpus(name)][:: 1 if full else 12]
    fired = 0
    for row in rows:
        heard = list(replay(model, read_samples(row["path"])))
        texts = set()
        for plugins in ([], ["commands"]):
            with Desk(plugins, SEND if plugins else "", (row["language"], "en")) as desk:
                texts.add(on_screen(desk.dictate(*heard).events))
        fired += len(texts) - 1
    return f"{fired} in {len(rows)} clips ({sum(row['seconds'] for row in rows) / 60:.0f} min)"


def costs(replacements):
    """Milliseconds to start a dictation, and for a step in its first and its thirtieth minute."""
    table = "".join(f'"new term{number} here" = "T{number}"\n' for number in range(replacements))
    words = itertools.cycle(SENTENCE.split())
    with Desk(PLUGINS, f"[plugins.replacements.words]\n{table}") as desk:
        started = time.perf_counter()
        chain = desk._registry.chain(granited.Dictation(1))
        times = [time.perf_counter() - started]
        for step in range(30 * STEPS_A_MINUTE):
            started = time.perf_counter()
            chain.feed(Heard(f" {next(words)}", " and then") if step % 20 else PAUSE)
            times.append(time.perf_counter() - started)
    minutes = times[:1], times[1:STEPS_A_MINUTE], times[-STEPS_A_MINUTE:]
    return " / ".join(f"{statistics.median(minute) * 1000:.2f}" for minute in minutes)


def main():
    full = "--full" in sys.argv
    rows = [
        (f"{count} replacements: ms to start / a step in minute 1 / in minute 30", costs(count))
        for count in (100, 1000)
    ]
    if "--speed" not in sys.argv:
        model = load_model(ModelSettings())
        for name, lines in (("held-out", HELD_OUT), ("tuning", TUNING)):
            label = f"Commands that act, {name} scripts (synthetic, Piper)"
            rows.append((label, spoken_commands(model, lines, full)))
        if CORPUS.is_dir():
            rows.append(("Commands fired by real speech", accidents(model, full)))
    print_table(("Measure", "Result"), rows)


if __name__ == "__main__":
    main()
