"""Commands within the text: punctuation, layout, capitals and "send"."""

from dataclasses import replace

from granited import Mark, Piece, Submit, Word
from granited_plugins.commands.judge import Judge
from granited_plugins.commands.readings import Readings
from granited_plugins.commands.table import CommandTable, Meanings
from granited_plugins.language.guess import Guess
from granited_plugins.language.rewriter import (
    SENTENCE_ENDS,
    STOPS,
    Ahead,
    Rewrite,
    Rewriter,
    is_rest_of_word,
    is_stop,
    word_of,
)
from granited_plugins.language.rules import Command, matches

_SHORTEST_GLUED = 3


class SpokenCommands(Rewriter):
    order = 40

    def __init__(
        self, table: CommandTable, languages: tuple[str, ...], readings: Readings | None
    ) -> None:
        super().__init__()
        self.listens_for = table.listens_for
        self._table = table
        self._languages = languages
        self._readings = readings
        self._guess = Guess()
        self._recent: list[Command] = []
        """The commands since the last word. They act on the next one."""

    def notice(self, piece: Piece) -> None:
        super().notice(piece)
        self._guess = self._guess.after(piece)
        if isinstance(piece, Word):
            self._recent.clear()

    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        if is_stop(first) and self._recent and not _lets_follow(self._recent[-1], first):
            return 1, []
        if isinstance(self.behind.last, Word) and is_rest_of_word(first):
            return None
        if self._recent and self._judge.is_echo(self._recent[-1], ahead):
            return 1, []
        if "-" in first.text and (mended := self._around_hyphen(first, ahead)):
            return mended
        if isinstance(self.behind.last, Word) and (twin := self._judge.twin(ahead)):
            return 1, [replace(first, text=twin)]
        start = ahead.after_stops()
        stops = ahead.pieces[:start]
        found = self._judge.command_at(ahead, start)
        if found is None:
            return self._glued(ahead, start) or (1, [self._changed(first)])
        end, command = found
        if command.do == "literal":
            quoted = self._table.all.find(ahead, begin := ahead.after_stops(end))
            if quoted is None:
                return 1, [self._changed(first)]
            word, *rest = (_as_listed(each, quoted[1]) for each in ahead.pieces[begin : quoted[0]])
            word = replace(word, spaced=ahead.pieces[start].spaced)
            return quoted[0], [*stops, self._changed(word), *rest]
        if self._readings and (meant := self._readings.lookalike(command, self.behind, ahead, end)):
            return end, [*stops, self._changed(Word(meant, spaced=True))]
        kept: list[Piece] = [stop for stop in stops if _lets_precede(command, stop.text)]
        if command.do == "send":
            kept.append(Submit())
        elif command.write:
            spaced = command.attach in ("right", "neither") and not self._joins()
            kept.append(Mark(command.write, spaced, exact=True))
        self._recent.append(command)
        return end, kept

    @property
    def _judge(self) -> Judge:
        place = self._guess, self.behind, self._joins()
        return Judge(self._table, self._readings, self._languages, *place)

    def _glued(self, ahead: Ahead, start: int) -> Rewrite | None:
        """The model may join a command to the next word: "note no spacebook", "hyphen-term"."""
        is_literal = word_of(self.behind.last) in self._table.literals
        if is_literal or not self.behind.clause() or not self._judge.may_begin(ahead, start):
            return None
        for (*lead, last), meanings in self._table.gluing.items():
            end = start + len(lead)
            if any(ahead.word(start + at) != word for at, word in enumerate(lead)):
                continue
            if not ahead.word(end).startswith(last) or ahead.pieces[end].exact:
                continue
            if len(rest := ahead.pieces[end].text[len(last) :]) < _SHORTEST_GLUED:
                continue
            for code, command in meanings.items():
                if self._judge.is_glued(command, code, rest, ahead, end + 1):
                    self._recent.append(command)
                    written = "" if word_of(self.behind.last).endswith("-") else command.write
                    return end + 1, [self._changed(Word(written + rest.lstrip("-")))]
        return None

    def _around_hyphen(self, piece: Word | Mark, ahead: Ahead) -> Rewrite | None:
        """The model may take the hint itself: "well-hyphen-known", or "well-hyphen known"."""
        first, *parts = piece.text.split("-")
        kept = [part for part in parts if part.lower() not in self._table.hyphens]
        if kept == parts or not any([first, *kept]):
            return None
        commands = (each for meanings in self._table.hyphens.values() for each in meanings.values())
        if any(matches(first.lower(), command.modifiers) for command in commands):
            return None
        is_open = parts[-1] not in kept and self._table.inline.find(ahead, 1) is None
        rest = ahead[1] if is_open else None
        kept += [rest.text] if isinstance(rest, Word) else []
        mended = replace(piece, text="-".join([first, *kept]))
        return 1 + isinstance(rest, Word), [self._changed(mended)]

    def _joins(self) -> bool:
        written = [command for command in self._recent if command.do == "write"]
        return bool(written) and written[-1].attach in ("right", "both")

    def _has_stray_capital(self, piece: Word | Mark) -> bool:
        """The model took half a word for a name: "data no space Base"."""
        before = self.behind.last
        if piece.exact or not (isinstance(before, Word) and before.text.islower()):
            return False
        return piece.text.isalpha() and piece.text[1:].islower()

    def _changed(self, piece: Word | Mark) -> Word | Mark:
        if self._joins():
            piece = replace(piece, spaced=False)
            if self._has_stray_capital(piece):
                piece = replace(piece, text=piece.text.lower())
        for command in self._recent if isinstance(piece, Word) else ():
            if command.do == "capital":
                piece = replace(piece, text=piece.text[0].upper() + piece.text[1:], exact=True)
            elif command.do == "upper":
                piece = replace(piece, text=piece.text.upper(), exact=True)
        return piece


def _as_listed(piece: Word | Mark, meanings: Meanings) -> Word | Mark:
    """The model takes the word after "literal" for a name."""
    is_lower = all(
        command.say[0].islower() and not command.misheard for command in meanings.values()
    )
    return replace(piece, text=piece.text.lower() if is_lower else piece.text, exact=True)


# The model punctuates around a command as around any aside. These say which of its marks stay.


def _lets_precede(command: Command, stop: str) -> bool:
    if command.attach == "right":
        return True
    starts_afresh = "\n" in command.write or command.do != "write"
    return starts_afresh and stop in SENTENCE_ENDS


def _lets_follow(command: Command, stop: Mark) -> bool:
    closes = command.do == "write" and command.attach == "left" and command.write not in STOPS
    return closes and stop.text in SENTENCE_ENDS
