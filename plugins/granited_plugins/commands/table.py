"""The commands in force: each language's own, and over them the user's."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from granited import ConfigError, Shared, read_toml
from granited_plugins.language.phrases import Phrases, tokens
from granited_plugins.language.rules import Command, PhraseFile, language

Meanings = dict[str, Command]
"""What a phrase does, by language: "punto" is both Spanish and Italian."""


class CommandTable(Shared):
    def __init__(self, commands: Iterable[tuple[str, Command]], *, send: bool, undo: bool) -> None:
        meanings: dict[str, Meanings] = {}
        for code, command in commands:
            off = command.do == "nothing" or not {"send": send, "undo": undo}.get(command.do, True)
            for phrase in command.say:
                by_language = meanings.setdefault(" ".join(tokens(phrase)), {})
                by_language[code] = command
                if off:
                    del by_language[code]
        self.all = Phrases((phrase, meant) for phrase, meant in meanings.items() if meant)
        undoing = {p for p, meant in meanings.items() for c in meant.values() if c.do == "undo"}
        self.undoing = Phrases((phrase, True) for phrase in undoing)
        self.inline = Phrases(
            (p, meant) for p, meant in meanings.items() if meant and p not in undoing
        )
        self._literal = {
            p for p, meant in meanings.items() for c in meant.values() if c.do == "literal"
        }

    def is_literal(self, word: str) -> bool:
        return word in self._literal


def read_commands(folder: Path, codes: tuple[str, ...]) -> Iterator[tuple[str, Command]]:
    for code in codes:
        file = folder / f"{code}.toml"
        for command in (*language(code).command, *read_toml(file).read(PhraseFile).command):
            if command.do == "write" and not command.write and command.attach != "both":
                raise ConfigError(f"{file}: the command {list(command.say)} needs `write` or `do`")
            yield code, command
