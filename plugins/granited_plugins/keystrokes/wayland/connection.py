"""A connection to the compositor whose events are handled on the running loop."""

import asyncio
from typing import Any

from pywayland.client.display import Display
from pywayland.protocol.wayland import WlRegistry, WlSeat
from pywayland.protocol_core.interface import Interface

from granited_plugins.keystrokes.route import RouteError

ANSWER_SECONDS = 5


class Connection:
    def __init__(self, address: str) -> None:
        self._display = Display(address)
        try:
            self._display.connect()
        except ValueError:
            raise RouteError("the compositor does not answer") from None
        # pywayland gives new objects to the first connection that it remembers, even a closed one.
        WlRegistry.registry.clear()
        self._globals: dict[str, tuple[int, int]] = {}
        self._registry = self._display.get_registry()
        self._registry.dispatcher["global"] = self._on_global
        self._loop = asyncio.get_running_loop()
        self._lost: asyncio.Future[None] = self._loop.create_future()
        self._loop.add_reader(self._display.get_fd(), self._on_readable)
        self.seat: Any = None

    async def start(self) -> None:
        await self.sync()
        self.seat = self.bind(WlSeat)
        if self.seat is None:
            raise RouteError("the compositor has no seat")

    def bind(self, interface: type[Interface]) -> Any:
        """The compositor's object for a protocol, or None if it does not offer it."""
        number, offered = self._globals.get(interface.name, (0, 0))
        version = 1 if interface is WlSeat else interface.version
        return self._registry.bind(number, interface, version) if offered >= version else None

    def flush(self) -> None:
        self._display.flush()

    async def sync(self) -> None:
        """Wait until the compositor has done all that was asked, and handle the events so far."""
        done: asyncio.Future[None] = self._loop.create_future()
        if not self._lost.done():
            callback = self._display.sync()
            callback.dispatcher["done"] = lambda *_: done.set_result(None)
            self.flush()
            await asyncio.wait(
                (done, self._lost), timeout=ANSWER_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            callback.destroy()
        if not done.done():
            raise ConnectionResetError("the compositor does not answer")

    def close(self) -> None:
        self._stop_reading()
        self._display.disconnect()

    def _on_global(self, _: object, number: int, interface: str, version: int) -> None:
        self._globals.setdefault(interface, (number, version))

    def _on_readable(self) -> None:
        try:
            self._display.read()
            self._display.dispatch()
            self.flush()
        except RuntimeError:
            self._stop_reading()

    def _stop_reading(self) -> None:
        if not self._lost.done():
            self._lost.set_result(None)
            self._loop.remove_reader(self._display.get_fd())
