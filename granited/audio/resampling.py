"""Sound of any rate and layout, turned into granited's own."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import av
import numpy as np

from granited.audio.samples import SAMPLE_RATE, Samples


class Resampler:
    """Follows one stream. Channels are averaged, so that an unknown layout needs no mixing rule."""

    def __init__(self, block_size: int | None = None) -> None:
        self._resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=block_size)

    def feed(self, frame: av.AudioFrame | None) -> Iterator[Samples]:
        """None ends the stream."""
        for block in self._resampler.resample(frame):
            channels = block.to_ndarray().reshape(block.samples, -1)
            yield np.nan_to_num(channels.mean(axis=1, dtype=np.float32), posinf=0, neginf=0)


def mono_frame(samples: Samples, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = rate
    return frame


def resampled(frames: Iterable[av.AudioFrame]) -> Iterator[Samples]:
    """The frames' sound, a second at a time."""
    # Joined files and broadcasts change format part-way, which one resampler cannot follow.
    for _, run in groupby(frames, lambda f: (f.sample_rate, f.format.name, f.layout.name)):
        resampler = Resampler(block_size=SAMPLE_RATE)
        for frame in chain(run, [None]):
            yield from resampler.feed(frame)
