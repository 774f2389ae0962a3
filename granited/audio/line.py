"""The connection to the sound system, and the one stream that is open on it. Every call blocks."""

import os
from collections.abc import Callable
from pathlib import Path

from granited.audio.alsa import Alsa
from granited.audio.sources import Source, choose
from granited.audio.system import SoundSystem, Stream
from granited.audio.tap import PRE_ROLL_SECONDS, STALL_SECONDS, Tap
from granited.errors import MicrophoneError


def _server_socket_exists() -> bool:
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return bool(runtime) and any(
        Path(str(runtime), socket).exists() for socket in ("pipewire-0", "pulse/native")
    )


class Line:
    """`on_change` is called, on any thread, when the sources or the stream may have changed."""

    def __init__(self, on_change: Callable[[], object] = lambda: None) -> None:
        self._on_change = on_change
        self._system: SoundSystem | None = None
        self._had_server = False
        self.stream: Stream | None = None

    def sources(self, wanted: str = "") -> list[Source]:
        if self._system:
            try:
                return self._system.sources()
            except MicrophoneError:
                self.close()
        self._system = self._connect(wanted)
        return self._system.sources()

    def find(self, wanted: str) -> Source:
        # PortAudio's list goes stale, and making it anew would end an open stream.
        if isinstance(self._system, Alsa) and not (self.stream and self.stream.tap.alive):
            self.close()
        return choose(self.sources(wanted), wanted)

    def open(self, source: Source, listening: bool) -> Tap:
        """Open a source that `find` gave, unless it is open and well."""
        assert self._system
        # Opening anew is quicker than finding out, with the user speaking, that a stream is dead.
        patience = PRE_ROLL_SECONDS if listening else STALL_SECONDS
        if self.stream and not (
            self.stream.source.name == source.name and self.stream.tap.wrote_within(patience)
        ):
            self.release()
        if not self.stream:
            self.stream = self._system.open(source, self._on_change)
        self.stream.set_listening(listening)
        return self.stream.tap

    def release(self) -> None:
        if self.stream:
            stream, self.stream = self.stream, None
            stream.tap.end()
            stream.close()

    def close(self) -> None:
        self.release()
        if self._system:
            system, self._system = self._system, None
            system.close()

    def _connect(self, wanted: str) -> SoundSystem:
        from granited.audio.pulse import PulseServer

        try:
            server = PulseServer(self._on_change)
        except MicrophoneError:
            # Going round a server would take the card from it while it restarts, or reach it
            # through ALSA's default device, which can fall back to a monitor.
            if self._had_server or (_server_socket_exists() and not wanted):
                raise
            return Alsa()
        self._had_server = True
        return server
