"""How much speech must follow a word before the eager mode commits it."""

import math

from granited.model.words import Word

LONGEST_WAIT = 1.6
# The model's confidence is well calibrated: a word with less doubt than this rarely changes.
NEGLIGIBLE_DOUBT = 0.02
SECONDS_FOR_TENFOLD_DOUBT = 0.6
DISPUTED_WEIGHT = 10
# The last word of a reading is often half of one.
UNFOLLOWED_WEIGHT = 10
UNFOLLOWED_WAIT = 0.1


def seconds_to_wait(word: Word, before: Word | None, *, agreed: bool, followed: bool) -> float:
    """`agreed` says that the previous reading had the word too. It brings the mark `before` it."""
    doubt = 1 - word.confidence + (1 - before.mark_confidence if before else 0)
    if not agreed:
        doubt *= DISPUTED_WEIGHT
    if not followed:
        doubt *= UNFOLLOWED_WEIGHT
    wait = SECONDS_FOR_TENFOLD_DOUBT * math.log10(max(1, doubt / NEGLIGIBLE_DOUBT))
    return min(wait if followed else max(wait, UNFOLLOWED_WAIT), LONGEST_WAIT)
