"""A plugin's processors as stages of the text chain. One that fails passes its text on."""

import copy
from collections.abc import Callable
from itertools import islice

from granited.config import Settings
from granited.dictation import Dictation
from granited.events import Erase
from granited.host.hooks import MisuseError
from granited.host.plugin import Plugin
from granited.text.pieces import End, Mark, Pause, Piece, Processor, Word

PIECE_LIMIT = 10_000
"""The most that a processor may make of one piece."""


class GuardedStage:
    def __init__(self, plugin: Plugin, processor: Processor) -> None:
        self.order = int(processor.order)
        self.listens_for = _phrases_of(processor)
        self._plugin = plugin
        self._processor = processor
        self._failed = False
        self._held: list[Piece] = []

    def feed(self, pieces: list[Piece]) -> list[Piece]:
        def run() -> tuple[list[Piece], list[Piece]]:
            made = _run(self._processor, pieces)
            if isinstance(pieces[-1], Pause | End):
                return made, []
            # Learn now what it holds back: once it has failed, it cannot be asked.
            held = _run(copy.deepcopy(self._processor), [Pause()])
            return made, [piece for piece in held if isinstance(piece, Word | Mark)]

        if not pieces:
            return []
        made, self._held = self._attempt(run) or (self._held + pieces, [])
        return made

    def preview(self, pieces: list[Piece]) -> list[Piece]:
        made = self._attempt(lambda: (_run(copy.deepcopy(self._processor), pieces), []))
        return made[0] if made else self._held + pieces

    def _attempt(
        self, run: Callable[[], tuple[list[Piece], list[Piece]]]
    ) -> tuple[list[Piece], list[Piece]] | None:
        if self._failed:
            return None
        result = self._plugin.wait(self._plugin.submit("a processor", run))
        self._failed = result is None
        return result


def make_stages(plugin: Plugin, dictation: Dictation, settings: Settings) -> list[GuardedStage]:
    made = plugin.submit("make_processors", lambda: stages_here(plugin, dictation, settings))
    return plugin.wait(made) or []


def stages_here(plugin: Plugin, dictation: Dictation, settings: Settings) -> list[GuardedStage]:
    """Only for code that runs on the plugin's thread."""
    processors = plugin.call_here("make_processors", dictation=dictation, settings=settings)
    return [GuardedStage(plugin, processor) for processor in processors or ()]


def _phrases_of(processor: Processor) -> tuple[str, ...]:
    phrases = getattr(processor, "listens_for", ())
    if not isinstance(phrases, tuple | list) or not all(isinstance(p, str) for p in phrases):
        raise MisuseError("a processor's listens_for must be a tuple of strings")
    return tuple(phrases)


def _run(processor: Processor, pieces: list[Piece]) -> list[Piece]:
    made: list[Piece] = []
    for piece in pieces:
        batch = list(islice(processor.feed(piece), PIECE_LIMIT + 1))
        if len(batch) > PIECE_LIMIT:
            raise MisuseError(f"a processor flooded the text with over {PIECE_LIMIT} pieces")
        if not all(map(_is_piece, batch)):
            raise MisuseError("a processor gave something other than a piece, such as a Word")
        made += batch
    return made


def _is_piece(piece: object) -> bool:
    match piece:
        case Word(text=text) | Mark(text=text):
            return isinstance(text, str)
        case Erase(count=count):
            return isinstance(count, int) and count >= 0
    return isinstance(piece, Piece)
