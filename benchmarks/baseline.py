"""The policy of IBM's live dictation demo, on granited's own graph, made append-only.

An energy gate cuts segments. Every 0.4 s the whole segment so far is transcribed again, and a word
is committed when two passes in a row agree on it.
"""

import itertools

import numpy as np

from granited.audio.samples import SAMPLE_RATE
from granited.model.encoder import BLANK
from granited.model.words import letters
from granited.streaming.heard import Heard

BLOCK = 480
PRE_ROLL, STEP, PAUSE, LONGEST = (int(seconds * SAMPLE_RATE) for seconds in (0.5, 0.4, 0.6, 10))
LEAST_LOG_PROBABILITY = -1.5


class Baseline:
    """Driven like granited's engine."""

    def __init__(self, model):
        self._model = model
        self._audio = np.zeros(0, np.float32)
        self._at = self._loud_blocks = self._last_loud = self._last_pass = self._last_end = 0
        self._start = self._floor = None
        self._previous, self._committed = [], 0

    def feed(self, samples):
        self._audio = np.concatenate([self._audio, samples])

    def step(self):
        while self._at + BLOCK <= len(self._audio):
            level = max(self._audio[self._at : self._at + BLOCK].std(), 1e-5)
            self._at += BLOCK
            floor = self._floor or level
            # The floor falls quickly, and rises slowly and only between words.
            self._floor = floor + (level - floor) * (
                0.3 if level < floor else 0.02 * (level < 3 * floor)
            )
            self._loud_blocks = self._loud_blocks + 1 if level > 1.5 * floor else 0
            if level > 1.4 * floor:
                self._last_loud = self._at
            if self._start is None:
                if self._loud_blocks >= 2:
                    self._start, self._last_pass = (
                        max(self._at - PRE_ROLL, self._last_end),
                        self._at,
                    )
            elif self._at - self._last_loud >= PAUSE or self._at - self._start >= LONGEST:
                return self.finish()
            elif self._at - self._last_pass >= STEP:
                words = self._transcribe()
                pairs = zip(self._previous, words, strict=False)
                agreed = itertools.takewhile(
                    lambda pair: letters(pair[0]) == letters(pair[1]), pairs
                )
                self._previous = words
                return self._commit(words, len(list(agreed)))
        return None

    def finish(self):
        words = [] if self._start is None else self._transcribe()
        heard = self._commit(words, len(words))
        self._start, self._last_end, self._previous, self._committed = None, self._at, [], 0
        return heard

    def _transcribe(self):
        self._last_pass = self._at
        [frames] = self._model.encoder.read_clips([self._audio[self._start : self._at]])
        scores = frames.scores[frames.tokens[:, 0] != BLANK, 0]
        if not scores.size or scores.mean() < LEAST_LOG_PROBABILITY:
            return []
        return [word.text for word in self._model.decoder.decode(frames)]

    def _commit(self, words, count):
        new = words[self._committed : count]
        self._committed = max(self._committed, count)
        return Heard("".join(new), "".join(words[self._committed :]))
