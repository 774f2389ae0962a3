"""The `[hotkey]` table."""

from typing import Literal

import msgspec

from granited.hotkeys.chord import Chord


class HotkeySettings(msgspec.Struct, frozen=True):
    key: str = "F9"
    cancel: str = "Escape"
    """Empty for no cancel key."""
    backend: Literal["auto", "x11", "portal", "evdev", "none"] = "auto"

    def __post_init__(self) -> None:
        # msgspec reports a ValueError, such as that of an unknown key name, as a bad value.
        key, cancel = self.chord, self.cancel_chord
        if cancel and cancel.passive:
            raise ValueError(f"cancel cannot be a modifier or a mouse button: {self.cancel!r}")
        if cancel and cancel.key == key.key:
            raise ValueError(f"key and cancel are both on {key.key}")

    @property
    def chord(self) -> Chord:
        return Chord.parse(self.key)

    @property
    def cancel_chord(self) -> Chord | None:
        return Chord.parse(self.cancel) if self.cancel else None
