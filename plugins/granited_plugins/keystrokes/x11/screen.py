"""An X11 desktop."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from Xlib.ext import res

from granited_plugins.keystrokes.route import RouteError, Watch, Window
from granited_plugins.keystrokes.screen import Screen
from granited_plugins.keystrokes.selection import Selection
from granited_plugins.keystrokes.x11.connection import Connection
from granited_plugins.keystrokes.x11.focus import Focus
from granited_plugins.keystrokes.x11.keyboard import XTestKeyboard
from granited_plugins.keystrokes.x11.selection import X11Selection

IBUS_MODULES = (b"im-ibus.so", b"libibusplatforminputcontextplugin.so")


class X11Screen(Screen):
    keyboard: XTestKeyboard

    def __init__(self, name: str) -> None:
        self._connection = connection = Connection(name)
        if problem := _unfit(connection):
            connection.close()
            raise RouteError(problem)
        self._focus = Focus(connection)
        self.mortal_selections = X11Selection.both(connection)
        self.keyboard = XTestKeyboard(connection, self._focus)

    async def focus(self) -> Window | None:
        return self._focus.find()

    def watch(self) -> Watch:
        return self._focus.watch()

    async def selections(self) -> Sequence[Selection]:
        return self.mortal_selections

    async def close(self) -> None:
        try:
            await self.keyboard.close()
        finally:
            self._connection.close()

    def keyboard_is_taken(self) -> bool:
        return self.keyboard.is_taken()

    def focus_uses_ibus(self) -> bool | None:
        """Nothing tells but the module that the toolkit has loaded."""
        display, window = self._connection.display, self._focus.window
        if not (window and display.has_extension(res.extname)):
            return None
        owner = {"client": window.id, "mask": res.LocalClientPIDMask}
        owners = display.res_query_client_ids([owner]).ids
        self._connection.handle_events()
        for found in owners:
            with contextlib.suppress(OSError):
                process = Path("/proc", str(found.value[0]))
                # GTK 4 loads every module, so see which one it was told to use.
                told = process.joinpath("environ").read_bytes().partition(b"GTK_IM_MODULE=")[2]
                libraries = process.joinpath("maps").read_bytes()
                loaded = any(module in libraries for module in IBUS_MODULES)
                return loaded and (not told or told.startswith(b"ibus"))
        return None


def _unfit(connection: Connection) -> str | None:
    extensions = connection.display.list_extensions()
    if "XWAYLAND" in extensions:
        return "it is Xwayland, where keys miss most windows, and WAYLAND_DISPLAY is not set"
    missing = [name for name in ("XTEST", "XKEYBOARD") if name not in extensions]
    return f"it lacks the {missing[0]} extension" if missing else None
