"""Asks the language model which is the likelier text: a phrase as words, or what it writes."""

import functools
import re

from granited import LanguageModel, Shared, Word
from granited_plugins.commands.table import CommandTable
from granited_plugins.language.rewriter import Ahead, Behind
from granited_plugins.language.rules import Command

_CLEAR = 4.0
"""A verdict this far from the margin does not wait for a second word."""
_SENTENCE_START = re.compile(r"(?:^|[.?!] |\n)\w")


class Readings(Shared):
    def __init__(self, model: LanguageModel, table: CommandTable) -> None:
        # Each preview asks again. The cache ends with the dictation.
        self._compare = functools.lru_cache(maxsize=64)(model.compare)
        self._table = table

    def favour(
        self, command: Command, margin: float, behind: Behind, ahead: Ahead, end: int
    ) -> bool:
        """Whether the command, whose phrase ends at `end`, leads by the margin."""
        lead = self.lead(command, behind, ahead, end, 1)
        if abs(lead - margin) < _CLEAR:
            lead = self.lead(command, behind, ahead, end, 2)
        return lead > margin

    def lead(self, command: Command, behind: Behind, ahead: Ahead, end: int, words: int) -> float:
        before = behind.text()
        after = self._following(ahead, end, words)
        as_words = "".join(map(str, ahead.pieces[:end])) + (after or ".")
        as_command = _written(command, after.lstrip(",.;:!? "))
        return self._compare(_typed(before + as_command), _typed(before + as_words))

    def _following(self, ahead: Ahead, index: int, words: int) -> str:
        """They end early at a pause, or with what the next command writes."""
        text = ""
        while words and (piece := ahead[index]):
            if found := self._table.inline.find(ahead, index):
                command = next(iter(found[1].values()))
                if command.write and not command.misheard:
                    return text.rstrip(",.") + _written(command, "")
            text += str(piece)
            index, words = index + 1, words - isinstance(piece, Word)
        return text


def _written(command: Command, after: str) -> str:
    if command.do == "capital":
        return f" {after[:1].upper()}{after[1:]}"
    left = " " * (command.attach in ("right", "neither"))
    right = " " * (command.attach in ("left", "neither") and after[:1].isalnum())
    return left + command.write + right + after


def _typed(text: str) -> str:
    return _SENTENCE_START.sub(lambda start: start[0].upper(), text.lstrip())
