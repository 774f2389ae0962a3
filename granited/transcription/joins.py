"""One run of words from the readings of overlapping windows."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace

from granited.model.words import Word, letters

# The model places words early near a window's end, and late near its start. So the second reading
# of a word is usually this much later than the first, give or take the spread.
_DRIFT_SECONDS = 0.2
_DRIFT_SPREAD = 0.6
_REACH_SECONDS = 2
_NEIGHBOURS = (-2, -1, 1, 2)


def joined(readings: Iterable[tuple[float, list[Word]]]) -> Iterator[Word]:
    """Each reading comes with its seam: the middle of its overlap with the one before."""
    held: list[Word] = []
    for seam, words in readings:
        done, held = _splice(held, words, seam) if seam else ([], words)
        yield from done
    yield from held


def _splice(left: list[Word], right: list[Word], seam: float) -> tuple[list[Word], list[Word]]:
    if meeting := _meeting(left, right, seam):
        i, j = meeting
        # Only the left reading knows whether the word begins a sentence, and only the right
        # whether it ends one.
        shared = replace(left[i], mark=right[j].mark, mark_confidence=right[j].mark_confidence)
        return left[:i], [shared, *(_after(shared, word) for word in right[j + 1 :])]

    before = [word for word in left if word.start < seam]
    after = [word for word in right if word.start >= seam]
    if before and after and before[-1].mark == "." and after[0].body.islower():
        before[-1] = replace(before[-1], mark="")
    return before, after


def _meeting(left: list[Word], right: list[Word], seam: float) -> tuple[int, int] | None:
    """The place in each reading of one spoken word, best the first after the seam.

    Neighbours tell one "the" from the next. Time tells one "five" from the next.
    """
    ours, theirs = ([letters(word.body) for word in words] for words in (left, right))

    def surprise(i: int, j: int) -> float:
        return abs(right[j].start - left[i].start - _DRIFT_SECONDS)

    def fit(pair: tuple[int, int]) -> float:
        i, j = pair
        agreement = sum(
            1 if ours[i + step] == theirs[j + step] else -1
            for step in _NEIGHBOURS
            if 0 <= i + step < len(ours) and 0 <= j + step < len(theirs)
        )
        distance = abs(right[j].start - seam - 2 * _DRIFT_SECONDS)
        return min(agreement, 2) - 2 * surprise(i, j) - distance / 2

    pairs = [
        (i, j)
        for i in _near(left, seam)
        for j in _near(right, seam)
        if ours[i] == theirs[j] and surprise(i, j) < _DRIFT_SPREAD
    ]
    return max(pairs, key=fit, default=None)


def _near(words: list[Word], seam: float) -> range:
    first, end = (
        bisect(words, seam + side * _REACH_SECONDS, key=lambda word: word.start) for side in (-1, 1)
    )
    return range(first, end)


def _after(earlier: Word, word: Word) -> Word:
    if word.start >= earlier.end:
        return word
    return replace(word, start=earlier.end, end=max(word.end, earlier.end))
