"""Where an open stream leaves its sound: the pre-roll while idle, else the listener."""

import threading
import time
from collections import deque
from collections.abc import Callable

PRE_ROLL_SECONDS = 0.5
STALL_SECONDS = 4.0
SAMPLE_BYTES = 4

type Listener = Callable[[bytes | None], object]
"""Takes interleaved float32 frames, and None when the stream has ended."""


def _now() -> float:
    # Unlike the monotonic clock, this one runs on while the machine sleeps.
    return time.clock_gettime(time.CLOCK_BOOTTIME)


class Tap:
    """`write` and `end` are called on the audio thread."""

    def __init__(self, rate: int, channels: int, on_end: Callable[[], object]) -> None:
        self.rate = rate
        self.channels = channels
        self._on_end = on_end
        self._lock = threading.Lock()
        self._listener: Listener | None = None
        self._pre_roll: deque[bytes] = deque()
        self._excess = -int(PRE_ROLL_SECONDS * rate) * channels * SAMPLE_BYTES
        self._written_at = _now()
        self._ended = False

    @property
    def alive(self) -> bool:
        return self.wrote_within(STALL_SECONDS)

    def wrote_within(self, seconds: float) -> bool:
        return not self._ended and _now() - self._written_at < seconds

    def write(self, block: bytes) -> None:
        # After a sleep or a stall, what is held or still queued is from long ago.
        if not self.alive:
            self.end()
            return
        with self._lock:
            self._written_at = _now()
            if self._listener:
                self._listener(block)
                return
            self._pre_roll.append(block)
            self._excess += len(block)
            while self._excess >= len(self._pre_roll[0]):
                self._excess -= len(self._pre_roll.popleft())

    def end(self) -> None:
        with self._lock:
            if self._ended:
                return
            self._ended = True
            self._take_pre_roll()
            if self._listener:
                self._listener(None)
        self._on_end()

    def attach(self, listener: Listener) -> None:
        """The listener gets the pre-roll first. What it gets is never part of a later one."""
        with self._lock:
            self._listener = listener
            if self._ended:
                listener(None)
            elif self._pre_roll:
                listener(self._take_pre_roll())

    def detach(self) -> None:
        with self._lock:
            self._listener = None

    def _take_pre_roll(self) -> bytes:
        sound = b"".join(self._pre_roll)
        self._pre_roll.clear()
        self._excess -= len(sound)
        return sound
