"""Which language is being spoken. The model does not say, but the small words give it away."""

import functools
import re
from dataclasses import dataclass

from granited import Mark, Piece, Shared, Word
from granited_plugins.language.phrases import JAPANESE
from granited_plugins.language.rewriter import SENTENCE_ENDS
from granited_plugins.language.rules import CODES, language, listed

_FADE_BY_WORD = 0.8
_FADE_BY_SENTENCE = 0.02
_IS_JAPANESE = re.compile(f"[{JAPANESE}]").match


@dataclass(frozen=True)
class Guess(Shared):
    scores: tuple[float, ...] = (0,) * len(CODES)

    def after(self, piece: Piece | None) -> Guess:
        if isinstance(piece, Mark) and piece.text in SENTENCE_ENDS:
            return Guess(tuple(score * _FADE_BY_SENTENCE for score in self.scores))
        if isinstance(piece, Word) and (codes := languages_with(piece.text)):
            pairs = zip(CODES, self.scores, strict=True)
            return Guess(tuple(score * _FADE_BY_WORD + (code in codes) for code, score in pairs))
        return self

    def score(self, code: str) -> float:
        return self.scores[CODES.index(code)]

    def best(self, codes: tuple[str, ...]) -> str:
        """With nothing to go by, the first."""
        return max(codes, key=self.score)

    def lead(self, code: str, rivals: tuple[str, ...]) -> int:
        """About how many more words of this sentence speak for `code` than for any rival."""
        return round(self.score(code) - max(map(self.score, rivals)))


def languages_with(word: str) -> tuple[str, ...]:
    """The languages in which the word is a common one."""
    if _IS_JAPANESE(word):
        return ("ja",)
    elided, apostrophe, _ = word.lower().partition("'")
    return _index().get(word.lower()) or _index().get(elided + apostrophe, ())


@functools.cache
def _index() -> dict[str, tuple[str, ...]]:
    index: dict[str, tuple[str, ...]] = {}
    for code in CODES:
        for word in listed(language(code).common):
            index[word] = (*index.get(word, ()), code)
    return index
