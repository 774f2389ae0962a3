"""Hesitations, dropped together with the commas that the model puts around them."""

from dataclasses import replace

from granited import Mark, Piece, Word
from granited_plugins.language.guess import Guess, languages_with
from granited_plugins.language.rewriter import (
    SENTENCE_ENDS,
    Ahead,
    Rewrite,
    Rewriter,
    is_rest_of_word,
    is_stop,
)
from granited_plugins.language.rules import is_common, language, listed

_HALVES = ("huh", "oh")
"""The model does not always join "uh-huh" and "uh-oh"."""


class Fillers(Rewriter):
    order = 10

    def __init__(self, languages: tuple[str, ...]) -> None:
        super().__init__()
        self._languages = languages
        self._interjections = " ".join(language(code).interjections for code in languages)
        self._guess = Guess()
        self._dropped: Word | Mark | None = None
        """The filler, until a word follows it."""

    def notice(self, piece: Piece) -> None:
        super().notice(piece)
        self._guess = self._guess.after(piece)
        if isinstance(piece, Word):
            self._dropped = None

    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        if self._dropped and is_stop(first) and self._is_left_over(first):
            return 1, []
        index = int(is_stop(first) and first.text in ",、")
        if self._is_filler(ahead, index):
            self._dropped = self._dropped or ahead.pieces[index]
            return index + 1, []
        if self._dropped and not self._dropped.spaced:
            return 1, [replace(first, spaced=False)]
        return None

    def _is_left_over(self, stop: Mark) -> bool:
        words = self.behind.clause()
        if stop.text in SENTENCE_ENDS:
            return not words
        if len(words) == 1 and words[0].lower() in listed(self._interjections):
            return False
        return not words or is_common(words[0], self._languages)

    def _is_filler(self, ahead: Ahead, index: int) -> bool:
        word = ahead[index]
        if not isinstance(word, Word) or word.exact or word.text.isupper():
            return False
        codes = [c for c in self._languages if word.text.lower() in listed(language(c).fillers)]
        rivals = languages_with(word.text)
        if not codes or ahead.word(index + 1) in _HALVES or is_rest_of_word(ahead[index + 1]):
            return False
        if not rivals:
            return True
        # A real word elsewhere, as "um" is in German and Portuguese.
        following = ahead[ahead.after_stops(index + 1)]
        if lead := self._guess.after(following).lead(codes[0], rivals):
            return lead > 0
        set_off = not isinstance(ahead[index + 1], Word)
        return not set(rivals) & set(self._languages) and (
            set_off or codes[0] in languages_with(ahead.word(index + 1))
        )
