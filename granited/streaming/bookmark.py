"""Enough to take a dictation up in a new engine, without losing or repeating a word."""

from dataclasses import dataclass, replace
from typing import Self

from granited.model.architecture import FRAME_SECONDS
from granited.model.words import Word


@dataclass(frozen=True)
class Bookmark:
    position: int = 0
    """The sample from which the new engine needs the audio again."""
    committed: tuple[Word, ...] = ()
    """The last words that were committed, timed from that sample."""

    @classmethod
    def at(cls, position: int, frame: int, committed: list[Word]) -> Self:
        """`frame` is the same moment as `position`, on the tape that timed the words."""
        shift = frame * FRAME_SECONDS
        words = (replace(w, start=w.start - shift, end=w.end - shift) for w in committed)
        return cls(position, tuple(words))
