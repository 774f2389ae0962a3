"""Turns a series of readings, each of which may revise the last, into text that only grows."""

import re
from dataclasses import replace

from granited.model.words import Word, letters
from granited.streaming.alignment import DRIFT_SECONDS, count_committed
from granited.streaming.heard import Heard
from granited.streaming.patience import seconds_to_wait

# A mere ending does not count: readings often disagree on one, and the word was whole without it.
_REST_OF_A_WORD = re.compile(r"-?[^\W\d]{4}")
_SURE_OF_NO_MARK = 0.8


def _parts(word: Word, committed: Word) -> list[Word]:
    """A word that was committed too soon, as "auto" of "automatic", is still owed its end."""
    head, rest = word.body[: len(committed.body)], word.body[len(committed.body) :]
    if head.lower() != committed.body.lower() or not _REST_OF_A_WORD.match(rest):
        return [word]
    if rest.lower().endswith(letters(head)):  # "year over year" became "year-over-year".
        return [word]
    return [*word.cut(len(head), committed.end)]


class Reconciler:
    """LocalAgreement, weighted by confidence.

    Most readings end in an invented full stop, so a mark is committed only with the word after it.
    """

    def __init__(self, committed: tuple[Word, ...] = ()) -> None:
        self.committed = list(committed)
        """The last few committed words, each with the mark that the latest reading gives it."""
        self.pending: list[Word] = []
        self._previous: list[Word] = []
        self._mark_at_pause = ""

    @property
    def committed_to(self) -> float:
        return self.committed[-1].end if self.committed else 0

    @property
    def last_mark(self) -> str:
        words = self.pending or self.committed
        return words[-1].mark if words else ""

    def revise(self, reading: list[Word], start: float) -> None:
        """Take a new reading of the speech from `start` on."""
        self.committed = [w for w in self.committed if w.end > start] or self.committed[-1:]
        count = count_committed(self.committed, self.pending, reading)
        if count and reading[count - 1].end > self.committed[-1].start - DRIFT_SECONDS:
            parts = _parts(reading[count - 1], self.committed[-1])
            reading = [*reading[: count - 1], *parts, *reading[count:]]
            self._refresh(reading[:count])
        self._previous, self.pending = self.pending, reading[count:]
        if self._withdraws_mark_wrongly():
            self.committed[-1] = replace(self.committed[-1], mark=self._mark_at_pause)

    def count_ripe(self, now: float) -> int:
        """How many pending words have waited as long as their doubts ask."""
        before = self.committed[-1] if self.committed else None
        for index, word in enumerate(self.pending):
            agreed = any(
                other.body == word.body and abs(other.start - word.start) < DRIFT_SECONDS
                for other in self._previous
            )
            after = self.pending[index + 1] if index + 1 < len(self.pending) else None
            if now - word.end < seconds_to_wait(before, word, after, agreed=agreed):
                return index
            before = word
        return len(self.pending)

    def commit(self, count: int, *, paused: bool = False, final: bool = False) -> Heard:
        verbatim = tuple(word.body.strip() for word in self.pending if word.verbatim)
        words, self.pending = self.pending[:count], self.pending[count:]
        text = self._spell(words)
        self.committed += words
        if words or paused:
            self._mark_at_pause = self.last_mark if paused else ""
        if final:
            text += self.last_mark
        return Heard(text, self._spell(self.pending), paused, verbatim)

    def _withdraws_mark_wrongly(self) -> bool:
        """The model is torn over the mark at a pause, but its next capital says that it belongs."""
        if not (self._mark_at_pause and self.pending) or (last := self.committed[-1]).mark:
            return False
        word = self.pending[0].body.strip()
        has_telling_capital = word[0].isupper() and word[1:2].islower()  # Unlike "I".
        return last.mark_confidence < _SURE_OF_NO_MARK and has_telling_capital

    def _refresh(self, again: list[Word]) -> None:
        """Take the new times and marks, but remember the letters that were really committed."""
        if again[-1].end >= self.committed[-1].start:
            self.committed[-1] = replace(self.committed[-1], mark=again[-1].mark)
        for back in range(1, min(len(again), len(self.committed)) + 1):
            if letters(again[-back].body) != letters(self.committed[-back].body):
                break
            self.committed[-back] = again[-back]

    def _spell(self, words: list[Word]) -> str:
        """Each word, after the mark of the one before."""
        marks = [self.committed[-1].mark if self.committed else "", *(w.mark for w in words)]
        return "".join(mark + word.body for mark, word in zip(marks, words, strict=False))
