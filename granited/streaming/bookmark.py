"""Enough to take a dictation up in a new engine, without losing or repeating a word."""

from dataclasses import dataclass

from granited.model.words import Word


@dataclass(frozen=True)
class Bookmark:
    position: int = 0
    """The sample from which the new engine needs the audio again."""
    committed: tuple[Word, ...] = ()
    """The last words that were committed, timed from that sample."""
