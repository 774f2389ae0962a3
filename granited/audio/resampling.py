"""Sound of any rate and layout, turned into granited's own."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import av
import numpy as np

from granited.audio.samples import SAMPLE_RATE, Samples, mixed_down


class Resampler:
    """Follows one stream."""

    def __init__(self, block_size: int | None = None) -> None:
        self._resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=block_size)

    def feed(self, frame: av.AudioFrame | None) -> Iterator[Samples]:
        """None ends the stream."""
        for block in self._resampler.resample(frame):
            samples = mixed_down(block.to_ndarray().reshape(block.samples, -1))
            finite = np.isfinite(samples)
            yield samples if finite.all() else np.where(finite, samples, np.float32(0))


def mono_frame(samples: Samples, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = rate
    return frame


def resampled(frames: Iterable[av.AudioFrame], block_seconds: int) -> Iterator[Samples]:
    """The frames' sound, in blocks."""
    # Joined files and broadcasts change format part-way, which one resampler cannot follow.
    for _, run in groupby(frames, lambda f: (f.sample_rate, f.format.name, f.layout.name)):
        resampler = Resampler(block_size=block_seconds * SAMPLE_RATE)
        # A codec's frames are tiny, and the resampler's cost is mostly by the call.
        held = av.AudioFifo()
        for frame in run:
            frame.pts = None
            held.write(frame)
            if held.samples >= block_seconds * frame.sample_rate:
                yield from resampler.feed(held.read())
        if held.samples:
            yield from resampler.feed(held.read())
        yield from resampler.feed(None)
