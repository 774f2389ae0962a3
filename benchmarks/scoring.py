"""Error rates, with paired bootstrap intervals."""

import re

import numpy as np
from rapidfuzz.distance import Levenshtein
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from granited.model.words import letters

_english, _basic = EnglishTextNormalizer(), BasicTextNormalizer()


def units(text, language="en"):
    """Normalised words, or characters for Japanese."""
    if language == "ja":
        return list(letters(text))
    return (_english if language == "en" else _basic)(text).split()


def as_written(text):
    """Words with their capitals, and each mark on its own."""
    return re.findall(r"[\w']+|[^\w\s]", text)


def count_errors(truths, guesses):
    """A row for each pair of sequences: the edits between them, and the length of the true one."""
    pairs = zip(truths, guesses, strict=True)
    return np.array([(Levenshtein.distance(truth, guess), len(truth)) for truth, guess in pairs])


def word_errors(clips, texts):
    guesses = [units(text, clip.language) for clip, text in zip(clips, texts, strict=True)]
    return count_errors([units(clip.text, clip.language) for clip in clips], guesses)


def differences(wholes, texts):
    return count_errors(map(as_written, wholes), map(as_written, texts))


def percent(counts):
    return 100 * counts[:, 0].sum() / counts[:, 1].sum()


def interval(counts):
    """The 95% interval of `percent`, from resampling the rows."""
    draws = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
    return np.percentile([percent(counts[draw]) for draw in draws], [2.5, 97.5])


def excess(counts, baseline):
    """Points above the baseline."""
    paired = np.column_stack([counts[:, 0] - baseline[:, 0], counts[:, 1]])
    low, high = interval(paired)
    return f"{percent(paired):+.2f} ({low:+.2f} to {high:+.2f})"
