"""Which window has the focus, and whether the user has typed or clicked there since granited."""

import contextlib
import struct
from collections import Counter
from typing import Any

from Xlib import X
from Xlib.error import XError
from Xlib.ext import ge, xinput

from granited_plugins.keystrokes.route import Watch, Window
from granited_plugins.keystrokes.x11.connection import Connection

RIGHT_BUTTON = 3
"""Higher buttons are the wheel, and those that serve as hotkeys."""
RAW_DETAIL = struct.Struct("=6xI")


class Focus:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._display = connection.display
        self.window: Any = None
        """The application's own top-level window, as of the last `find`."""
        self._focused: int | None = None
        self._watches: dict[int, Watch] = {}
        self._own_keys: Counter[int] = Counter()
        self._modifiers: set[int] = set()
        self._key_pressed = False
        self._can_watch = self._display.has_extension(xinput.extname)
        if self._can_watch:
            # From 2.1 on, raw events also come while another program has a grab.
            opcode = self._display.display.get_extension_major(xinput.extname)
            xinput.XIQueryVersion(
                display=self._display.display, opcode=opcode, major_version=2, minor_version=2
            )
        connection.listeners.append(self._on_event)

    def find(self) -> Window | None:
        self.window, application = None, None
        with contextlib.suppress(XError):
            self.window, application = self._find_top_level()
        self._connection.handle_events()
        self._count_key()
        self._focused = self.window.id if self.window else None
        return Window(f"{self.window.id:#x}", application) if self.window else None

    def watch(self) -> Watch:
        if not (self._can_watch and self.window):
            return Watch(doubtful=True)
        watch = self._watches.get(self.window.id)
        if watch is None or watch.doubtful:
            watch = self._watches[self.window.id] = Watch()
            self._modifiers = {c for codes in self._display.get_modifier_mapping() for c in codes}
            self.window.change_attributes(event_mask=X.FocusChangeMask | X.StructureNotifyMask)
            self._listen(xinput.RawKeyPressMask | xinput.RawButtonPressMask)
            self._connection.sync()
        return watch

    def expect_key(self, code: int) -> None:
        if self._watches:
            self._own_keys[code] += 1

    def _find_top_level(self) -> tuple[Any, str | None]:
        root = self._connection.root
        window = self._display.get_input_focus().focus
        if window in (X.PointerRoot, root):
            window = root.query_pointer().child
        while window:
            if names := window.get_wm_class():
                return window, names[1].lower()
            if (parent := window.query_tree().parent) == root:
                return window, None
            window = parent
        return None, None

    def _listen(self, mask: int) -> None:
        self._connection.root.xinput_select_events([(xinput.AllMasterDevices, mask)])

    def _on_event(self, event: Any) -> None:
        if event.type == X.FocusOut and event.mode == X.NotifyGrab:
            # The key that was just pressed is a hotkey, and the application never saw it.
            self._key_pressed = False
        elif event.type in (X.FocusIn, X.FocusOut):
            if (
                event.mode not in (X.NotifyGrab, X.NotifyUngrab)
                and event.detail != X.NotifyInferior
            ):
                self._count_key()
                self._focused = event.window.id if event.type == X.FocusIn else None
                self._watches.get(event.window.id, Watch()).doubtful = True
        elif event.type == X.DestroyNotify:
            self._edit(event.window.id)  # The next window may be given the same id.
        elif event.type == ge.GenericEventCode:
            self._on_press(event.evtype, *RAW_DETAIL.unpack_from(event.data))

    def _on_press(self, kind: int, code: int) -> None:
        self._count_key()
        if kind == xinput.RawButtonPress:
            if code <= RIGHT_BUTTON:  # It may give any of the windows the focus.
                for window in list(self._watches):
                    self._edit(window)
        elif self._own_keys[code]:
            self._own_keys[code] -= 1
        elif code not in self._modifiers:
            self._key_pressed = True

    def _count_key(self) -> None:
        if self._key_pressed and self._focused:
            self._edit(self._focused)
        self._key_pressed = False

    def _edit(self, window: int) -> None:
        if watch := self._watches.pop(window, None):
            watch.edited = watch.doubtful = True
            if not self._watches:
                self._listen(0)
                self._own_keys.clear()
