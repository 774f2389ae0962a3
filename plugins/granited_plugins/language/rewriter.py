"""A processor whose rules may read ahead as though the text were complete."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from granited import Mark, Piece, Resume, Shared, Submit, Word

SENTENCE_ENDS = frozenset(".?!。？！")
STOPS = SENTENCE_ENDS | {*",;:、：…", "..."}
_MEMORY = 16

Rewrite = tuple[int, Sequence[Piece]]
"""How many pieces a rule used up, and what stands in their place."""


class _UndecidedError(Exception):
    pass


@dataclass(frozen=True)
class Ahead:
    """The pieces from here on. Reading one that is yet to be spoken puts the rule off until it is.

    So text waits exactly as long as a rule needs, and the cuts between commits cannot matter.
    """

    pieces: Sequence[Word | Mark]
    paused: bool

    def __getitem__(self, index: int) -> Word | Mark | None:
        """None stands for the pause."""
        if index < len(self.pieces):
            return self.pieces[index]
        if self.paused:
            return None
        raise _UndecidedError

    def word(self, index: int) -> str:
        """In lower case. Empty for a mark or the pause."""
        return word_of(self[index])

    def text(self, end: int) -> str:
        """That of the pieces before `end`, which have been read."""
        return "".join(map(str, self.pieces[:end]))

    def after_stops(self, index: int = 0) -> int:
        while is_stop(self[index]):
            index += 1
        return index


@dataclass(frozen=True)
class Behind(Shared):
    """The last few pieces that were passed on, pauses included."""

    pieces: tuple[Piece, ...] = ()

    @property
    def last(self) -> Piece | None:
        return self.pieces[-1] if self.pieces else None

    def text(self) -> str:
        return "".join(str(piece) for piece in self.pieces if isinstance(piece, Word | Mark))

    def is_line_empty(self) -> bool:
        resumed = "".join(piece.text_before for piece in self.pieces if isinstance(piece, Resume))
        return not (resumed + self.text()).rpartition("\n")[2]

    def spoken_marks(self) -> set[str]:
        return {piece.text for piece in self.pieces if isinstance(piece, Mark) and piece.exact}

    def clause(self) -> list[str]:
        """The words since the last mark, nearest first."""
        words = []
        for piece in reversed(self.pieces):
            if isinstance(piece, Word):
                words.append(piece.text)
            elif isinstance(piece, Mark):
                break
        return words


class Rewriter(ABC):
    order: int

    def __init__(self) -> None:
        self.behind = Behind()
        self._held: list[Word | Mark] = []

    @abstractmethod
    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        """None passes `first` on. It may be run again, so change nothing before the last read."""

    def notice(self, piece: Piece) -> None:
        """Called with each piece that is passed on."""
        kept = () if isinstance(piece, Resume | Submit) else self.behind.pieces[1 - _MEMORY :]
        self.behind = Behind((*kept, piece))

    def feed(self, piece: Piece) -> Iterator[Piece]:
        if isinstance(piece, Word | Mark):
            self._held.append(piece)
            yield from self._decide(paused=False)
        else:
            yield from self._decide(paused=True)
            self.notice(piece)
            yield piece

    def _decide(self, paused: bool) -> Iterator[Piece]:
        while self._held:
            first = self._held[0]
            try:
                used, results = self.rewrite(first, Ahead(self._held, paused)) or (1, [first])
            except _UndecidedError:
                return
            del self._held[:used]
            for result in results:
                self.notice(result)
                yield result


def word_of(piece: Piece | None) -> str:
    return piece.text.lower() if isinstance(piece, Word) else ""


def is_rest_of_word(piece: Piece | None) -> bool:
    """Given that a word is before it: the "brella" of an "um" that was committed too soon."""
    return isinstance(piece, Word) and not piece.spaced and piece.text.islower()


def is_stop(piece: Piece | None) -> TypeGuard[Mark]:
    """Whether it is a comma, a full stop or the like that the model chose, not the user."""
    return isinstance(piece, Mark) and not piece.exact and piece.text.strip() in STOPS
