"""A long recording cut into overlapping windows, each of which is read in one pass."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from granited.audio.samples import SAMPLE_RATE, Samples
from granited.model.architecture import FRAME

# In frames of 80 ms. The model attends in blocks of 128, and a window fills up to three.
_WINDOW = 3 * 128 * FRAME
_LAST_WINDOW = 448 * FRAME
"""A clip of up to 35 s is one pass, and a long file never ends in a scrap."""
_MARGIN = 16 * FRAME
"""Read on both sides of a seam, since the words at a window's edge are guesses."""
_SEARCH = 64 * FRAME
_PAUSE_FRAMES = 3


@dataclass(frozen=True)
class Window:
    samples: Samples
    start: float
    """In seconds from the start of the file."""
    seam: float
    """Where it takes over from the window before."""
    last: bool = False


def windows(blocks: Iterable[Samples]) -> Iterator[Window]:
    pieces: list[Samples] = [np.zeros(0, np.float32)]
    start = seam = end = 0
    for block in blocks:
        pieces.append(block)
        end += len(block)
        while end - start > _LAST_WINDOW:
            held = np.concatenate(pieces)
            earliest = _WINDOW - _MARGIN - _SEARCH
            cut = earliest + _quietest(held[earliest : earliest + _SEARCH])
            yield Window(held[: cut + _MARGIN], start / SAMPLE_RATE, seam / SAMPLE_RATE)
            pieces = [held[cut - _MARGIN :]]
            start, seam = start + cut - _MARGIN, start + cut
    yield Window(np.concatenate(pieces), start / SAMPLE_RATE, seam / SAMPLE_RATE, last=True)


def _quietest(samples: Samples) -> int:
    energy = np.square(samples).reshape(-1, FRAME).sum(axis=1)
    pauses = np.convolve(energy, np.ones(_PAUSE_FRAMES), "valid")
    return (int(pauses.argmin()) + _PAUSE_FRAMES // 2) * FRAME
