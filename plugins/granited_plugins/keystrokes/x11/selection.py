"""An X11 selection, as the ICCCM describes it."""

from typing import Any

from Xlib import X, Xatom
from Xlib.protocol.event import SelectionNotify

from granited_plugins.keystrokes.selection import TEXT_TYPES, Contents
from granited_plugins.keystrokes.x11.connection import Connection

CHUNK = 200_000
"""A request holds at most 256 KiB."""


class X11Selection:
    def __init__(self, connection: Connection, name: str) -> None:
        self.reads = 0
        self._connection = connection
        self._window = connection.window
        self._atom = connection.atom(name)
        self._offered: dict[int, bytes] = {}
        self._text_atoms = {connection.atom(kind) for kind in TEXT_TYPES}
        self._targets = connection.atom("TARGETS")
        connection.listeners.append(self._on_event)

    @classmethod
    def both(cls, connection: Connection) -> list[X11Selection]:
        return [cls(connection, "CLIPBOARD"), cls(connection, "PRIMARY")]

    async def types(self) -> list[str]:
        reply = await self._convert(self._targets)
        atoms = reply.value if reply and reply.format == 32 else []
        return [self._connection.display.get_atom_name(atom) for atom in atoms if atom]

    async def read(self, kind: str) -> bytes | None:
        reply = await self._convert(self._connection.atom(kind))
        if reply and reply.property_type == self._connection.atom("INCR"):
            return await self._read_in_parts()
        return bytes(reply.value) if reply and reply.format == 8 else None

    async def offer(self, contents: Contents) -> None:
        self._offered = {self._connection.atom(kind): data for kind, data in contents.items()}
        owner = (
            self._window
            if contents
            else self._connection.display.create_resource_object("window", X.NONE)
        )
        owner.set_selection_owner(self._atom, X.CurrentTime)
        self._connection.sync()

    async def is_ours(self) -> bool:
        owner = self._connection.display.get_selection_owner(self._atom)
        self._connection.handle_events()
        return bool(owner == self._window)

    async def _convert(self, target: int) -> Any:
        self._window.convert_selection(self._atom, target, self._atom, X.CurrentTime)
        event = await self._connection.next_event(
            lambda e: (
                e.type == X.SelectionNotify and (e.selection, e.target) == (self._atom, target)
            )
        )
        return self._take_property() if event.property else None

    async def _read_in_parts(self) -> bytes:
        parts: list[bytes] = []
        while not parts or parts[-1]:
            await self._connection.next_event(
                lambda e: (
                    e.type == X.PropertyNotify
                    and (e.atom, e.state) == (self._atom, X.PropertyNewValue)
                )
            )
            if part := self._take_property():
                parts.append(bytes(part.value))
        return b"".join(parts)

    def _take_property(self) -> Any:
        return self._window.get_property(self._atom, X.AnyPropertyType, 0, 1 << 28, delete=True)

    def _on_event(self, event: Any) -> None:
        if event.type == X.SelectionClear and event.atom == self._atom:
            self._offered = {}
        elif event.type == X.SelectionRequest and event.selection == self._atom:
            place = event.property or event.target
            served = self._serve(event.requestor, event.target, place)
            reply = SelectionNotify(
                time=event.time, requestor=event.requestor, selection=self._atom,
                target=event.target, property=place if served else X.NONE,
            )  # fmt: skip
            event.requestor.send_event(reply)

    def _serve(self, window: Any, target: int, place: int) -> bool:
        if target == self._targets:
            window.change_property(place, Xatom.ATOM, 32, [target, *self._offered])
            return True
        if (data := self._offered.get(target)) is None:
            return False
        self.reads += target in self._text_atoms
        for start in range(0, len(data) or 1, CHUNK):
            mode = X.PropModeAppend if start else X.PropModeReplace
            window.change_property(place, target, 8, data[start : start + CHUNK], mode)
        return True
