"""What flows through the processors."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from granited.events import Erase, Submit


@dataclass(frozen=True)
class Word:
    text: str
    spaced: bool = True
    """A space stands before it."""


@dataclass(frozen=True)
class Mark:
    """Punctuation, or a line break."""

    text: str
    spaced: bool = False


@dataclass(frozen=True)
class Pause:
    """The speaker paused: let go of any words held back."""


@dataclass(frozen=True)
class End:
    """The dictation is over. It follows a pause."""


Piece = Word | Mark | Pause | End | Erase | Submit


class Processor(Protocol):
    """Rewrites one dictation, piece by piece. Pass on the pieces that are not yours to change.

    Tentative text runs through a deep copy, so `feed` must change nothing but the processor.
    """

    order: int
    """Lower runs first."""

    def feed(self, piece: Piece) -> Iterable[Piece]: ...
