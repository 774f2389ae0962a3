"""The sound of one dictation. It is kept from the start, however long the engine takes to come."""

import asyncio
from collections.abc import Callable
from typing import Literal

from granited.audio.capture import Capture
from granited.audio.samples import SAMPLE_RATE, Samples, decibels
from granited.inference.recognizer import Recognition

LEVELS_PER_SECOND = 12


class Recording:
    def __init__(self) -> None:
        self._queue: asyncio.Queue[Samples | Literal["key up"] | None] = asyncio.Queue()
        self._capture: Capture | None = None
        self._finished = False

    async def record(self, capture: Capture) -> None:
        """Until shortly after `finish`, or until the microphone fails."""
        self._capture = capture
        if self._finished:
            capture.finish()
        try:
            async for samples in capture:
                self._queue.put_nowait(samples)
        finally:
            self._queue.put_nowait(None)

    def finish(self) -> None:
        self._finished = True
        # With no capture yet, the mark would come before the pre-roll and cut it off.
        if self._capture:
            self._capture.finish()
            self._queue.put_nowait("key up")

    def cut(self) -> None:
        """Free the microphone for the next dictation: the engine wants no more."""
        if self._capture:
            self._capture.finish(0)

    async def play_into(self, recognition: Recognition, on_level: Callable[[float], None]) -> None:
        unmetered, loudest = 0, float("-inf")
        while (item := await self._queue.get()) is not None:
            if isinstance(item, str):
                recognition.finish()
                continue
            recognition.feed(item)
            unmetered, loudest = unmetered + len(item), max(loudest, decibels(item))
            if unmetered >= SAMPLE_RATE / LEVELS_PER_SECOND and self._queue.empty():
                on_level(round(loudest, 1))
                unmetered, loudest = 0, float("-inf")
        recognition.close_audio()
