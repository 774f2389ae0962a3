"""The punctuator proper. It never invents a mark: the model knows better where a sentence ends."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from granited import End, Mark, Pause, Piece, Resume, Submit, Word
from granited_plugins.language.guess import Guess
from granited_plugins.language.rewriter import SENTENCE_ENDS, STOPS, is_stop
from granited_plugins.language.rules import is_common
from granited_plugins.punctuator.context import OPENERS, is_japanese, needs_space, starts_sentence

Style = Literal["prose", "chat", "search", "terminal", "raw"]

_CONTEXT = 40
_NO_BREAK_SPACE = "\u00a0"
_FULL_WIDTH = {".": "。", ",": "、", "?": "？", "!": "！"}
_PLAIN_WORD = re.compile(r"[^\W\d_]+(['’-][^\W\d_]+)*")
_PRONOUN_I = re.compile(r"I(['’]\w+)?")
_CONJUNCTIONS = ("and", "or", "to", "und", "oder", "bis")


class Punctuator:
    order = 90

    def __init__(self, style: Style, languages: tuple[str, ...], text_before: str) -> None:
        self._style = style
        self._languages = languages
        self._guess = Guess()
        self._begin(text_before)

    def _begin(self, text_before: str) -> None:
        self._before = text_before[-_CONTEXT:]
        self._last: Word | Mark | None = None
        self._words = 0
        self._stop: Mark | None = None
        """The model's mark, until it is known not to be the last thing."""

    def feed(self, piece: Piece) -> Iterator[Piece]:
        if is_stop(piece):
            self._hold(piece)
            return
        if isinstance(piece, Word | Mark):
            yield from self._release()
            yield self._write(self._word(piece) if isinstance(piece, Word) else self._mark(piece))
            return
        if not (isinstance(piece, Pause | End | Submit) and self._would_drop_stop()):
            yield from self._release()
        if isinstance(piece, Resume | Submit):
            self._begin(piece.text_before if isinstance(piece, Resume) else "")
        yield piece

    def _hold(self, stop: Mark) -> None:
        """Of several marks in a row one is kept, and none where there is nothing to punctuate."""
        if self._style == "raw" or self._last is None or self._before[-1] == "\n":
            return
        after_abbreviation = isinstance(self._last, Word) and self._before[-1] == "."
        if self._before.rstrip('"”“»\u00a0')[-1:] in STOPS and (
            stop.text == "." or not after_abbreviation
        ):
            return
        if self._stop is None or self._stop.text not in SENTENCE_ENDS:
            self._stop = stop

    def _release(self) -> Iterator[Piece]:
        if self._stop:
            yield self._write(self._mark(self._stop))
            self._stop = None

    def _would_drop_stop(self) -> bool:
        if self._stop is None or self._stop.text not in (".", "。"):
            return False
        # An address or a figure on its own is a form's entry, not a sentence.
        is_entry = self._words == 1 and bool(re.search(r"[\d@/]|\w\.\w", self._before))
        return self._style != "prose" or (is_entry and " " not in self._before)

    def _write(self, piece: Word | Mark) -> Word | Mark:
        if self._last is None and (isinstance(piece, Word) or piece.text[0] in OPENERS):
            piece = replace(piece, spaced=needs_space(self._before, piece.text))
        elif not self._before or self._before[-1].isspace():
            piece = replace(piece, spaced=False)
        self._before = (self._before + str(piece))[-_CONTEXT:]
        self._guess = self._guess.after(piece)
        self._words += isinstance(piece, Word)
        self._last = piece
        return piece

    def _mark(self, mark: Mark) -> Mark:
        text, previous = mark.text, self._before[-1:]
        if is_japanese(previous):
            return replace(mark, text=_FULL_WIDTH.get(text, text), spaced=False)
        if self._style != "terminal" and self._guess.best(self._languages) == "fr":
            if text == "«":
                return replace(mark, text=text + _NO_BREAK_SPACE)
            if text in ("?", "!", ";", ":", "»") and previous.strip() and previous not in "?!":
                return replace(mark, text=_NO_BREAK_SPACE + text, spaced=False)
        return replace(mark, spaced=False) if text in STOPS else mark

    def _word(self, word: Word) -> Word:
        previous = self._before[-1:]
        # The model writes "well- known", but "pre- and post-war" is meant.
        broken = isinstance(self._last, Word) and bool(re.search(r"\w-$", self._before))
        if (broken and word.text not in _CONJUNCTIONS) or (
            is_japanese(previous) and is_japanese(word.text[0])
        ):
            word = replace(word, spaced=False)
        return word if word.exact else replace(word, text=self._cased(word))

    def _cased(self, word: Word) -> str:
        text = word.text
        if self._style == "raw":
            return text.lower()
        if not _PLAIN_WORD.fullmatch(text):
            return text
        lowered = text[0].lower() + text[1:]
        if _PRONOUN_I.fullmatch(text) or not lowered.split("-")[0].islower():
            return text
        if self._style == "terminal" and not self._words:
            return lowered
        spoken = self._last.text if isinstance(self._last, Mark) and self._last.exact else ""
        starts = starts_sentence(self._before, self._languages)
        if self._style == "search" and not self._words:
            starts = False
        if starts or spoken in SENTENCE_ENDS:
            return text[0].upper() + text[1:]
        # The model took this for the start of a sentence. Only a common word is surely no name.
        if starts is False and (spoken or not self._words):
            return lowered if is_common(text, self._languages) else text
        return text
