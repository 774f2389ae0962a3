"""A connection to the X server whose events are handled on the running loop."""

import asyncio
import contextlib
import os
from collections.abc import Callable
from typing import Any

from Xlib import X
from Xlib.error import ConnectionClosedError

import granited


class Connection:
    def __init__(self, name: str) -> None:
        # python-xlib's requests and events are made at run time, so they have no useful types.
        self.display: Any = granited.Desktop("x11", name).open_x11()
        # Any window may be gone by the time that a request about it arrives.
        self.display.set_error_handler(lambda *_: None)
        self.root = self.display.screen().root
        self.window = self.root.create_window(
            0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask
        )
        """Never shown. It owns selections, and receives them."""
        self.listeners: list[Callable[[Any], None]] = []
        # A copy, since python-xlib closes its own on an error, and the number may be used again.
        self._socket: int | None = os.dup(self.display.fileno())
        asyncio.get_running_loop().add_reader(self._socket, self._on_readable)

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def sync(self) -> None:
        """Wait until the server has done all that was asked, and handle the events so far."""
        self.display.sync()
        self.handle_events()

    def handle_events(self) -> None:
        """Needed after a flush or a reply, either of which may have read events off the socket."""
        try:
            self.display.flush()
            while self.display.pending_events():
                event = self.display.next_event()
                for listener in list(self.listeners):
                    listener(event)
                self.display.flush()
        except ConnectionClosedError:
            self._stop_reading()
            raise

    async def next_event(self, wanted: Callable[[Any], bool]) -> Any:
        found: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

        def listen(event: Any) -> None:
            if wanted(event) and not found.done():
                found.set_result(event)

        self.listeners.append(listen)
        try:
            self.handle_events()
            return await found
        finally:
            self.listeners.remove(listen)

    def close(self) -> None:
        self._stop_reading()
        with contextlib.suppress(ConnectionClosedError):
            self.display.close()

    def _on_readable(self) -> None:
        with contextlib.suppress(ConnectionClosedError):
            self.handle_events()

    def _stop_reading(self) -> None:
        if self._socket is not None:
            asyncio.get_running_loop().remove_reader(self._socket)
            os.close(self._socket)
            self._socket = None
