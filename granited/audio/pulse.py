"""PipeWire and PulseAudio, which both speak PulseAudio's protocol.

PortAudio cannot name their sources, nor stop them moving a stream onto an output's monitor when
its microphone is unplugged. libpulse can do both.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from granited.audio.libpulse import NULL, UNSET, ffi, load, text
from granited.audio.samples import SAMPLE_RATE
from granited.audio.sources import Source
from granited.audio.tap import SAMPLE_BYTES, STALL_SECONDS, Tap
from granited.errors import MicrophoneError

LISTENING_BLOCK_MS = 20
IDLE_BLOCK_MS = 80
NOT_ANSWERING = "the sound server (PipeWire or PulseAudio) is not answering"


class PulseServer:
    """`on_change` is called on libpulse's thread when sources change, or the server goes."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        try:
            self.lib = lib = load()
        except OSError:
            raise MicrophoneError("libpulse is not installed (Debian: libpulse0)") from None
        self._on_change = on_change
        self._answered = threading.Event()
        self._ready = False
        self._found: list[Source] = []
        self._default = ""
        # C holds only the addresses of callbacks, so they must be kept alive here.
        self._state_cb = ffi.callback("notify_cb", self._on_state)
        self._event_cb = ffi.callback("event_cb", self._on_event)
        self._server_cb = ffi.callback("server_cb", self._on_server)
        self._source_cb = ffi.callback("source_cb", self._on_source)

        self._loop = lib.pa_threaded_mainloop_new()
        self.context = lib.pa_context_new(lib.pa_threaded_mainloop_get_api(self._loop), b"granited")
        lib.pa_context_set_state_callback(self.context, self._state_cb, NULL)
        lib.pa_context_set_subscribe_callback(self.context, self._event_cb, NULL)
        lib.pa_threaded_mainloop_start(self._loop)
        try:
            with self._request():
                lib.pa_context_connect(self.context, NULL, lib.PA_CONTEXT_NOAUTOSPAWN, NULL)
        except MicrophoneError:
            self.close()
            raise
        with self.locked():
            mask = lib.PA_SUBSCRIPTION_MASK_SOURCE | lib.PA_SUBSCRIPTION_MASK_SERVER
            self.send(lib.pa_context_subscribe(self.context, mask, NULL, NULL))

    def sources(self) -> list[Source]:
        with self._request():
            self._found = []
            self.send(self.lib.pa_context_get_server_info(self.context, self._server_cb, NULL))
            self.send(self.lib.pa_context_get_source_info_list(self.context, self._source_cb, NULL))
        return self._found

    def open(self, source: Source, on_end: Callable[[], object]) -> PulseStream:
        return PulseStream(self, source, Tap(SAMPLE_RATE, 1, on_end))

    def close(self) -> None:
        with self.locked():
            self._ready = False
            self.lib.pa_context_disconnect(self.context)
            self.lib.pa_context_unref(self.context)
        self.lib.pa_threaded_mainloop_free(self._loop)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        self.lib.pa_threaded_mainloop_lock(self._loop)
        try:
            yield
        finally:
            self.lib.pa_threaded_mainloop_unlock(self._loop)

    def send(self, operation: Any) -> None:
        """Let go of a request, which carries on. There is none once the connection is lost."""
        if operation:
            self.lib.pa_operation_unref(operation)
        else:
            self._answered.set()

    @contextlib.contextmanager
    def _request(self) -> Iterator[None]:
        with self.locked():
            self._answered.clear()
            yield
        if not (self._answered.wait(STALL_SECONDS) and self._ready):
            raise MicrophoneError(NOT_ANSWERING)

    def _on_state(self, context: Any, _: Any) -> None:
        state = self.lib.pa_context_get_state(context)
        if state >= self.lib.PA_CONTEXT_READY:
            lost, self._ready = self._ready, state == self.lib.PA_CONTEXT_READY
            self._answered.set()
            if lost:
                self._on_change()

    def _on_event(self, *_: Any) -> None:
        self._on_change()

    def _on_server(self, _context: Any, info: Any, _: Any) -> None:
        self._default = text(info.default_source_name) if info else ""

    def _on_source(self, _context: Any, info: Any, last: int, _: Any) -> None:
        if last:
            self._answered.set()
            return
        name = text(info.name)
        bus = text(self.lib.pa_proplist_gets(info.proplist, b"device.bus"))
        source = Source(
            name,
            text(info.description),
            default=name == self._default,
            monitor=info.monitor_of_sink != UNSET,
            bluetooth=bus == "bluetooth" or name.startswith("bluez_"),
        )
        self._found.append(source)


class PulseStream:
    """The server converts to 16 kHz mono. The stream ends with its source, and never moves."""

    def __init__(self, server: PulseServer, source: Source, tap: Tap) -> None:
        self.source = source
        self.tap = tap
        self._server = server
        self._lib = lib = server.lib
        self._block_ms = LISTENING_BLOCK_MS
        self._settled = threading.Event()
        self._data, self._size = ffi.new("void **"), ffi.new("size_t *")
        self._state_cb = ffi.callback("notify_cb", self._on_state)
        self._read_cb = ffi.callback("read_cb", self._on_readable)

        spec = ffi.new("pa_sample_spec *", (lib.PA_SAMPLE_FLOAT32LE, tap.rate, tap.channels))
        flags = lib.PA_STREAM_DONT_MOVE | lib.PA_STREAM_ADJUST_LATENCY
        with server.locked():
            self._stream = lib.pa_stream_new(server.context, b"Dictation", spec, NULL)
            lib.pa_stream_set_state_callback(self._stream, self._state_cb, NULL)
            lib.pa_stream_set_read_callback(self._stream, self._read_cb, NULL)
            name = source.name.encode()
            refused = lib.pa_stream_connect_record(self._stream, name, self._blocks(), flags)
        if refused or not (self._settled.wait(STALL_SECONDS) and tap.alive):
            self.close()
            raise MicrophoneError(f"the microphone {source.name} does not open")

    def set_listening(self, listening: bool) -> None:
        block_ms = LISTENING_BLOCK_MS if listening else IDLE_BLOCK_MS
        if block_ms != self._block_ms:
            self._block_ms = block_ms
            with self._server.locked():
                resize = self._lib.pa_stream_set_buffer_attr
                self._server.send(resize(self._stream, self._blocks(), NULL, NULL))

    def close(self) -> None:
        with self._server.locked():
            self._lib.pa_stream_set_state_callback(self._stream, NULL, NULL)
            self._lib.pa_stream_set_read_callback(self._stream, NULL, NULL)
            self._lib.pa_stream_disconnect(self._stream)
            self._lib.pa_stream_unref(self._stream)

    def _blocks(self) -> Any:
        size = SAMPLE_RATE * self._block_ms // 1000 * SAMPLE_BYTES
        return ffi.new("pa_buffer_attr *", (UNSET, UNSET, UNSET, UNSET, size))

    def _on_state(self, stream: Any, _: Any) -> None:
        state = self._lib.pa_stream_get_state(stream)
        if state > self._lib.PA_STREAM_READY:
            self.tap.end()
        if state >= self._lib.PA_STREAM_READY:
            self._settled.set()

    def _on_readable(self, stream: Any, _size: int, _: Any) -> None:
        while self._lib.pa_stream_peek(stream, self._data, self._size) == 0 and self._size[0]:
            if self._data[0]:
                self.tap.write(ffi.buffer(self._data[0], self._size[0])[:])
            self._lib.pa_stream_drop(stream)
