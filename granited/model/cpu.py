"""Runs the graph on the CPU."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import onnxruntime

from granited.audio.samples import Samples
from granited.model.architecture import Architecture, read_architecture
from granited.model.cache import GRAPH
from granited.model.encoder import Frames, Pace, PassInterruptedError
from granited.model.inputs import padded_frames, row_count, whole_feeds
from granited.model.past import Past

# A live step is too small to gain from more, and the desktop needs the rest.
_MOST_THREADS = 4


class CpuEncoder:
    pace = Pace(interval=7, window=14)

    def __init__(self, folder: Path, threads: int = 0) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or min(len(os.sched_getaffinity(0)), _MOST_THREADS)
        options.log_severity_level = 4
        # Patterns are kept for each shape, and a dictation has hundreds.
        options.enable_mem_pattern = False
        # Threads spin between the nodes of a pass, but not between passes.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._sizes = read_architecture(folder)
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, ["CPUExecutionProvider"]
        )

    def read_clips(self, clips: Iterable[Samples]) -> Iterator[Frames]:
        for clip in clips:
            if count := row_count(len(clip), 1):
                feeds = whole_feeds(self._sizes, [clip], padded_frames(len(clip)))
                tokens, scores = self._session.run(["tokens", "scores"], feeds)
                yield Frames(tokens[0], scores[0])[:count]
            else:
                yield Frames.blank(0)

    def reader(self) -> CpuReader:
        return CpuReader(self._session, self._sizes)


class CpuReader:
    def __init__(self, session: onnxruntime.InferenceSession, sizes: Architecture) -> None:
        self._session = session
        self._names = [output.name for output in session.get_outputs()]
        self._past = Past(sizes)
        self._run = onnxruntime.RunOptions()
        self._is_new = True

    def read(self, samples: Samples, first_frame: int, lead: Samples | None) -> Frames:
        self._run = run = onnxruntime.RunOptions()
        run.log_severity_level = 4
        if self._is_new:
            self._is_new = False
            # A whole-clip pass, such as the warm-up, leaves far more memory than a step needs.
            run.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        feeds = self._past.feeds(samples, first_frame, lead)
        try:
            outputs = dict(
                zip(self._names, self._session.run(self._names, feeds, run), strict=True)
            )
        except Exception:
            if run.terminate:
                raise PassInterruptedError from None
            raise
        self._past.remember(outputs, first_frame)
        frames = Frames(outputs["tokens"][0], outputs["scores"][0].astype(np.float32))
        return frames[: row_count(len(samples), 1)]

    def interrupt(self) -> None:
        self._run.terminate = True
