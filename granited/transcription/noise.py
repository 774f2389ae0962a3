"""Coughs and sneezes, which can come out as a "Hey." or a lone "!"."""

from itertools import pairwise

from granited.audio.samples import SAMPLE_RATE, Samples
from granited.model.model import Model
from granited.model.words import Word, join, letters
from granited.streaming.engine import NOISE_WORDS

_ALONE_SECONDS = 3


def without_noise(model: Model, words: list[Word], clip: Samples) -> list[Word]:
    """A word or two with no speech near them are heard again, on their own."""

    def is_noise(run: list[Word]) -> bool:
        if len(run) > NOISE_WORDS or not run:
            return False
        start = max(0, int((run[0].start - _ALONE_SECONDS) * SAMPLE_RATE))
        end = int((run[-1].end + _ALONE_SECONDS) * SAMPLE_RATE)
        return not letters(join(run)) or model.doubts_speech(clip[start:end])

    gaps = [i for i in range(1, len(words)) if words[i].start - words[i - 1].end > _ALONE_SECONDS]
    runs = (words[first:end] for first, end in pairwise([0, *gaps, len(words)]))
    return [word for run in runs if not is_noise(run) for word in run]
