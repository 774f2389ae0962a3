"""What flows through the processors."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, Self

from granited.events import Erase, Submit


class Shared:
    """Inherit from this to be left out of the deep copy of a processor, as a large table should."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True)
class _Text(Shared):
    text: str
    spaced: bool
    """A space stands before it."""
    exact: bool = False
    """The user chose it, by vocabulary, command or replacement: do not respell or drop it."""

    def __str__(self) -> str:
        return f" {self.text}" if self.spaced else self.text


@dataclass(frozen=True)
class Word(_Text):
    """A word without the marks around it. In Japanese, a single character."""

    spaced: bool = True


@dataclass(frozen=True)
class Mark(_Text):
    """Punctuation or a line break. The model's marks come with the next word, after any pause."""

    spaced: bool = False


@dataclass(frozen=True)
class Pause:
    """The speaker paused: let go of any words held back."""


@dataclass(frozen=True)
class Resume:
    """Text was erased and nothing put in its place, so writing goes on from an earlier point."""

    text_before: str
    """The end of what is now before the cursor, as far as that is known."""


@dataclass(frozen=True)
class End:
    """The dictation is over. It follows a pause, and tentative text never has it."""


Piece = Word | Mark | Pause | Resume | End | Erase | Submit


class Processor(Protocol):
    """Rewrites one dictation, piece by piece. Pass on the pieces that are not yours to change.

    Tentative text runs through a deep copy, so `feed` must change nothing but the processor.
    It may also have `listens_for`, a tuple of phrases that the decoder should then not miss.
    """

    order: int
    """Lower runs first. The built-in ones have 10 to 40, the punctuator 90 and undo 1000."""

    def feed(self, piece: Piece) -> Iterable[Piece]: ...
