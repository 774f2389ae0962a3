"""Key events through the virtual-keyboard protocol, with a keymap made to fit the text."""

import asyncio
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from granited_plugins.keystrokes.route import Key
from granited_plugins.keystrokes.wayland.connection import Connection

# Kernel key codes. Only printable keys carry text: Chromium goes by the code of the others.
PRINTABLE = (*range(2, 14), *range(16, 28), *range(30, 42), *range(43, 54))
SHIFT = 42
# Each new keymap is compiled by the compositor and by the application, so the usual keys stay put.
USUAL = {
    character: code
    for first, row in {16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm,.", 57: " "}.items()
    for code, character in enumerate(row, first)
}
SPARE = [code for code in PRINTABLE if code not in USUAL.values()]
CODES: dict[Key, int] = {"backspace": 14, "enter": 28, "paste": 110}
# GTK 3 overlooks the last key of a keymap when it looks for shortcuts, so Insert must not be it.
FIXED = {14: "BackSpace", 28: "Return", SHIFT: "Shift_L", 110: "Insert", 111: "Delete"}
XKB_FORMAT, SHIFT_MASK = 1, 1
BATCH = 40
KEYS_PER_SECOND = 2500
"""A compositor disconnects an application that falls too far behind its events."""


class VirtualKeyboard:
    name = "a virtual keyboard"
    last_character = "\uffff"  # Chromium keeps 16 bits of a key's character.

    def __init__(self, connection: Connection, manager: Any, on_keys: Callable[[], None]) -> None:
        self._connection = connection
        self._on_keys = on_keys
        self._proxy = manager.create_virtual_keyboard(connection.seat)
        self._lent: dict[str, int] = {}
        self._upload_keymap()

    async def ready(self) -> bool:
        return True  # Held modifiers cannot be seen. Except on Hyprland, they do not matter.

    async def type(self, text: str) -> int:
        text = text[:BATCH]
        unusual = [character for character in text if character not in USUAL]
        if not set(unusual) <= self._lent.keys():
            # Those that were lent before stay, as far as there is room.
            wanted = dict.fromkeys([*unusual, *self._lent])
            self._lent = dict(zip(wanted, SPARE, strict=False))
            self._upload_keymap()
        known = USUAL | self._lent
        codes = [known[character] for character in takewhile(known.__contains__, text)]
        await self._tap(codes)
        return len(codes)

    async def press(self, key: Key, times: int = 1) -> None:
        for done in range(0, times, BATCH):
            await self._tap([CODES[key]] * min(BATCH, times - done), shifted=key == "paste")

    async def _tap(self, codes: Sequence[int], shifted: bool = False) -> None:
        self._on_keys()
        now = int(time.monotonic() * 1000) & 0xFFFF_FFFF
        self._proxy.modifiers(SHIFT_MASK if shifted else 0, 0, 0, 0)
        for code in codes:
            self._proxy.key(now, code, 1)
            self._proxy.key(now, code, 0)
        self._proxy.modifiers(0, 0, 0, 0)
        await self._connection.sync()
        await asyncio.sleep(len(codes) / KEYS_PER_SECOND)

    def _upload_keymap(self) -> None:
        known = USUAL | self._lent
        names = FIXED | {code: f"U{ord(character):04X}" for character, code in known.items()}
        codes = " ".join(f"<K{code}> = {code + 8};" for code in names)
        symbols = " ".join(f"key <K{code}> {{ [{name}] }};" for code, name in names.items())
        keymap = f"""xkb_keymap {{
            xkb_keycodes {{ minimum = 8; maximum = 255; {codes} }};
            xkb_types {{ include "complete" }};
            xkb_compatibility {{ include "complete" }};
            xkb_symbols {{ {symbols} modifier_map Shift {{ <K{SHIFT}> }}; }};
        }};\0""".encode()
        with tempfile.TemporaryFile(dir="/dev/shm", buffering=0) as file:
            file.write(keymap)
            self._proxy.keymap(XKB_FORMAT, file.fileno(), len(keymap))
