"""Drives a streaming policy over a recording, and finds how late each word came."""

import difflib
import time
from dataclasses import dataclass, field

from granited.audio.samples import SAMPLE_RATE
from granited.model.words import letters
from granited.streaming.gate import BLOCK


@dataclass
class Run:
    moments: list = field(default_factory=list)
    """For each update: the second it came, all the text committed by then, the tentative text."""
    cost: float = 0

    @property
    def text(self):
        return self.moments[-1][1].strip() if self.moments else ""

    def note(self, second, committed, tentative):
        self.moments.append(
            (second, (self.moments[-1][1] if self.moments else "") + committed, tentative)
        )

    def lags(self, whole, *, tentative):
        """Seconds from each word's last token in the whole-clip pass until it was first shown."""
        truth = [letters(word.body) for word in whole]
        first_shown = {}
        for second, committed, pending in self.moments:
            shown = [letters(word) for word in (committed + pending * tentative).split()]
            # The last few words are enough, and keep a long recording quick.
            near = [i for i, word in enumerate(whole) if second - 8 < word.end < second + 1]
            matcher = difflib.SequenceMatcher(
                None, [truth[i] for i in near], shown[-len(near) :], False
            )
            for at, _, size in matcher.get_matching_blocks():
                for index in near[at : at + size]:
                    first_shown.setdefault(index, second)
        return [second - whole[index].end for index, second in first_shown.items()]


def run_live(engine, samples):
    """Audio arrives in 20 ms blocks, and each update is late by what its step took."""
    run = Run()

    def timed(second, action):
        started = time.perf_counter()
        if heard := action():
            took = time.perf_counter() - started
            run.cost += took
            run.note(second + took, heard.committed, heard.tentative)

    for start in range(0, len(samples), BLOCK):
        engine.feed(samples[start : start + BLOCK])
        timed((start + BLOCK) / SAMPLE_RATE, engine.step)
    timed(len(samples) / SAMPLE_RATE, engine.finish)
    return run
