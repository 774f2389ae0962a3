"""Say "shout" before a word to have it in capitals."""

from collections.abc import Iterator
from dataclasses import dataclass

import granited


@dataclass(frozen=True)
class Options:
    cue: str = "shout"


@dataclass
class Shout:
    cue: str
    order: int = 60
    held: granited.Word | None = None

    def feed(self, piece: granited.Piece) -> Iterator[granited.Piece]:
        held, self.held = self.held, None
        match piece:
            case granited.Word(text) if held:
                yield granited.Word(text.upper(), held.spaced, exact=True)
            case granited.Word(text) if text.lower() == self.cue:
                self.held = piece
            case _:
                if held:  # No word followed, so the cue was an ordinary word.
                    yield held
                yield piece


@granited.hookimpl
def make_processors(settings: granited.Settings) -> list[granited.Processor]:
    return [Shout(settings.read(Options).cue)]
