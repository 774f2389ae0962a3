"""One dictation's text: what was heard goes in, and the events that outputs act on come out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Protocol

from granited.dictation import Dictation
from granited.events import Commit, Erase, Partial, Submit
from granited.streaming.heard import Heard
from granited.text.pieces import End, Mark, Pause, Piece, Resume, Word
from granited.text.split import split

TextEvent = Commit | Partial | Erase | Submit
CONTEXT = 200
"""Characters of earlier text that processors are shown after an erase."""


class Stage(Protocol):
    """A processor behind a guard: once it fails, it passes text on unchanged."""

    listens_for: tuple[str, ...]

    def feed(self, pieces: list[Piece]) -> list[Piece]: ...

    def preview(self, pieces: list[Piece]) -> list[Piece]:
        """What `feed` would return, leaving the processor as it is."""


class Chain:
    def __init__(self, stages: Iterable[Stage], dictation: Dictation) -> None:
        self._stages = list(stages)
        self.listens_for = tuple(phrase for stage in self._stages for phrase in stage.listens_for)
        self._id = dictation.id
        self._before = dictation.target.text_before or ""
        self._submitted: list[str] = []
        self._written = ""
        self._partial = ""
        self._begun = False

    @property
    def text(self) -> str:
        """All that was committed and not erased, with a line for each submitted part."""
        return "\n".join(filter(None, [*self._submitted, self._written]))

    def feed(self, heard: Heard) -> list[TextEvent]:
        pieces = self._split(heard.committed, heard.verbatim)
        self._begun |= bool(pieces)
        events = list(self._commit([*pieces, Pause()] if heard.paused else pieces))
        partial = self._preview(self._split(heard.tentative, heard.verbatim))
        return [*events, *self._show(partial)]

    def finish(self) -> list[TextEvent]:
        """Let go of everything that is held back."""
        return [*self._commit([Pause(), End()]), *self._show("")]

    def cancel(self) -> list[TextEvent]:
        """Take back what was written. What was submitted is out of reach."""
        written, self._written = self._written, ""
        return [*self._show(""), *([Erase(len(written), id=self._id)] if written else [])]

    def _split(self, text: str, verbatim: tuple[str, ...]) -> list[Piece]:
        pieces = list(split(text, verbatim))
        if pieces and not self._begun:
            pieces[0] = replace(pieces[0], spaced=False)
        return [*pieces]

    def _commit(self, pieces: list[Piece]) -> Iterator[TextEvent]:
        for stage in self._stages:
            pieces = stage.feed(pieces)
        resumes = False
        for is_text, run in groupby(pieces, _is_text):
            if not is_text:
                for piece in run:
                    resumes |= isinstance(piece, Erase)
                    yield from self._act(piece)
            elif text := "".join(map(str, run)):
                self._written += text
                self._partial, resumes = "", False
                yield Commit(text, id=self._id)
        if resumes:
            yield from self._commit([Resume((self._before + self._written)[-CONTEXT:])])

    def _act(self, piece: Piece) -> Iterator[TextEvent]:
        if isinstance(piece, Submit):
            yield from self._show("")
            self._submitted.append(self._written)
            self._before = self._written = ""
            yield Submit(id=self._id)
        elif isinstance(piece, Erase) and piece.count > 0:
            yield from self._show("")
            left = (self._before + self._written)[: -piece.count]
            self._before, self._written = left[: len(self._before)], left[len(self._before) :]
            yield Erase(piece.count, id=self._id)

    def _preview(self, pieces: list[Piece]) -> str:
        """What would be written if the tentative words came true, held ones included."""
        pieces = [*pieces, Pause()]
        for stage in self._stages:
            pieces = stage.preview(pieces)
        return "".join(map(str, filter(_is_text, pieces)))

    def _show(self, partial: str) -> Iterator[Partial]:
        if partial != self._partial:
            self._partial = partial
            yield Partial(partial, id=self._id)


def _is_text(piece: Piece) -> bool:
    return isinstance(piece, Word | Mark)
