"""A Wayland desktop, with whichever of the protocols its compositor offers."""

import asyncio
import contextlib
import os
from collections.abc import Sequence
from typing import Self

from granited_plugins.keystrokes.route import BROKEN, Watch, Window
from granited_plugins.keystrokes.screen import Screen
from granited_plugins.keystrokes.selection import Selection
from granited_plugins.keystrokes.wayland import protocols
from granited_plugins.keystrokes.wayland.connection import Connection
from granited_plugins.keystrokes.wayland.focus import Focus
from granited_plugins.keystrokes.wayland.input_method import WaylandInputMethod
from granited_plugins.keystrokes.wayland.keyboard import VirtualKeyboard
from granited_plugins.keystrokes.wayland.selection import DataControl
from granited_plugins.keystrokes.wayland.wl_clipboard import WlClipboardSelection
from granited_plugins.keystrokes.x11 import connection as x11
from granited_plugins.keystrokes.x11.selection import X11Selection


class WaylandScreen(Screen):
    input_method: WaylandInputMethod | None

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._focus = Focus(connection)
        self._xwayland: x11.Connection | None = None
        # GNOME has no data control, and keeps the clipboard of a program that leaves by itself.
        self.mortal_selections = DataControl.selections_of(connection)
        self._selections: Sequence[Selection] = self.mortal_selections
        if manager := connection.bind(protocols.KEYBOARDS):
            self.keyboard = VirtualKeyboard(connection, manager, self._focus.pause)
        if not _user_has_input_method() and (manager := connection.bind(protocols.INPUT_METHODS)):
            self.input_method = WaylandInputMethod(connection, manager, self)

    @classmethod
    async def connect(cls, address: str) -> Self:
        connection = Connection(address)
        try:
            await connection.start()
            screen = cls(connection)
            await connection.sync()
        except BROKEN:
            connection.close()
            raise
        if screen.input_method and not screen.input_method.available:
            screen.input_method = None
        await asyncio.sleep(0.05)  # for the focused field to show itself to the input method
        return screen

    async def focus(self) -> Window | None:
        await self._connection.sync()
        if self._focus.window is None and self.input_method and self.input_method.active:
            return Window()  # A launcher or a panel has a field, but is no window.
        return self._focus.window

    def watch(self) -> Watch:
        return self._focus.watch()

    async def selections(self) -> Sequence[Selection]:
        """GNOME has no data control, but keeps Xwayland's selections the same as its own."""
        if self._xwayland:
            try:
                self._xwayland.sync()
            except BROKEN:
                self._xwayland.close()
                self._xwayland, self._selections = None, ()
        if not self._selections and (display := os.environ.get("DISPLAY")):
            with contextlib.suppress(*BROKEN):
                self._xwayland = x11.Connection(display)
                self._selections = X11Selection.both(self._xwayland)
                await asyncio.sleep(0.3)  # It may only now have been started.
        if not self._selections:
            self._selections = [WlClipboardSelection(), WlClipboardSelection("--primary")]
        return self._selections

    async def close(self) -> None:
        self._focus.pause()
        self._connection.close()
        if self._xwayland:
            self._xwayland.close()


def _user_has_input_method() -> bool:
    """A seat has room for one. If granited started first, the user's own would be shut out."""
    return os.environ.get("XMODIFIERS", "").startswith(("@im=fcitx", "@im=ibus", "@im=kime"))
