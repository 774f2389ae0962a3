"""Asks the language model which is the likelier text: a phrase as words, or what it writes."""

import functools
import re
from typing import NamedTuple

from msgspec.structs import replace

from granited import LanguageModel, Pause, Shared, Word
from granited_plugins.commands.table import CommandTable
from granited_plugins.language.rewriter import STOPS, Ahead, Behind
from granited_plugins.language.rules import Command, is_common

# All in nats.
_FOR_PROSE_BEFORE = 6.0
_FOR_PROSE_AFTER = 3.5
_FOR_PROSE_IN_CAPITALS = 10.0
_FOR_THE_HABIT = 2.5
"""Whoever has just said one mark is likely to say the next."""
_OVER_A_LOOKALIKE = 3.5
_FOR_A_TWIN = 11.0
_FOR_A_CUT = 10.0
_CLEAR = {0: 10.0, 1: 3.0, 2: 0.0}
"""By the number of words read after the phrase: how far from the margin a verdict stands."""
_POSSESSIVE = re.compile(r"(?<=\w\w\w)(?:s?'s|s')$")
"""The model hears "the tyre's new line" in "the tyres, new line"."""
_SENTENCE_START = re.compile(r"(?:^|[.?!] |\n)\w")


class Objections(NamedTuple):
    """Whether the rules take the phrase for prose, by the words on each side."""

    before: bool
    after: bool


class Readings(Shared):
    def __init__(self, model: LanguageModel, table: CommandTable) -> None:
        # Each preview asks again. The cache ends with the dictation.
        self._compare = functools.lru_cache(maxsize=64)(model.compare)
        self._table = table

    def favour(
        self, command: Command, objections: Objections, behind: Behind, ahead: Ahead, end: int
    ) -> bool:
        """Whether the command, whose phrase ends at `end`, leads by its margin."""
        if isinstance(behind.last, Pause) and not any(objections):
            return True  # A pause is the sure way to give a command.
        for_after = _FOR_PROSE_IN_CAPITALS if command.do == "upper" else _FOR_PROSE_AFTER
        margin = command.margin or 0
        margin += _FOR_PROSE_BEFORE * objections.before + for_after * objections.after
        if command.write in STOPS and not STOPS.isdisjoint(behind.spoken_marks()):
            margin -= _FOR_THE_HABIT
        said = ahead.text(end)
        return self._leads(command, said, margin, behind.text(), ahead, end)

    def lookalike(self, command: Command, behind: Behind, ahead: Ahead, end: int) -> str | None:
        """The "calmer" of "she sounded comma when I rang"."""
        if not (command.sounds_like and isinstance(behind.last, Word)):
            return None
        stops = ahead.text(ahead.after_stops())
        for word in command.sounds_like.split():
            said = f"{stops} {word}"
            if not self._leads(command, said, _OVER_A_LOOKALIKE, behind.text(), ahead, end):
                return word
        return None

    def prefer(self, twin: str, command: Command, behind: Behind, ahead: Ahead, end: int) -> bool:
        """Whether `twin` and the command are likelier than the next word and the phrase."""
        attach = "right" if command.attach == "both" else "neither"
        both = replace(command, write=twin + _written(command, "").rstrip(" "), attach=attach)
        return self._leads(both, ahead.text(end), _FOR_A_TWIN, behind.text(), ahead, end)

    def part(self, command: Command, rest: str, behind: Behind, ahead: Ahead, end: int) -> bool:
        """Whether the word before `end` is the command and `rest`: "Capshell", not "capsize"."""
        before, after = behind.text(), self._following(ahead, end, 1)
        as_word = before + ahead.text(end) + after
        as_command = before + _written(command, rest + after)
        return self._compare(_typed(as_command), _typed(as_word)) > _FOR_A_CUT

    def _leads(
        self, command: Command, said: str, margin: float, before: str, ahead: Ahead, end: int
    ) -> bool:
        for words, clear in _CLEAR.items():
            if not (words or command.write):
                continue  # What it does shows only in the next word.
            after = self._following(ahead, end, words)
            at_pause = words > 0 and not after
            as_words = before + said + ("." if at_pause else after)
            as_command = _POSSESSIVE.sub("s", before) + _written(command, _unstopped(after))
            lead = self._compare(_typed(as_command), _typed(as_words)) - margin
            if abs(lead) > clear:
                break
        return lead > 0

    def _following(self, ahead: Ahead, index: int, words: int) -> str:
        """They end early at a pause, or with what the next command writes."""
        text = ""
        while words and (piece := ahead[index]):
            if found := self._table.inline.find(ahead, index):
                command = next(iter(found[1].values()))
                if not command.misheard:
                    return text.rstrip(",.") + _written(command, "").rstrip(" ")
            text += str(piece)
            index, words = index + 1, words - isinstance(piece, Word)
        return text


def _written(command: Command, after: str) -> str:
    if command.do == "capital":
        return f" {after[:1].upper()}{after[1:]}"
    if command.do == "upper":
        first, space, rest = after.partition(" ")
        return f" {first.upper()}{space}{rest}"
    left = " " * (command.attach in ("right", "neither"))
    right = " " * (command.attach in ("left", "neither") and after[:1].isalnum())
    return left + command.write + right + after


def _unstopped(after: str) -> str:
    """The command replaces the model's mark, and with it the capital of "dash. We are"."""
    rest = after.lstrip(",.;:!? ")
    word = rest.partition(" ")[0]
    is_plain = len(word) > 1 and word.isalpha() and is_common(word, ("en",))
    return rest[0].lower() + rest[1:] if is_plain else rest


def _typed(text: str) -> str:
    return _SENTENCE_START.sub(lambda start: start[0].upper(), text.lstrip())
