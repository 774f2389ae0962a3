"""The `[hotkey]` table."""

from typing import Literal

import msgspec


class HotkeySettings(msgspec.Struct, frozen=True):
    key: str = "F9"
    cancel: str = "Escape"
    backend: Literal["auto", "x11", "portal", "evdev", "none"] = "auto"
