"""What granited needs from PipeWire, PulseAudio or ALSA. Every call may block."""

from collections.abc import Callable
from typing import Protocol

from granited.audio.sources import Source
from granited.audio.tap import Tap


class Stream(Protocol):
    source: Source
    tap: Tap

    def set_listening(self, listening: bool) -> None:
        """Small blocks are worth their CPU time only while someone waits for them."""

    def close(self) -> None: ...


class SoundSystem(Protocol):
    def sources(self) -> list[Source]: ...

    def open(self, source: Source, on_end: Callable[[], object]) -> Stream: ...

    def close(self) -> None: ...
