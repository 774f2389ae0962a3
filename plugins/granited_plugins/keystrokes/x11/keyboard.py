"""Key events through XTEST."""

import asyncio
import contextlib
from collections.abc import Sequence
from typing import Any

from Xlib import XK, X
from Xlib.protocol.event import ClientMessage

from granited_plugins.keystrokes.route import BROKEN, Key, RouteError
from granited_plugins.keystrokes.x11.connection import Connection
from granited_plugins.keystrokes.x11.focus import Focus
from granited_plugins.keystrokes.x11.keymap import Keymap, Stroke
from granited_plugins.keystrokes.x11.xkb import Xkb

KEYSYMS: dict[Key, int] = {
    "backspace": XK.XK_BackSpace,
    "enter": XK.XK_Return,
    "paste": XK.XK_Insert,
}
BATCH = 100
KEEP_SECONDS = 2
"""Lent keys stay for the next commit, since every program reads the keymap anew at each change."""
CATCH_UP_SECONDS = 0.25
PING_SECONDS = 20
PONG_MASK = X.SubstructureNotifyMask | X.StructureNotifyMask  # Qt answers with the second.


class XTestKeyboard:
    name = "XTEST key events"
    last_character = "\U0010ffff"

    def __init__(self, connection: Connection, focus: Focus) -> None:
        self._connection = connection
        self._display = connection.display
        self._focus = focus
        self._xkb = Xkb(self._display)
        self._keymap = Keymap(connection)
        self._reader: Any = None
        """The window that was last sent a lent key."""
        self._timer: asyncio.Task[None] | None = None

    async def ready(self) -> bool:
        """A held modifier is waited for. To fake its release would end a hold of the hotkey."""
        held = self._xkb.modifier_is_held()
        return not (self.is_taken() or held)

    def is_taken(self) -> bool:
        # To grab with a hidden window fails either way, but says first if someone else has.
        mode = X.GrabModeAsync
        answer = self._connection.window.grab_keyboard(False, mode, mode, X.CurrentTime)
        # With no key down, the one who has it is a menu or a launcher, which is the target.
        taken = answer == X.AlreadyGrabbed and bool(self._keys_down())
        self._connection.handle_events()
        return taken

    async def type(self, text: str) -> int:
        if self._timer:
            self._timer.cancel()
        self._load_keymap()
        strokes = self._keymap.strokes(text[:BATCH], self._keys_down())
        self._send(strokes)
        if not strokes:
            if not self._keymap.lent:
                raise RouteError("the keymap has no unused key")
            await self._take_keys_back(PING_SECONDS)
        elif self._keymap.lent:
            self._reader = self._focus.window
            self._timer = asyncio.create_task(self._take_keys_back_later())
        return len(strokes)

    async def press(self, key: Key, times: int = 1) -> None:
        self._load_keymap()
        if not (code := self._keymap.code_of(KEYSYMS[key])):
            raise RouteError(f"the keymap has no {key} key")
        self._send([(code, key == "paste")] * times)

    async def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._keymap.lent:
            await self._take_keys_back(1)

    def _load_keymap(self) -> None:
        # The server shows the keymap of whichever keyboard was used last, so use this one.
        self._send([(self._keymap.blank, False)] if self._keymap.blank else [])
        self._keymap.load()

    def _keys_down(self) -> set[int]:
        bits = int.from_bytes(bytes(self._display.query_keymap()), "little")
        return {code for code in range(bits.bit_length()) if bits >> code & 1}

    def _send(self, strokes: Sequence[Stroke]) -> None:
        """All in one write, so that not even a crash can leave a key down."""
        fake, shift = self._display.xtest_fake_input, self._keymap.shift
        with self._xkb.plain():
            for code, shifted in strokes:
                if shifted:
                    fake(X.KeyPress, shift)
                fake(X.KeyPress, code)
                fake(X.KeyRelease, code)
                if shifted:
                    fake(X.KeyRelease, shift)
                self._focus.expect_key(code)
        self._connection.sync()

    async def _take_keys_back_later(self) -> None:
        await asyncio.sleep(KEEP_SECONDS)
        with contextlib.suppress(*BROKEN):
            await self._take_keys_back(PING_SECONDS)

    async def _take_keys_back(self, patience: float) -> None:
        """An application looks a key up when it gets to it, so wait until it has."""
        with contextlib.suppress(*BROKEN):  # It may have closed, or hang.
            async with asyncio.timeout(patience):
                await self._wait_for_reader()
        self._keymap.take_back()
        self._connection.sync()

    async def _wait_for_reader(self) -> None:
        connection, window = self._connection, self._reader
        ping = connection.atom("_NET_WM_PING")
        if window is None or ping not in window.get_wm_protocols():
            await asyncio.sleep(CATCH_UP_SECONDS)
            return
        data = (32, [ping, X.CurrentTime, window.id, 0, 0])
        protocols = connection.atom("WM_PROTOCOLS")
        connection.root.change_attributes(event_mask=PONG_MASK)
        try:
            window.send_event(ClientMessage(window=window, client_type=protocols, data=data))
            await connection.next_event(
                lambda e: e.type == X.ClientMessage and e.data[1][0] == ping
            )
        finally:
            connection.root.change_attributes(event_mask=X.NoEventMask)
