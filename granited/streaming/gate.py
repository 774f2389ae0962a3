"""Tells sound that may be speech from the room's steady noise.

The gate only saves work and finds pauses, so it leans towards speech: the model has the last word.
"""

import math
from collections import deque
from enum import IntEnum

import numpy as np
from numpy.fft import rfft

from granited.audio.samples import SAMPLE_RATE, Samples

BLOCK = SAMPLE_RATE // 50
"""The gate hears 20 ms at a time."""

_WINDOW = np.hanning(BLOCK)
_BAND_EDGES = np.array([100, 400, 800, 1300, 2000, 3000, 4500, 7500]) * BLOCK // SAMPLE_RATE
_MEMORY_BLOCKS = 150
_SMOOTHING_BLOCKS = 4
SOUND_ABOVE_NOISE_DB = 4.5
SOUND_BELOW_PEAK_DB = 42
WORD_ABOVE_NOISE_DB = 8
WORD_BELOW_PEAK_DB = 25


class Hearing(IntEnum):
    QUIET = 0
    SOUND = 1
    """Above the noise, but perhaps only a breath or an echo."""
    WORD = 2


class Gate:
    """Every threshold is relative, so the microphone's gain does not matter."""

    def __init__(self) -> None:
        self._recent: deque[np.ndarray] = deque(maxlen=_SMOOTHING_BLOCKS)
        self._smoothed = np.full((_MEMORY_BLOCKS, len(_BAND_EDGES) - 1), np.nan)
        self._count = 0

    def hear(self, block: Samples) -> Hearing:
        spectrum = np.abs(rfft(block * _WINDOW)[: _BAND_EDGES[-1]]) ** 2
        bands = np.add.reduceat(spectrum, _BAND_EDGES[:-1])
        if not bands.any():
            # Digital silence says nothing about the room.
            return Hearing.QUIET
        self._recent.append(bands)
        smoothed = np.mean(self._recent, axis=0)
        self._smoothed[self._count % _MEMORY_BLOCKS] = smoothed
        self._count += 1
        memory = self._smoothed[: self._count]
        # Speech always has dips, in which the noise shows.
        noise = memory.min(axis=0) + 1e-20
        below_peak = _db(memory.sum(axis=1).max() / bands.sum())
        if (
            _db((smoothed / noise).mean()) < SOUND_ABOVE_NOISE_DB
            or below_peak > SOUND_BELOW_PEAK_DB
        ):
            return Hearing.QUIET
        if _db((bands / noise).mean()) < WORD_ABOVE_NOISE_DB or below_peak > WORD_BELOW_PEAK_DB:
            return Hearing.SOUND
        return Hearing.WORD


def _db(ratio: float) -> float:
    return 10 * math.log10(ratio)
