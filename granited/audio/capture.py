"""The sound of one dictation, as it reaches the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable

import numpy as np

from granited.audio.samples import SAMPLE_RATE, Samples, mixed_down
from granited.audio.tap import STALL_SECONDS, Tap
from granited.errors import MicrophoneError

# People let go of the key a little before their last word is over.
TAIL_SECONDS = 0.2
# A Bluetooth headset sends zeros for a second or two while it changes profile.
ZEROS_SECONDS = 3


class Capture:
    """Iterate over it for the pre-roll, then for live blocks."""

    def __init__(self, name: str, tap: Tap, warn: Callable[[str], object]) -> None:
        self.name = name
        self._tap = tap
        self._warn = warn
        self._loop = asyncio.get_running_loop()
        self._blocks: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._first: bytes | None = None
        self._finishing = False
        self._zeros_left: int | None = ZEROS_SECONDS * SAMPLE_RATE

    async def begin(self) -> None:
        """Return once there is sound to read."""
        self._tap.attach(lambda raw: self._loop.call_soon_threadsafe(self._blocks.put_nowait, raw))
        self._first = await self._next()

    def finish(self, tail_seconds: float = TAIL_SECONDS) -> None:
        """End the iteration, after the sound that is yet to come in this time."""
        self._finishing = True
        self._loop.call_later(tail_seconds, self._blocks.put_nowait, None)

    async def __aiter__(self) -> AsyncIterator[Samples]:
        convert = self._converter()
        raw, self._first = self._first, None
        while raw is not None:
            frames = np.frombuffer(raw, np.float32).reshape(-1, self._tap.channels)
            for samples in convert(mixed_down(frames)):
                self._watch_for_zeros(samples)
                yield samples
            raw = await self._next()

    async def _next(self) -> bytes | None:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                raw = await self._blocks.get()
        except TimeoutError:
            self._tap.end()
            raw = None
        if raw is None and not self._finishing:
            raise MicrophoneError(f"the microphone {self.name} was disconnected, or stopped")
        return raw

    def _converter(self) -> Callable[[Samples], Iterable[Samples]]:
        if self._tap.rate == SAMPLE_RATE:
            return lambda samples: [samples]
        # FFmpeg is large, and a sound server leaves it nothing to do.
        from granited.audio.resampling import Resampler, mono_frame

        resampler = Resampler()
        return lambda samples: resampler.feed(mono_frame(samples, self._tap.rate))

    def _watch_for_zeros(self, samples: Samples) -> None:
        """Zeros after sound are no fault: noise suppressors send them in every pause."""
        if self._zeros_left is None or samples.any():
            self._zeros_left = None
        elif self._zeros_left > 0:
            self._zeros_left -= len(samples)
        else:
            self._zeros_left = None
            self._warn(f"the microphone {self.name} sends only silence; is it muted?")
