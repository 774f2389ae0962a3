"""One chord, taken from the applications of an X display."""

from collections.abc import Sequence
from typing import Literal

from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.error import BadAccess, CatchError

from granited.hotkeys.chord import MODIFIERS, Chord, keysyms
from granited.hotkeys.switch import HotkeyError

Phase = Literal["off", "idle", "typing", "held"]
MUTED_NOTE = "_GRANITED_MUTED_KEY"
"""A property of the root window, since the server keeps a key muted when the daemon is killed."""


def unmute_what_was_left(display: Display) -> None:
    note = display.screen().root.get_property(
        display.get_atom(MUTED_NOTE), Xatom.CARDINAL, 0, 1, delete=True
    )
    for keycode in note.value if note else ():
        display.change_keyboard_control(key=keycode, auto_repeat_mode=X.AutoRepeatModeOn)


def modifier_mask(display: Display, *keys: str) -> int:
    """The bits that these keys set. Only those of Shift and Control are the same everywhere."""
    codes = {code for key in keys for code, _ in display.keysym_to_keycodes(keysyms()[key])}
    rows = display.get_modifier_mapping()
    return sum(1 << bit for bit, row in enumerate(rows) if codes.intersection(row))


def chord_mask(display: Display, chord: Chord) -> int:
    return modifier_mask(display, *(MODIFIERS[name][0] for name in chord.modifiers))


class Grab:
    def __init__(self, display: Display, chord: Chord, ignored: int = 0) -> None:
        """`ignored` are modifier bits that, like the locks, may be set or not."""
        self._display = display
        self._chord = chord
        self._root = display.screen().root
        self._keysym = keysyms()[chord.key]
        self.keycode = display.keysym_to_keycode(self._keysym)
        self.mask = chord_mask(display, chord)
        ignored |= X.LockMask | modifier_mask(display, "Num_Lock", "Scroll_Lock")
        self._masks = {self.mask | (bits & ignored) for bits in range(256)}
        self._phase: Phase = "off"
        self._muted = False

    def claim(self) -> HotkeyError | None:
        """Take the chord, or say why it cannot be had."""
        remedy = "choose another key under [hotkey]"
        if not self.keycode:
            return HotkeyError(f"the keyboard layout has no {self._chord.key} key", remedy)
        if not self.enter("idle"):
            return HotkeyError(f"another program has taken {self._chord}", f"free it, or {remedy}")
        return None

    def enter(self, phase: Phase) -> bool:
        """Return whether the chord is ours, which it is not if another program took it first."""
        before, self._phase = self._phase, phase
        if phase == before or not self.keycode:
            return True
        if before == "held" or phase == "off":
            self._root.ungrab_key(self.keycode, X.AnyModifier)
        if phase == "held":
            # The modifiers may change during a hold, and the key's repeats must still not leak.
            return self._grab({X.AnyModifier}) or self._grab(set(range(256)))
        return phase == "off" or self._grab(self._masks)

    def mute_repeat(self, muted: bool) -> None:
        """Each repeat of a grabbed key takes the focus for an instant, which upsets input methods.

        The server decides as the key goes down whether it will repeat, so this must come first.
        """
        if muted == self._muted:
            return
        if muted and not is_set(self._display.get_keyboard_control().auto_repeats, self.keycode):
            return
        self._muted = muted
        self._set_repeat()

    def follow_keymap(self) -> None:
        """Move with the key to its place in a new layout. If that has none, stay."""
        places = [code for code, _ in self._display.keysym_to_keycodes(self._keysym)]
        if places and self.keycode not in places:
            phase = self._phase
            self.close()
            self.keycode = places[0]
            self.enter(phase)
        elif self._muted:
            # A new keymap, or a newly plugged keyboard, comes with its own repeat settings.
            self._set_repeat()

    def close(self) -> None:
        self.enter("off")
        self.mute_repeat(False)

    def _set_repeat(self) -> None:
        muted = [self.keycode] if self._muted else []
        self._root.change_property(self._display.get_atom(MUTED_NOTE), Xatom.CARDINAL, 32, muted)
        mode = X.AutoRepeatModeOff if self._muted else X.AutoRepeatModeOn
        self._display.change_keyboard_control(key=self.keycode, auto_repeat_mode=mode)

    def _grab(self, masks: set[int]) -> bool:
        # A press sends all keys to us until we let go. A synchronous grab queues them instead, so
        # no dictated letter is lost. It would freeze the keyboard under a suspended daemon, so
        # it is kept for when something may be typed.
        mode = X.GrabModeAsync if self._phase == "idle" else X.GrabModeSync
        taken = CatchError(BadAccess)
        for mask in masks:
            self._root.grab_key(self.keycode, mask, False, X.GrabModeAsync, mode, onerror=taken)
        self._display.sync()
        return taken.get_error() is None


def is_set(bitmap: Sequence[int], keycode: int) -> bool:
    return bool(bitmap[keycode // 8] & (1 << keycode % 8))
