"""Sound of any rate and layout, turned into granited's own."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import av
import numpy as np

from granited.audio.samples import SAMPLE_RATE, Samples


def resampled(frames: Iterable[av.AudioFrame]) -> Iterator[Samples]:
    # Joined files and broadcasts change format part-way, which one resampler cannot follow.
    for _, run in groupby(frames, lambda f: (f.sample_rate, f.format.name, f.layout.name)):
        resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE)
        for frame in chain(run, [None]):
            for block in resampler.resample(frame):
                channels = block.to_ndarray().reshape(block.samples, -1)
                yield np.nan_to_num(channels.mean(axis=1, dtype=np.float32), posinf=0, neginf=0)
