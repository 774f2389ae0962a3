"""The hotkey straight from the kernel's input devices, on any desktop. Nothing is grabbed."""

import asyncio
import contextlib
import ctypes
import io
import os
from pathlib import Path

from granited.hotkeys.chord import ALT_GR, MODIFIER_OF
from granited.hotkeys.matcher import Matcher
from granited.hotkeys.switch import HotkeyError, MissingExtraError, Switch

try:
    import evdev
except ModuleNotFoundError:
    raise MissingExtraError("the evdev backend") from None

FOLDER = Path("/dev/input")
# udev creates a device's file first and gives it its group afterwards.
IN_ATTRIB, IN_CREATE = 0x4, 0x100
KEY_UP, KEY_DOWN = 0, 1
# Other keys have the same name in X and in the kernel, but for case and underscores.
KERNEL_NAMES = {
    "Control_L": "KEY_LEFTCTRL", "Control_R": "KEY_RIGHTCTRL",
    "Shift_L": "KEY_LEFTSHIFT", "Shift_R": "KEY_RIGHTSHIFT",
    "Alt_L": "KEY_LEFTALT", "Alt_R": "KEY_RIGHTALT", ALT_GR: "KEY_RIGHTALT",
    "Super_L": "KEY_LEFTMETA", "Super_R": "KEY_RIGHTMETA",
    "Escape": "KEY_ESC", "Return": "KEY_ENTER", "Print": "KEY_SYSRQ", "Menu": "KEY_COMPOSE",
    "Prior": "KEY_PAGEUP", "Next": "KEY_PAGEDOWN", "period": "KEY_DOT", "KP_Add": "KEY_KPPLUS",
    "bracketleft": "KEY_LEFTBRACE", "bracketright": "KEY_RIGHTBRACE",
    "XF86AudioPlay": "KEY_PLAYPAUSE", "XF86AudioMicMute": "KEY_MICMUTE",
    "mouse2": "BTN_MIDDLE", "mouse8": "BTN_SIDE", "mouse9": "BTN_EXTRA",
    "mouse10": "BTN_FORWARD", "mouse11": "BTN_BACK", "mouse12": "BTN_TASK",
}  # fmt: skip


def kernel_code(key: str) -> int:
    usual = "KEY_" + key.removeprefix("XF86").removeprefix("Audio").replace("_", "").upper()
    code = evdev.ecodes.ecodes.get(KERNEL_NAMES.get(key, usual))
    if code is None:
        raise HotkeyError(f"evdev has no {key} key", "choose another key under [hotkey]")
    return code


async def listen(switch: Switch) -> None:
    with contextlib.closing(Devices(switch)) as devices, _watch_folder() as changes:
        changed = asyncio.Event()
        loop = asyncio.get_running_loop()
        loop.add_reader(changes, changed.set)
        try:
            while True:
                devices.scan()
                await changed.wait()
                changes.read(65536)
                changed.clear()
        finally:
            loop.remove_reader(changes)


def _watch_folder() -> io.FileIO:
    libc = ctypes.CDLL(None, use_errno=True)
    watcher = libc.inotify_init1(os.O_CLOEXEC | os.O_NONBLOCK)
    if libc.inotify_add_watch(watcher, bytes(FOLDER), IN_ATTRIB | IN_CREATE) < 0:
        problem = f"cannot watch {FOLDER}: {os.strerror(ctypes.get_errno())}"
        with contextlib.suppress(OSError):
            os.close(watcher)
        raise HotkeyError(problem, 'set backend = "auto" under [hotkey]')
    return io.FileIO(watcher)


class Devices:
    def __init__(self, switch: Switch) -> None:
        self._switch = switch
        self._loop = asyncio.get_running_loop()
        self._matcher = Matcher(switch)
        cancel = [switch.cancel_chord.key] if switch.cancel_chord else []
        self._names = {kernel_code(key): key for key in (*MODIFIER_OF, *cancel, switch.chord.key)}
        self._open: dict[Path, evdev.InputDevice[str]] = {}
        self._down: dict[Path, set[int]] = {}
        self._with_key: set[Path] = set()
        self._denied = False

    def scan(self) -> None:
        self._denied = False
        for path in set(FOLDER.glob("event*")) - set(self._open):
            try:
                self._add(path)
            except OSError as error:
                self._denied |= isinstance(error, PermissionError)
        self._tell_status()

    def close(self) -> None:
        self._matcher.close()
        for path in list(self._open):
            self._remove(path)

    def _add(self, path: Path) -> None:
        device = evdev.InputDevice(str(path), readonly=True)
        keys = set(device.capabilities(absinfo=False).get(evdev.ecodes.EV_KEY, ()))
        if keys.isdisjoint(self._names):
            device.close()
            return
        if kernel_code(self._switch.chord.key) in keys:
            self._with_key.add(path)
        self._open[path], self._down[path] = device, set()
        self._loop.add_reader(device.fd, self._read, path)

    def _remove(self, path: Path) -> None:
        self._set_down(path, set())
        device = self._open.pop(path)
        del self._down[path]
        self._with_key.discard(path)
        self._loop.remove_reader(device.fd)
        device.close()

    def _read(self, path: Path) -> None:
        device = self._open[path]
        try:
            for event in device.read():
                if event.type == evdev.ecodes.EV_KEY and event.value == KEY_DOWN:
                    self._set_down(path, self._down[path] | {event.code})
                elif event.type == evdev.ecodes.EV_KEY and event.value == KEY_UP:
                    self._set_down(path, self._down[path] - {event.code})
                elif (event.type, event.code) == (evdev.ecodes.EV_SYN, evdev.ecodes.SYN_DROPPED):
                    # The kernel's queue overflowed, perhaps with the release in it.
                    self._set_down(path, self._down[path] & set(device.active_keys()))
        except BlockingIOError:
            pass
        except OSError:
            self._remove(path)
            # Its successor may have taken the same name already.
            self.scan()

    def _set_down(self, path: Path, down: set[int]) -> None:
        before, self._down[path] = self._down[path], down
        cancel = self._switch.cancel_chord
        for code in before - down:
            self._matcher.key_up(self._names.get(code, "other"))
        for code in down - before:
            self._matcher.key_down(name := self._names.get(code, "other"))
            if cancel and name == cancel.key and self._matcher.holds(cancel.modifiers):
                self._switch.cancel()

    def _tell_status(self) -> None:
        chord = self._switch.chord
        if self._with_key:
            self._switch.on_status(f"{chord} (evdev, devices: {len(self._with_key)})")
        elif self._denied:
            remedy = "sudo usermod -aG input $USER, then log in again"
            self._switch.on_status(HotkeyError(f"no permission to read {FOLDER}", remedy))
        else:
            self._switch.on_status(f"{chord} (evdev, waiting for a device with that key)")
