"""Words grouped into cues that can be read in the time they are shown."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from granited.model.words import Word, join

LINE_COLUMNS = 42
LONGEST_SECONDS = 7
SHORTEST_SECONDS = 1
COLUMNS_A_SECOND = 17
PAUSE_SECONDS = 1
# A word's time is that of its tokens, which come a little after its sound begins and end early.
_HOLD_SECONDS = 0.3
_SENTENCE_ENDS = frozenset(".!?…。！？")


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    lines: list[str]


def cues(words: Iterable[Word]) -> Iterator[Cue]:
    """At most two lines each. A cue stays while it is read, unless the next one is due."""
    for group, following in pairwise(chain(_groups(words), [[]])):
        start = group[0].start
        reading = max(SHORTEST_SECONDS, _columns(group) / COLUMNS_A_SECOND)
        end = max(group[-1].end + _HOLD_SECONDS, start + reading)
        yield Cue(start, min(end, following[0].start) if following else end, _lines(group))


def _groups(words: Iterable[Word]) -> Iterator[list[Word]]:
    group: list[Word] = []
    for word in words:
        if group and _stands_alone(group, word):
            yield group
            group = []
        group.append(word)
        while len(group) > 1 and not _fits(group):
            cut = max(range(1, len(group)), key=lambda at: _break_worth(group, at))
            yield group[:cut]
            group = group[cut:]
    if group:
        yield group


def _stands_alone(group: list[Word], following: Word) -> bool:
    last = group[-1]
    # "Mr." and initials end in a full stop too.
    abbreviated = last.mark == "." and last.body.istitle() and len(last.body.strip()) <= 3
    sentence = not _SENTENCE_ENDS.isdisjoint(last.mark) and not abbreviated
    long_enough = following.start - group[0].start >= SHORTEST_SECONDS
    return (sentence and long_enough) or following.start - last.end >= PAUSE_SECONDS


def _fits(group: list[Word]) -> bool:
    brief = group[-1].end + _HOLD_SECONDS - group[0].start <= LONGEST_SECONDS
    return brief and all(_width(line) <= LINE_COLUMNS for line in _lines(group))


def _break_worth(group: list[Word], at: int) -> float:
    """Best after a comma or in a pause, and far enough along to leave neither cue a stub."""
    pause = group[at].start - group[at - 1].end
    return bool(group[at - 1].mark) + pause - 3 * abs(at / len(group) - 0.65)


def _lines(group: list[Word]) -> list[str]:
    if len(group) == 1 or _columns(group) <= LINE_COLUMNS:
        return [join(group)]

    def cost(at: int) -> tuple[bool, int]:
        widest = max(_columns(group[:at]), _columns(group[at:]))
        return widest > LINE_COLUMNS, widest - 8 * bool(group[at - 1].mark)

    cut = min(range(1, len(group)), key=cost)
    return [join(group[:cut]), join(group[cut:])]


def _columns(group: list[Word]) -> int:
    return _width(join(group))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
