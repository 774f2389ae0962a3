"""How much speech must follow a word before the eager mode commits it."""

import math
import re

from granited.model.words import UNSPACED, Word

LONGEST_WAIT = 1.6
GARBLED_WAIT = 3.0
"""Two guesses in a row often mean that the model has not yet settled on the language."""
GUESS_CONFIDENCE = 0.5
UNSPACED_WAIT = 0.8
"""Whether Japanese is written in kana or kanji depends on what follows, however sure it seems."""
# The model's confidence is well calibrated: a word with less doubt than this rarely changes.
NEGLIGIBLE_DOUBT = 0.035
SECONDS_FOR_TENFOLD_DOUBT = 0.6
DISPUTED_WEIGHT = 10
# The last word of a reading is often half of one.
UNFOLLOWED_WEIGHT = 10
UNFOLLOWED_WAIT = 0.1


def seconds_to_wait(before: Word | None, word: Word, after: Word | None, *, agreed: bool) -> float:
    """`agreed` says that the previous reading had the word too. It brings the mark `before` it."""
    if after and max(word.confidence, after.confidence) < GUESS_CONFIDENCE:
        return GARBLED_WAIT
    doubt = 1 - word.confidence + (1 - before.mark_confidence if before else 0)
    if not agreed:
        doubt *= DISPUTED_WEIGHT
    if not after:
        doubt *= UNFOLLOWED_WEIGHT
    wait = SECONDS_FOR_TENFOLD_DOUBT * math.log10(max(1, doubt / NEGLIGIBLE_DOUBT))
    if re.search(f"[{UNSPACED}]", word.body):
        wait = max(wait, UNSPACED_WAIT)
    elif not after:
        wait = max(wait, UNFOLLOWED_WAIT)
    return min(wait, LONGEST_WAIT)
