"""Runs the float16 graph on a GPU: live steps as recorded graphs, and files in batches."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from granited.audio.samples import Samples
from granited.model.architecture import FRAME, READINGS, TOP_TOKENS, Architecture
from granited.model.encoder import MAX_WINDOW, Frames, Pace
from granited.model.inputs import (
    Feeds,
    hops,
    length_feeds,
    padded_frames,
    position_feeds,
    row_count,
)

_BUCKETS = (32, 64, MAX_WINDOW)
# One batch is on the device while the next is prepared and the last is decoded.
_BATCHES_AHEAD = 2
_SILENCE = np.zeros(FRAME, np.float32)


@dataclass(frozen=True)
class Session:
    runtime: onnxruntime.InferenceSession
    memory: str
    """The runtime's name for the device's memory."""
    batch_frames: int
    """The most frames in one pass over several clips."""


def session_options() -> onnxruntime.SessionOptions:
    onnxruntime.set_default_logger_severity(4)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # No work is left for the CPU's threads, which would spin.
    options.intra_op_num_threads = 1
    # A pattern would be kept for each shape of batch.
    options.enable_mem_pattern = False
    return options


def _run_options(recording: int) -> onnxruntime.RunOptions:
    options = onnxruntime.RunOptions()
    options.log_severity_level = 4
    options.add_run_config_entry("gpu_graph_id", str(recording))
    return options


def _audio_feeds(clips: list[Samples], frames: int) -> Feeds:
    return {"hops": hops(clips, frames)} | length_feeds(clips, frames)


def _frames(best: NDArray[np.float32], clip: Samples) -> Frames:
    best = best[: row_count(len(clip), 1)]
    return Frames(best[..., :TOP_TOKENS].astype(np.int64), best[..., TOP_TOKENS:])


class _Bucket:
    """Passes of one length. They use the same buffers, so the device can replay a recording."""

    def __init__(self, session: Session, sizes: Architecture, frames: int) -> None:
        self.frames = frames
        self._runtime, self._options = session.runtime, _run_options(frames)
        self._binding = session.runtime.io_binding()

        def allocate(like: NDArray[Any]) -> onnxruntime.OrtValue:
            create = session.runtime.create_ortvalue_from_shape_and_type
            return create(like.shape, like.dtype.type, session.memory)

        feeds = _audio_feeds([_SILENCE], frames) | position_feeds(sizes, frames)
        self._extent: tuple[int, bool] | None = None
        self._inputs = {name: allocate(values) for name, values in feeds.items()}
        for name, buffer in self._inputs.items():
            buffer.update_inplace(feeds[name])
            self._binding.bind_ortvalue_input(name, buffer)
        best = np.empty((1, frames, READINGS, 2 * TOP_TOKENS), np.float32)
        self._binding.bind_ortvalue_output("best", allocate(best))

    def read(self, samples: Samples, lead: Samples | None) -> Frames:
        self._inputs["hops"].update_inplace(hops([samples], self.frames, lead))
        # After a dictation's first seconds, every window is as long as the last.
        if (extent := (len(samples), lead is None)) != self._extent:
            for name, values in length_feeds([samples], self.frames, lead).items():
                self._inputs[name].update_inplace(values)
            self._extent = extent
        self._runtime.run_with_iobinding(self._binding, self._options)
        return _frames(self._binding.copy_outputs_to_cpu()[0][0], samples)


class GpuEncoder:
    """It is its own `Reader`: every window is read afresh, so there is nothing to remember."""

    pace = Pace(interval=1, window=125)

    def __init__(self, session: Session, sizes: Architecture) -> None:
        self._session, self._sizes = session, sizes
        self._positions = position_feeds(sizes, sizes.context_size)
        # Always the same thread: CUDA's provider keeps memory for each one that it has seen.
        self._batch_thread = ThreadPoolExecutor(1, "gpu")
        # Recordings and batches share their working memory.
        self._device = Lock()
        # All buffers come first. A later one could be given memory that a recording writes to.
        self._buckets = [_Bucket(session, sizes, frames) for frames in _BUCKETS]
        for bucket in reversed(self._buckets):
            # The runtime records on a later run, and a device's first replay is slow.
            for _ in range(3):
                bucket.read(_SILENCE, None)

    def reader(self) -> GpuEncoder:
        return self

    def read(self, samples: Samples, first_frame: int, lead: Samples | None) -> Frames:
        samples = samples[: MAX_WINDOW * FRAME]
        frames = padded_frames(len(samples))
        with self._device:
            return next(each for each in self._buckets if each.frames >= frames).read(samples, lead)

    def interrupt(self) -> None:
        """A recording cannot be stopped, and ends soon enough."""

    def read_clips(self, clips: Iterable[Samples]) -> Iterator[Frames]:
        running: deque[Future[list[Frames]]] = deque()
        for batch in self._batches(clips):
            if not running and len(batch) == 1 and len(batch[0]) <= MAX_WINDOW * FRAME:
                yield self.read(batch[0], 0, None)
                continue
            feeds = _audio_feeds(batch, self._length(batch)) | self._positions
            running.append(self._batch_thread.submit(self._read_batch, batch, feeds))
            while running and (running[0].done() or len(running) > _BATCHES_AHEAD):
                yield from running.popleft().result()
        for future in running:
            yield from future.result()

    def _length(self, batch: list[Samples]) -> int:
        """In frames, for whole attention blocks."""
        frames, block = max(1, padded_frames(max(map(len, batch)))), self._sizes.context_size
        return -(-frames // block) * block

    def _batches(self, clips: Iterable[Samples]) -> Iterator[list[Samples]]:
        batch: list[Samples] = []
        for clip in clips:
            larger = [*batch, clip]
            if batch and len(larger) * self._length(larger) > self._session.batch_frames:
                yield batch
                larger = [clip]
            batch = larger
        if batch:
            yield batch

    def _read_batch(self, batch: list[Samples], feeds: Feeds) -> list[Frames]:
        with self._device:
            [best] = self._session.runtime.run(None, feeds, _run_options(recording=-1))
        return list(map(_frames, best, batch, strict=False))
