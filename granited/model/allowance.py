"""How far, in nats, an entry's path may trail the best one and still replace the words under it."""

import functools
import math
import re

from rapidfuzz.distance import Indel, LCSseq, Levenshtein

VOCABULARY_LIMIT = 12.0
"""No dearer path is followed. An entry that the model never offered costs this much."""
PHRASE_LIMIT = 17.0
UNSURE = 0.8
GUESS = 0.3

# A logistic fit to the model's errors on speech other than the reported set, rounded.
_BASE = 4.0
_MOST_LETTERS = 10
_FOR_UNLIKENESS = 17.0
_FOR_TENFOLD_CERTAINTY = 3.2
_LEAST_DOUBT = 0.003
_FOR_A_NAME = 3.5
_FOR_AN_ENDING = 2.6

_FOR_AN_OMITTED_LETTER = 3.0
_FOR_A_LETTER_OF_A_PHRASE = 1.7
_FOR_A_MISHEARD_LETTER = 1.5
_DISTRUST = 3.5
_STAMMER = 0.5
"""A word this unsure that starts like the phrase is mostly a broken try at it: "com", "hyph"."""
_ALIKE = 0.5
_LETTERS_OF_ANOTHER_WORD = 3
"""So many more than the phrase has would be lost with it, as the "ball" of "no spaceball"."""
_SAME_SPELLING = 0.8

_SAME_SOUND = str.maketrans("cqzwyeiou", "kksvaaaaa", "'")
_SILENT_E = re.compile(r"(?<=[rnlw][^aeiouy])e$")
_DOUBLED = re.compile(r"(.)\1+")


@functools.lru_cache(maxsize=1024)
def outline(sound: str) -> str:
    """What spellings that sound alike tend to share."""
    spoken = _SILENT_E.sub("", sound).replace("ph", "f")
    return _DOUBLED.sub(r"\1", spoken.translate(_SAME_SOUND))


def likeness(heard: str, sound: str) -> float:
    """Half by letters, and half by outlines."""
    similarity = Indel.normalized_similarity
    return (similarity(heard, sound) + similarity(outline(heard), outline(sound))) / 2


def for_entry(sound: str, heard: str, confidence: float, is_name: bool) -> float:
    if sound in heard and len(heard) - len(sound) > 1:
        return -math.inf  # It would swallow the "up" of "upguards".
    doubt = 1 if is_name and _are_homophones(sound, heard) else max(1 - confidence, _LEAST_DOUBT)
    one, other = sorted(map(outline, (heard, sound)))
    differs_in_ending = one != other and other.startswith(one)
    return (
        _BASE
        + min(len(sound), _MOST_LETTERS)
        - _FOR_UNLIKENESS * (1 - likeness(heard, sound))
        + _FOR_TENFOLD_CERTAINTY * math.log10(doubt)
        + _FOR_A_NAME * is_name
        - _FOR_AN_ENDING * differs_in_ending
    )


def for_phrase(sound: str, heard: str, confidence: float, was_heard: bool, is_name: bool) -> float:
    """A false command does more harm than a false name, so no sure word gives way to one.

    `was_heard` says that the last reading of the same speech had the phrase here.
    """
    omitted = len(sound) - len(heard)
    if -omitted >= _LETTERS_OF_ANOTHER_WORD:
        return 0
    is_misheard = confidence < UNSURE and (len(heard) < 2 or likeness(heard, sound) >= _ALIKE)
    distrust = 0 if was_heard else _DISTRUST
    if confidence < _STAMMER and not is_name and heard[:1] == sound[0]:
        distrust -= _DISTRUST
    for_a_mishearing = _FOR_A_MISHEARD_LETTER * len(sound) - distrust if is_misheard else 0
    # One letter is no omission: "coma" is a word of its own.
    if omitted == 1 or LCSseq.similarity(sound, heard) < len(heard):
        return for_a_mishearing
    for_all_of_it = _FOR_A_LETTER_OF_A_PHRASE * len(sound)
    for_the_omitted = _FOR_AN_OMITTED_LETTER * omitted if omitted else for_all_of_it
    return max(for_a_mishearing, min(for_the_omitted, for_all_of_it))


def _are_homophones(one: str, other: str) -> bool:
    """However sure it is, the model cannot tell Katherine from Katharine. Mario is not Maria."""
    return (
        outline(one) == outline(other)
        and (one[-1] == other[-1] or not {one[-1], other[-1]} & set("ao"))
        and Levenshtein.normalized_similarity(one, other) >= _SAME_SPELLING
    )
