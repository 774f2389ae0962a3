"""Finds where the committed text ends in a new reading of the same speech."""

from rapidfuzz.distance import LCSseq

from granited.model.architecture import FRAME_SECONDS
from granited.model.words import Word, letters

# Near the end of a window, the model places a word up to this much earlier than it will later.
DRIFT_SECONDS = 0.64
_COST_OF_A_LETTER = 0.3
_COST_OF_A_SECOND = 2.0
_WORTH_OF_A_PENDING_LETTER = 0.4


def _letters_of(words: list[Word]) -> str:
    return letters("".join(word.body for word in words))


def count_committed(committed: list[Word], pending: list[Word], reading: list[Word]) -> int:
    """How many words of `reading` stand for `committed`. Both start at the same time.

    Letters decide, since words merge, split and change their spelling. Time breaks ties, which is
    what tells a real repeat from a word read twice. What was `pending` should stay so: if the first
    comma of "comma barley comma" is gone from the reading, the second does not stand for it.
    """
    if not committed:
        return 0
    last = committed[-1]
    typed = _letters_of(committed)
    expected = _letters_of(pending)
    fewest = sum(word.end <= last.start for word in reading)
    # A pause that the window's end had squeezed out adds to the drift.
    most = sum(word.start < last.end + 2 * DRIFT_SECONDS for word in reading)

    def fit(count: int) -> float:
        heard = _letters_of(reading[:count])
        drift = abs(reading[count - 1].end - last.end) if count else DRIFT_SECONDS
        rest = _letters_of(reading[count:])
        kept = _WORTH_OF_A_PENDING_LETTER * LCSseq.similarity(expected, rest)
        shared = LCSseq.similarity(typed, heard) + kept
        return shared - _COST_OF_A_LETTER * len(heard) - _COST_OF_A_SECOND * drift

    count = max(range(fewest, most + 1), key=fit)
    if count and letters(reading[count - 1].body).endswith(letters(last.body)):
        return count
    # The last committed word is gone, so whatever stands in its very place is a rereading of it.
    return max(count, sum(word.start < last.start + FRAME_SECONDS for word in reading))
