"""Whole words and phrases, replaced by the user's text."""

from granited import Mark, Piece, Word
from granited_plugins.language.phrases import Phrases
from granited_plugins.language.rewriter import Ahead, Rewrite, Rewriter, is_stop


class Replacements(Rewriter):
    order = 50

    def __init__(self, table: Phrases[str]) -> None:
        super().__init__()
        self._table = table
        self._after_block = False

    def notice(self, piece: Piece) -> None:
        if isinstance(piece, Word | Mark):
            self._after_block = "\n" in piece.text

    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        if self._after_block and is_stop(first):
            return 1, []
        found = self._table.find(ahead) if isinstance(first, Word) else None
        if found is None:
            return None
        end, text = found
        opening, space, rest = text.partition(" ")
        if opening.isalpha() and opening.islower() and rest and "\n" not in text:
            # "by the way" may start a sentence, whereas "kubectl" keeps its spelling anywhere.
            return end, [Word(opening, first.spaced), Word(rest, bool(space), exact=True)]
        return end, [Word(text, first.spaced, exact=True)] if text else []
