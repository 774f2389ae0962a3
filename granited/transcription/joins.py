"""One run of words from the readings of overlapping windows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from granited.model.words import Word, letters

# How far two readings of one word can lie apart.
_DRIFT_SECONDS = 0.5
# In "five five five", pairing the right two words matters more than joining near the seam.
_DRIFT_WEIGHT = 8


def joined(readings: Iterable[tuple[float, list[Word]]]) -> Iterator[Word]:
    """Each reading comes with its seam: the middle of its overlap with the one before."""
    held: list[Word] = []
    for seam, words in readings:
        done, held = _splice(held, words, seam) if seam else ([], words)
        yield from done
    yield from held


def _splice(left: list[Word], right: list[Word], seam: float) -> tuple[list[Word], list[Word]]:
    """Times drift near a window's edge, so the readings meet at a word that both have."""
    pairs = [
        (_DRIFT_WEIGHT * drift + abs(ours.start - seam), i, j)
        for i, ours in enumerate(left)
        for j, theirs in enumerate(right)
        if (drift := abs(ours.start - theirs.start)) < _DRIFT_SECONDS
        and letters(ours.body) == letters(theirs.body)
    ]
    if pairs:
        _, i, j = min(pairs)
        # Only the left reading knows whether the word begins a sentence, and only the right
        # whether it ends one.
        shared = replace(left[i], mark=right[j].mark, mark_confidence=right[j].mark_confidence)
        return left[:i], [shared, *(_after(shared, word) for word in right[j + 1 :])]

    before = [word for word in left if word.start < seam]
    after = [word for word in right if word.start >= seam]
    if before and after and before[-1].mark == "." and after[0].body.islower():
        before[-1] = replace(before[-1], mark="")
    return before, after


def _after(earlier: Word, word: Word) -> Word:
    return replace(word, start=max(word.start, earlier.end), end=max(word.end, earlier.end))
