"""Decides whether the next words are a command."""

from dataclasses import dataclass

from granited import Word
from granited_plugins.commands.prose import (
    follows_determiner,
    follows_prose,
    is_name,
    lacks_its_word,
    may_be_misheard,
    precedes_prose,
)
from granited_plugins.commands.readings import Objections, Readings
from granited_plugins.commands.table import CommandTable
from granited_plugins.language.guess import Guess
from granited_plugins.language.rewriter import STOPS, Ahead, Behind, word_of
from granited_plugins.language.rules import CODES, Command, language, listed, matches


@dataclass(frozen=True)
class Judge:
    """For one place in the text."""

    table: CommandTable
    readings: Readings | None
    languages: tuple[str, ...]
    guess: Guess
    behind: Behind
    joins: bool
    """The latest command takes no space after it."""

    def command_at(self, ahead: Ahead, start: int) -> tuple[int, Command] | None:
        found = self.table.inline.find(ahead, start) if self.may_begin(ahead, start) else None
        if found is None or all(piece.exact for piece in ahead.pieces[start : found[0]]):
            return None
        end, meanings = found
        for code, command in meanings.items():
            if self._is_meant(command, code, ahead, start, end):
                return end, command
        return None

    def may_begin(self, ahead: Ahead, start: int) -> bool:
        """Spares "the new" the wait for "line". But "the cap hornets" may be a command."""
        code = self.guess.best(self.languages)
        if start or not follows_determiner(code, self.behind, ahead):
            return True
        return ahead.word(0) in self.table.before_nouns

    def is_echo(self, latest: Command, ahead: Ahead) -> bool:
        """Whether the next word is only the last sound of the `latest` command."""
        is_listed = ahead.word(0) in listed(latest.echo)
        if not (self.readings and is_listed and (found := self.table.inline.find(ahead, 1))):
            return False
        end, meanings = found
        doubt = Objections(before=False, after=True)
        return any(
            self.readings.favour(command, doubt, self.behind, ahead, end)
            for code, command in meanings.items()
            if "\n" in command.write and not precedes_prose(command, code, ahead, end)
        )

    def twin(self, ahead: Ahead) -> str | None:
        """The model takes the phrase for a noun, and so hears "see you their period"."""
        twin = language(self.guess.best(self.languages)).twins.get(ahead.word(0))
        if not (twin and self.readings and (found := self.table.inline.find(ahead, 1))):
            return None
        end, meanings = found
        commands = (c for c in meanings.values() if c.write and not (c.leads_a_word or c.misheard))
        is_meant = any(self.readings.prefer(twin, c, self.behind, ahead, end) for c in commands)
        return twin if is_meant else None

    def is_glued(self, command: Command, code: str, rest: str, ahead: Ahead, end: int) -> bool:
        """Whether the word before `end` is the end of the phrase, and then the word `rest`."""
        if matches(rest.lower(), command.not_glued):
            return False
        if command.do == "write":
            return ahead.after_stops() > 0 or not follows_prose(command, code, self.behind, ahead)
        # Too many words begin with "cap" to list them.
        if not (self.readings and self._is_speaking(code)):
            return False
        return self.readings.part(command, rest, self.behind, ahead, end)

    def _is_speaking(self, code: str) -> bool:
        """Of all languages, not only those in force."""
        return self.guess.best((*self.languages, *CODES)) == code

    def _is_meant(self, command: Command, code: str, ahead: Ahead, start: int, end: int) -> bool:
        if command.do == "literal":
            return start > 0 or word_of(self.behind.last) not in listed(command.not_after)
        if command.do == "send":
            alone = start > 0 or not isinstance(self.behind.last, Word)
            return alone and ahead[ahead.after_stops(end)] is None
        # French "point" is no command in an English sentence.
        if command.modifiers and self.guess.lead(code, self.languages) < 0:
            return False
        if command.misheard and not self._is_speaking(code):
            return False
        if command.misheard and command.write.startswith(",") and self.behind.is_line_empty():
            return False
        if lacks_its_word(command, self.behind, ahead, end):
            return False
        return self._outweighs_prose(command, code, ahead, start, end)

    def _is_spoken_stop(self, ahead: Ahead, index: int) -> bool:
        _, meanings = self.table.inline.find(ahead, ahead.after_stops(index)) or (index, {})
        return any(each.write in STOPS and not each.misheard for each in meanings.values())

    def _outweighs_prose(
        self, command: Command, code: str, ahead: Ahead, start: int, end: int
    ) -> bool:
        if command.is_real_word and not may_be_misheard(command, self.behind, ahead, end):
            return False
        runs_on = not start and not self.joins
        before = runs_on and follows_prose(command, code, self.behind, ahead)
        if (before or not command.write) and self._is_spoken_stop(ahead, end):
            return False  # "Your notice period period", "it is all caps comma so".
        if command.margin is not None and self.readings and self.behind.text():
            before |= command.misheard and is_name(ahead[start])
            objections = Objections(before, self._precedes_prose(command, code, ahead, end))
            return self.readings.favour(command, objections, self.behind, ahead, end)
        if before or command.is_real_word:
            return False
        return not self._precedes_prose(command, code, ahead, end)

    def _precedes_prose(self, command: Command, code: str, ahead: Ahead, end: int) -> bool:
        if not precedes_prose(command, code, ahead, end):
            return False
        return not (command.ends_sentence and self.table.inline.find(ahead, end))
