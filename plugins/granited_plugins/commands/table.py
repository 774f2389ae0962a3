"""The commands in force: each language's own, and over them the user's."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from granited import ConfigError, Shared, read_toml
from granited_plugins.language.phrases import Phrases, tokens
from granited_plugins.language.rewriter import STOPS
from granited_plugins.language.rules import Command, PhraseFile, language

Meanings = dict[str, Command]
"""What a phrase does, by language: "punto" is both Spanish and Italian."""


class CommandTable(Shared):
    def __init__(self, commands: Iterable[tuple[str, Command]], *, send: bool, undo: bool) -> None:
        allowed = {"nothing": False, "send": send, "undo": undo}
        meanings: dict[str, Meanings] = {}
        spellings: dict[str, str] = {}
        for code, command in commands:
            for phrase in command.say:
                meant = meanings.setdefault(key := " ".join(tokens(phrase)), {})
                spellings[key] = phrase
                meant[code] = command
                if not allowed.get(command.do, True):
                    del meant[code]

        def where(wanted: Callable[[Command], bool]) -> dict[str, Meanings]:
            return {p: meant for p, meant in meanings.items() if any(map(wanted, meant.values()))}

        in_force = [command for meant in meanings.values() for command in meant.values()]
        garbles = {re.compile(c.garbled): tokens(c.say[0])[0] for c in in_force if c.garbled}

        known = {word for key in meanings for word in key.split()}

        def mend(word: str) -> str:
            if word in known:
                return word
            return next((meant for form, meant in garbles.items() if form.fullmatch(word)), word)

        self.all = Phrases(where(lambda command: True).items(), mend)
        self.inline = Phrases(where(lambda command: command.do != "undo").items(), mend)
        self.undoing = Phrases(where(lambda command: command.do == "undo").items(), mend)
        self.gluing = {
            tuple(key.split()): meant
            for key, meant in where(lambda command: bool(command.not_glued)).items()
        }
        self.literals = set(where(lambda command: command.do == "literal"))
        leading = where(lambda command: command.leads_a_word and command.margin is not None)
        self.before_nouns = self.literals | {key.split()[0] for key in leading}
        """The first words of the commands that may follow "the"."""
        self.hyphens = where(lambda command: (command.write, command.attach) == ("-", "both"))
        # Enter and undo cannot be taken back, so they act only if the model wrote them unaided.
        safe = where(lambda command: not command.misheard and command.do not in ("send", "undo"))
        # Of "new line" and "newline", the decoder writes the last that it is given.
        self.listens_for = tuple(spellings[key] for key in reversed(safe) if STOPS.isdisjoint(key))


def _problem_with_garbled(command: Command) -> str:
    try:
        re.compile(command.garbled)
    except (re.error, OverflowError) as error:
        return str(error)
    is_one_word = command.say and len(tokens(command.say[0])) == 1
    return "" if is_one_word else "the first phrase must be one word"


def _effect(command: Command) -> str:
    return command.write or command.do


def _built_in(code: str, own: tuple[Command, ...], in_terminal: bool) -> Iterator[Command]:
    commands = language(code).command
    # Whoever takes "comma" away wants no "calmer" to write one either.
    effects = {tokens(phrase): _effect(command) for command in own for phrase in command.say}
    gone = {
        _effect(c)
        for c in commands
        if not c.misheard and effects.get(tokens(c.say[0]), _effect(c)) != _effect(c)
    }
    for command in commands:
        if command.misheard and {_effect(command), *command.write} & gone:
            continue
        if not in_terminal:
            yield command
        # To a model of English, any word of a shell command looks out of place.
        elif not command.is_real_word:
            not_glued = command.not_glued if command.do == "write" else ""
            yield replace(command, sounds_like="", not_glued=not_glued)


def read_commands(
    folder: Path, codes: tuple[str, ...], in_terminal: bool
) -> Iterator[tuple[str, Command]]:
    for code in codes:
        file = folder / f"{code}.toml"
        own = read_toml(file).read(PhraseFile).command
        for command in (*_built_in(code, own, in_terminal), *own):
            if command.do == "write" and not command.write and command.attach != "both":
                raise ConfigError(f"{file}: the command {list(command.say)} needs `write` or `do`")
            if command.garbled and (problem := _problem_with_garbled(command)):
                raise ConfigError(f"{file}: `garbled` of {list(command.say)}: {problem}")
            if in_terminal or not command.terminal:
                yield code, command
