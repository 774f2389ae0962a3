"""Turns a series of readings, each of which may revise the last, into text that only grows."""

from dataclasses import dataclass, replace

from granited.model.words import Word, letters
from granited.streaming.alignment import count_committed
from granited.streaming.heard import Heard


@dataclass(frozen=True)
class Patience:
    """How many seconds of speech must follow a word before it is committed."""

    sure: float
    unsure: float
    disputed: float
    """Added while two readings in a row do not agree on it."""
    longest: float

    def wait(self, confidence: float, agreed: bool) -> float:
        doubt = min(1, (1 - confidence) / _UNSURE_DOUBT) ** 0.5
        wait = self.sure + (self.unsure - self.sure) * doubt + self.disputed * (not agreed)
        return min(wait, self.longest)


_UNSURE_DOUBT = 0.25
EAGER = Patience(sure=0.24, unsure=1.2, disputed=0.2, longest=1.6)


class Reconciler:
    """LocalAgreement, weighted by confidence.

    A reading ends in an invented full stop, often after half a word. So a word is committed only
    once another follows or the speaker pauses, and a mark only with the word after it.
    """

    def __init__(self, committed: tuple[Word, ...] = ()) -> None:
        self._committed = list(committed)
        self._anchor = committed[-1] if committed else None
        """The latest reading of the last committed word, whose mark is still owed."""
        self._previous: list[Word] = []
        self.pending: list[Word] = []

    def recent(self) -> list[Word]:
        """The last committed words, with the mark that is owed."""
        if self._anchor and self._committed:
            return [*self._committed[:-1], replace(self._committed[-1], mark=self._anchor.mark)]
        return [self._anchor] if self._anchor else []

    @property
    def committed_to(self) -> float:
        return self._committed[-1].end if self._committed else 0

    def revise(self, reading: list[Word], start: float) -> None:
        """Take a new reading of the speech from `start` on."""
        self._committed = [word for word in self._committed if word.end > start]
        count = count_committed(self._committed, reading)
        if count:
            self._anchor = reading[count - 1]
            last = self._committed[-1]
            if letters(self._anchor.body) == letters(last.body) and self._anchor.end > last.start:
                self._committed = reading[:count]
        self._previous, self.pending = self.pending, reading[count:]

    def ripe(self, now: float, patience: Patience) -> int:
        """How many pending words have waited long enough."""
        before = self._anchor
        for index, word in enumerate(self.pending):
            confidence = min(word.confidence, before.mark_confidence if before else 1)
            agreed = any(
                other.body == word.body and abs(other.start - word.start) < 0.5
                for other in self._previous
            )
            last = index == len(self.pending) - 1
            if now - word.end < (patience.longest if last else patience.wait(confidence, agreed)):
                return index
            before = word
        return len(self.pending)

    def commit(self, count: int, *, paused: bool = False, final: bool = False) -> Heard:
        verbatim = tuple(word.body.strip() for word in self.pending if word.verbatim)
        words, self.pending = self.pending[:count], self.pending[count:]
        committed = self._spell(words)
        if words:
            self._committed += words
            self._anchor = words[-1]
        if final and self._anchor:
            committed += self._anchor.mark
            self._anchor = replace(self._anchor, mark="")
        return Heard(committed, self._spell(self.pending), paused, verbatim)

    def _spell(self, words: list[Word]) -> str:
        """Each word, after the mark of the one before."""
        marks = [self._anchor.mark if self._anchor else "", *(word.mark for word in words)]
        return "".join(mark + word.body for mark, word in zip(marks, words, strict=False))
