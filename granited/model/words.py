"""A recognised word."""

from dataclasses import dataclass, replace

UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff々"
"""Kana and kanji, as a character class."""


@dataclass(frozen=True, slots=True)
class Word:
    """A word or, in a script with no spaces, one character."""

    body: str
    """With the space before it, if it takes one."""
    mark: str
    """The punctuation after it."""
    start: float
    end: float
    confidence: float = 1
    mark_confidence: float = 1
    """In the mark or, where there is none, in there being none."""
    verbatim: bool = False
    """Spelt as the user's vocabulary has it."""

    @property
    def text(self) -> str:
        return self.body + self.mark

    def cut(self, index: int, time: float, space: str = "") -> tuple[Word, Word]:
        """Its body in two parts, which meet at about this time."""
        time = min(max(time, self.start), self.end)
        head = replace(self, body=self.body[:index], mark="", end=time)
        return head, replace(self, body=space + self.body[index:], start=time)


def letters(text: str) -> str:
    """What two readings of the same speech should share: no capitals, marks or spaces."""
    return "".join(filter(str.isalnum, text.lower()))


def join(words: list[Word]) -> str:
    return "".join(word.text for word in words).strip()
