"""The command that takes back the last phrase. It runs last, to count what was really written."""

from dataclasses import dataclass

from granited import End, Erase, Host, Mark, Pause, Piece, Shared, Submit, Target, Word
from granited_plugins.commands.table import CommandTable
from granited_plugins.language.rewriter import STOPS, Ahead, Rewrite, Rewriter, is_stop

DEPTH = 20
"""How many phrases can be taken back."""


@dataclass
class Memory(Shared):
    """The phrases that the last dictation left in its window."""

    host: Host
    window: str | None = None
    phrases: tuple[str, ...] = ()

    def before_cursor(self, target: Target) -> tuple[str, ...]:
        """Those that the cursor is still known to stand behind."""
        text = target.text_before or ""
        standing: tuple[str, ...] = ()
        for phrase in reversed(self.phrases if target.window == self.window else ()):
            if not text.endswith(phrase):
                break
            text, standing = text.removesuffix(phrase), (phrase, *standing)
        return standing


class Undo(Rewriter):
    order = 1000

    def __init__(self, table: CommandTable, memory: Memory, target: Target) -> None:
        super().__init__()
        self._table = table
        self._memory = memory
        self._window = target.window
        self._phrases = memory.before_cursor(target)
        self._between_phrases = True
        self._after_undo = False
        self._untouched = True
        self._declined = False

    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        if not self._between_phrases:
            return None
        if self._after_undo and is_stop(first):
            return 1, []
        if self._replaces_earlier_stop(first):
            self._phrases = (*self._phrases[:-1], self._phrases[-1][:-1])
            return 1, [Erase(1), first]
        start = ahead.after_stops()
        found = self._table.undoing.find(ahead, start)
        if found is None or ahead.pieces[found[0] - 1].exact:
            return None
        if ahead[end := ahead.after_stops(found[0])] is not None:
            return None
        self._after_undo = True
        self._declined |= not self._phrases
        last, self._phrases = self._phrases[-1:], self._phrases[:-1]
        return end, [Erase(len(phrase)) for phrase in last]

    def notice(self, piece: Piece) -> None:
        if isinstance(piece, Word | Mark):
            self._record(piece)
        elif isinstance(piece, Pause):
            self._between_phrases = True
        elif isinstance(piece, Submit):
            self._phrases = ()
        elif isinstance(piece, End):
            if self._window is not None:
                self._memory.window, self._memory.phrases = self._window, self._phrases
            if self._declined:
                self._memory.host.report("Nothing to take back: no dictated text is at the cursor")

    def _replaces_earlier_stop(self, piece: Word | Mark) -> bool:
        """A mark spoken as a dictation of its own takes the place of the one before it."""
        spoken = isinstance(piece, Mark) and piece.exact and piece.text.strip() in STOPS
        return spoken and self._untouched and "".join(self._phrases[-1:]).endswith((".", "。"))

    def _record(self, piece: Word | Mark) -> None:
        # The model's mark comes after the pause, but belongs to the phrase before it.
        if not self._phrases or (self._between_phrases and not is_stop(piece)):
            self._phrases = (*self._phrases[1 - DEPTH :], "")
            self._between_phrases = False
        self._phrases = (*self._phrases[:-1], self._phrases[-1] + str(piece))
        self._after_undo = self._untouched = False
