"""The one audio format inside granited: mono float32 in [-1, 1], at 16 kHz."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
type Samples = NDArray[np.float32]
SILENCE_DB = -100.0


def mixed_down(frames: NDArray[Any]) -> Samples:
    """The average of each row's channels, which needs no rule for their layout."""
    first, *others = frames.T
    return np.asarray(sum(others, first) / frames.shape[1], np.float32)


def decibels(samples: Samples) -> float:
    """The RMS level, where 0 is full scale."""
    power = float(np.dot(samples, samples)) / max(len(samples), 1)
    return 10 * math.log10(max(power, 10 ** (SILENCE_DB / 10)))
