"""One processor, and what keeps its faults from costing any text."""

import copy
from collections.abc import Callable, Iterable
from itertools import islice

from granited.text.pieces import Mark, Pause, Piece, Processor, Word

MAX_PIECES = 10_000
"""The most that a processor may return for one piece."""


class Stage:
    def __init__(self, name: str, processor: Processor | None, report: Callable[[str], None]):
        self._name = name
        self._processor = processor
        self._report = report
        self._held: list[Piece] = []

    def rehearsal(self) -> "Stage":
        """A copy for tentative text. Its faults go unreported: that text may never be real."""
        stage = Stage(self._name, None, lambda _: None)
        stage._held = self._held.copy()
        try:
            stage._processor = copy.deepcopy(self._processor)
        except Exception as error:
            self._set_aside(f"cannot be copied ({type(error).__name__})")
        return stage

    def run(self, pieces: Iterable[Piece]) -> list[Piece]:
        return [result for piece in pieces for result in self._feed(piece)]

    def _feed(self, piece: Piece) -> list[Piece]:
        self._held.append(piece)
        if self._processor is not None:
            try:
                results = list(islice(self._processor.feed(piece), MAX_PIECES + 1))
            except (Exception, SystemExit) as error:
                # The error's own message may quote what was dictated.
                self._set_aside(f"raised {type(error).__name__}")
            else:
                if len(results) > MAX_PIECES:
                    self._set_aside(f"returned more than {MAX_PIECES} pieces at once")
                elif not all(map(_is_piece, results)):
                    self._set_aside("returned something that is not a piece")
                else:
                    self._settle(piece, results)
                    return results
        held, self._held = self._held, []
        return held

    def _settle(self, piece: Piece, results: list[Piece]) -> None:
        """Work out what the processor still holds: whatever came after the last that it gave."""
        if isinstance(piece, Pause):
            self._held.clear()
            return
        for result in results:
            likenesses = [_likeness(held) for held in self._held]
            if _likeness(result) in likenesses:
                del self._held[: likenesses.index(_likeness(result)) + 1]
            elif result is results[-1]:
                self._held.clear()

    def _set_aside(self, fault: str) -> None:
        self._processor = None
        self._report(f"A processor of plugin {self._name} {fault}; its text passes on unchanged")


def _is_piece(result: object) -> bool:
    if isinstance(result, Word | Mark):
        return isinstance(result.text, str)
    return isinstance(result, Piece)


def _likeness(piece: Piece) -> object:
    return piece.text.lower() if isinstance(piece, Word | Mark) else piece
