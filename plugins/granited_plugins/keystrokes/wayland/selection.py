"""A Wayland selection through the data-control protocol, which needs no window and no focus."""

import asyncio
import contextlib
import os
import threading
from typing import Any, Literal

from granited_plugins.keystrokes.selection import TEXT_TYPES, Contents
from granited_plugins.keystrokes.wayland import protocols
from granited_plugins.keystrokes.wayland.connection import Connection


class DataControl:
    def __init__(self, connection: Connection, manager: Any) -> None:
        self.connection, self.manager = connection, manager
        self.device = manager.get_data_device(connection.seat)
        self.device.dispatcher["data_offer"] = self._on_offer
        self.types: dict[Any, list[str]] = {}
        """Of each offer that is still open."""

    @classmethod
    def selections_of(cls, connection: Connection) -> list[WaylandSelection]:
        """Empty if the compositor has no data control."""
        manager = connection.bind(protocols.DATA_CONTROL) or connection.bind(
            protocols.WLR_DATA_CONTROL
        )
        if not manager:
            return []
        control = cls(connection, manager)
        return [
            WaylandSelection(control, "selection"),
            WaylandSelection(control, "primary_selection"),
        ]

    def _on_offer(self, _: object, offer: Any) -> None:
        kinds = self.types[offer] = []
        offer.dispatcher["offer"] = lambda _, kind: kinds.append(kind)


class WaylandSelection:
    def __init__(
        self, control: DataControl, name: Literal["selection", "primary_selection"]
    ) -> None:
        self.reads = 0
        self._control = control
        self._set = getattr(control.device, f"set_{name}")
        self._offer: Any = None
        self._source: Any = None
        self._contents: Contents = {}
        control.device.dispatcher[name] = self._on_selection

    async def types(self) -> list[str]:
        await self._control.connection.sync()
        return self._control.types.get(self._offer, [])

    async def read(self, kind: str) -> bytes | None:
        if self._offer is None:
            return None
        ours, theirs = os.pipe()
        self._offer.receive(kind, theirs)
        os.close(theirs)
        self._control.connection.flush()
        reader = asyncio.StreamReader()
        transport, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(ours, "rb")
        )
        with contextlib.closing(transport):
            return await reader.read()

    async def offer(self, contents: Contents) -> None:
        await self._control.connection.sync()
        earlier, self._source, self._contents = self._source, None, contents
        if contents:
            self._source = self._control.manager.create_data_source()
            self._source.dispatcher["send"] = self._on_send
            self._source.dispatcher["cancelled"] = self._on_cancelled
            for kind in contents:
                self._source.offer(kind)
        self._set(self._source)
        if earlier:
            earlier.destroy()
        await self._control.connection.sync()

    async def is_ours(self) -> bool:
        await self._control.connection.sync()
        return self._source is not None

    def _on_selection(self, _: object, offer: Any) -> None:
        if self._offer:
            del self._control.types[self._offer]
            self._offer.destroy()
        self._offer = offer

    def _on_cancelled(self, source: Any) -> None:
        self._source, self._contents = None, {}
        source.destroy()

    def _on_send(self, _: object, kind: str, pipe: int) -> None:
        self.reads += kind in TEXT_TYPES
        # On a thread, since the reader may take its time over a large image.
        threading.Thread(
            target=_send, args=(pipe, self._contents.get(kind, b"")), daemon=True
        ).start()


def _send(pipe: int, data: bytes) -> None:
    os.set_blocking(pipe, True)
    with contextlib.suppress(BrokenPipeError), os.fdopen(pipe, "wb") as file:
        file.write(data)
