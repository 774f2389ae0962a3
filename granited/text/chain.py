"""One dictation's text: what was heard goes in, and the events that outputs act on come out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from granited.dictation import Dictation
from granited.events import Commit, Erase, Partial, Submit
from granited.streaming.heard import Heard
from granited.text.pieces import End, Mark, Pause, Piece, Processor, Resume, Word
from granited.text.split import split
from granited.text.stage import Stage

TextEvent = Commit | Partial | Erase | Submit
CONTEXT = 200
"""Characters of earlier text that processors are shown after an erase."""


class Chain:
    """`processors` come with the names of their plugins, for `report` to name a failed one."""

    def __init__(
        self,
        dictation: Dictation,
        processors: Iterable[tuple[str, Processor]],
        report: Callable[[str], None],
    ) -> None:
        ordered = sorted(processors, key=lambda named: named[1].order)
        self._stages = [Stage(name, processor, report) for name, processor in ordered]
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
        verbatim = getattr(heard, "verbatim", ())
        pieces = self._split(heard.committed, verbatim)
        self._begun |= bool(pieces)
        events = list(self._commit([*pieces, Pause()] if heard.paused else pieces))
        return [*events, *self._show(self._preview(self._split(heard.tentative, verbatim)))]

    def finish(self) -> list[TextEvent]:
        """Let go of everything that is held back."""
        return [*self._commit([Pause(), End()]), *self._show("")]

    def cancel(self) -> list[TextEvent]:
        """Take back what was written. What was submitted is out of reach."""
        written, self._written = self._written, ""
        return [*self._show(""), *([Erase(len(written), id=self._id)] if written else [])]

    def _split(self, text: str, verbatim: Iterable[str]) -> list[Piece]:
        pieces = list(split(text, tuple(verbatim)))
        if pieces and not self._begun:
            pieces[0] = replace(pieces[0], spaced=False)
        return [*pieces]

    def _commit(self, pieces: Iterable[Piece]) -> Iterator[TextEvent]:
        for is_text, run in groupby(_run(self._stages, pieces), _is_text):
            if not is_text:
                for piece in run:
                    yield from self._act(piece)
            elif text := "".join(map(str, run)):
                self._written += text
                self._partial = ""
                yield Commit(text, id=self._id)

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
            yield from self._commit([Resume(left[-CONTEXT:])])

    def _preview(self, pieces: list[Piece]) -> str:
        """What would be written if the tentative words came true, held ones included."""
        stages = [stage.rehearsal() for stage in self._stages]
        return "".join(map(str, filter(_is_text, _run(stages, [*pieces, Pause()]))))

    def _show(self, partial: str) -> Iterator[Partial]:
        if partial != self._partial:
            self._partial = partial
            yield Partial(partial, id=self._id)


def _run(stages: list[Stage], pieces: Iterable[Piece]) -> list[Piece]:
    results = list(pieces)
    for stage in stages:
        results = stage.run(results)
    return results


def _is_text(piece: Piece) -> bool:
    return isinstance(piece, Word | Mark)
