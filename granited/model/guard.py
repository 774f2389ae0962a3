"""Checks every pass, and can move the work to another encoder when one fails."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from granited.audio.samples import Samples
from granited.errors import ModelError
from granited.model.encoder import Encoder, Frames, Pace, PassInterruptedError


def _checked(frames: Frames) -> Frames:
    if np.isnan(frames.all_scores).any() or not np.isfinite(frames.scores[:, 0]).all():
        raise ModelError("its output is not a number (NaN)")
    return frames


def _give_up(error: Exception) -> Encoder:
    raise error


class Guard:
    """`successor` hears of a failure, and returns the encoder to go on with or raises."""

    def __init__(
        self, encoder: Encoder, successor: Callable[[Exception], Encoder] = _give_up
    ) -> None:
        self.encoder, self._successor = encoder, successor
        self.pace: Pace = encoder.pace

    def replace(self, error: Exception) -> None:
        self.encoder = self._successor(error)
        self.pace = self.encoder.pace

    def read_clips(self, clips: Iterable[Samples]) -> Iterator[Frames]:
        source = iter(clips)
        unanswered: deque[Samples] = deque()
        source_errors: list[Exception] = []

        def remaining() -> Iterator[Samples]:
            yield from list(unanswered)
            try:
                for clip in source:
                    unanswered.append(clip)
                    yield clip
            except Exception as error:
                # Not the encoder's fault, and it may finish the clips that it has.
                source_errors.append(error)

        while True:
            try:
                for frames in map(_checked, self.encoder.read_clips(remaining())):
                    unanswered.popleft()
                    yield frames
                break
            except Exception as error:
                self.replace(error)
        if source_errors:
            raise source_errors[0]

    def reader(self) -> GuardedReader:
        return GuardedReader(self)


class GuardedReader:
    def __init__(self, guard: Guard) -> None:
        self._guard, self._reader = guard, guard.encoder.reader()

    def read(self, samples: Samples, first_frame: int, lead: Samples | None) -> Frames:
        while True:
            try:
                return _checked(self._reader.read(samples, first_frame, lead))
            except PassInterruptedError:
                raise
            except Exception as error:
                # The new reader has no past, but a GPU's window is long enough to be one.
                self._guard.replace(error)
                self._reader = self._guard.encoder.reader()

    def interrupt(self) -> None:
        self._reader.interrupt()
