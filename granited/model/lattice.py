"""Searches every frame's best tokens, not only the winners, for paths that spell an entry.

Costs are in nats, against the best path.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from granited.model.encoder import Frames
from granited.model.lexicon import Lexicon, sound_of
from granited.model.words import UNSPACED

COST_OF_A_SPACE = 7.0
"""Where the entry has none."""
COST_OF_THE_UNLISTED = 20.0
LONGEST_GAP = 7
"""Frames from one token of an entry to the next."""


class Spot(NamedTuple):
    sound: str
    cost: float
    first: int
    last: int
    """The frames of its first and last token."""


class Alphabet:
    """What the search needs to know of each token."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.sounds = [sound_of(text) for text in texts]
        self.is_silent = np.array([not sound for sound in self.sounds])
        self.is_spaced = [text.startswith(" ") for text in texts]
        self.words = {s for s, spaced in zip(self.sounds, self.is_spaced, strict=True) if spaced}
        """Only frequent words have a token to themselves."""
        continues = re.compile(f"$|[^\\W{UNSPACED}]|'").match
        self.ends_word = [not continues(text) for text in texts]
        """It begins another, or is a mark."""


class Lattice:
    def __init__(self, alphabet: Alphabet, frames: Frames) -> None:
        self._alphabet = alphabet
        costs = frames.scores[:, :1] - frames.scores
        silent = alphabet.is_silent[frames.tokens]
        self.silences: list[float] = (
            np.where(silent, costs, COST_OF_THE_UNLISTED).min(axis=1).tolist()
        )
        """For each frame, the cost of writing no letter."""
        best = frames.tokens[:, 0].tolist()
        self._best = [t * (t != before) for before, t in zip([0, *best], best, strict=False)]
        self._options: list[list[tuple[int, float]]] = [[] for _ in best]
        near = (costs < COST_OF_THE_UNLISTED) & ~silent
        columns = near.nonzero()[0], frames.tokens[near], costs[near]
        for frame, token, cost in zip(*(column.tolist() for column in columns), strict=True):
            self._options[frame].append((token, cost))

    def search(self, lexicon: Lexicon, limit: float) -> Iterator[Spot]:
        """A spot is charged for the rest of any word that it begins or ends inside."""
        alphabet, prefixes = self._alphabet, lexicon.prefixes
        # By what they have spelt: the cost, the first and last frame, and the last token.
        paths: dict[str, tuple[float, int, int, int]] = {}
        word_so_far = 0.0
        for frame, options in enumerate(self._options):
            silence = self.silences[frame]
            grown = {
                spelt: (cost + silence, first, last, token)
                for spelt, (cost, first, last, token) in paths.items()
                if cost + silence < limit and frame - last < LONGEST_GAP
            }
            paths[""] = 0, frame, frame, -1
            for spelt, (so_far, first, last, previous) in paths.items():
                for token, cost in options:
                    if (cost := cost + so_far) >= limit:
                        break
                    longer = spelt
                    if token != previous or last < frame - 1:
                        if (longer := spelt + alphabet.sounds[token]) not in prefixes:
                            continue
                        if not spelt:
                            cost += 0 if alphabet.ends_word[token] else word_so_far
                        elif alphabet.is_spaced[token] and spelt not in lexicon.breaks:
                            cost += COST_OF_A_SPACE
                    if cost < (grown[longer][0] if longer in grown else limit):
                        grown[longer] = cost, first, frame, token
            paths = grown
            for spelt, (cost, first, last, _) in paths.items():
                if last == frame and spelt in lexicon.spellings:
                    cost += sum(self.silences[last + 1 : self.end_of_word(last)])
                    if cost < limit:
                        yield Spot(spelt, cost, first, last)
            word_so_far = silence + (0 if alphabet.ends_word[self._best[frame]] else word_so_far)

    def letters(self, start: int, stop: int) -> str:
        """Those of the best path."""
        return "".join(self._alphabet.sounds[token] for token in self._best[max(start, 0) : stop])

    def word_before(self, frame: int) -> str:
        """On the best path, if that begins another at this frame."""
        is_spaced = self._alphabet.is_spaced
        if not is_spaced[self._best[frame]]:
            return ""
        start = next((each for each in reversed(range(frame)) if is_spaced[self._best[each]]), 0)
        return self.letters(start, frame)

    def cost_of(self, texts: Container[str], frame: int, drift: int = 0) -> float:
        """That of the likeliest token with one of these texts, at about this frame."""
        near = chain(*self._options[max(frame - drift, 0) : frame + drift + 1])
        costs = (cost for token, cost in near if self._alphabet.texts[token] in texts)
        return min(costs, default=COST_OF_THE_UNLISTED)

    def end_of_word(self, frame: int) -> int:
        """The frame by which the best path's word has ended."""
        later = range(frame + 1, min(frame + LONGEST_GAP, len(self._best)))
        ends_word = self._alphabet.ends_word
        return next((each for each in later if ends_word[self._best[each]]), later.stop)
