"""evdev, on named pipes that stand in for device files. Events are parsed by the real library."""

import errno
import os
import struct

import pytest

from granited.hotkeys import matcher

evdev = pytest.importorskip("evdev")
KEYBOARD = range(1, 128)


class Device(evdev.eventio.EventIO):
    """It has no `grab`, so an exclusive grab would fail every test."""

    def __init__(self, path, keys, allowed):
        self.path, self.keys, self.allowed = path, keys, allowed
        self.fd = None

    def open(self):
        if not self.allowed:
            raise PermissionError(errno.EACCES, "Permission denied")
        self.fd = os.open(self.path, os.O_RDWR | os.O_NONBLOCK)
        return self

    def close(self):
        os.close(self.fd)
        self.fd = None

    def capabilities(self, absinfo):
        return {evdev.ecodes.EV_KEY: self.keys}

    def active_keys(self):
        return []

    def read(self):
        if not self.path.exists():
            raise OSError(errno.ENODEV, "No such device")
        return super().read()

    def send(self, *events, kind=evdev.ecodes.EV_KEY):
        for name, value in events:
            os.write(self.fd, struct.pack("llHHi", 0, 0, kind, evdev.ecodes.ecodes[name], value))

    def unplug(self):
        self.path.unlink()
        self.send(("SYN_REPORT", 0))


@pytest.fixture
def plug(tmp_path, monkeypatch):
    devices = {}
    monkeypatch.setattr("granited.hotkeys.input_devices.FOLDER", tmp_path)
    monkeypatch.setattr(evdev, "InputDevice", lambda path, readonly: devices[path].open())

    def plug(keys=KEYBOARD, allowed=True):
        path = tmp_path / f"event{len(devices)}"
        devices[str(path)] = device = Device(path, keys, allowed)
        os.mkfifo(path)
        return device

    return plug


def tap(name):
    return (name, 1), (name, 0)


async def test_a_chord_is_held_once_and_needs_exactly_its_modifiers(plug, listen):
    keyboard, power_button = plug(), plug([evdev.ecodes.KEY_POWER])
    listener = await listen("devices: 1", key="ctrl+space", backend="evdev")
    assert power_button.fd is None
    listener.hotkeys.set_listening(True)
    keyboard.send(*tap("KEY_SPACE"), ("KEY_RIGHTCTRL", 1), ("KEY_LEFTALT", 1), *tap("KEY_SPACE"))
    keyboard.send(("KEY_LEFTALT", 0), ("KEY_SPACE", 1), ("KEY_RIGHTCTRL", 0))
    keyboard.send(*[("KEY_SPACE", 2)] * 90, *tap("KEY_A"), *tap("KEY_ESC"), ("KEY_SPACE", 0))
    await listener.expect("press", "cancel", "release")


async def test_keyboards_come_and_go_during_a_hold(plug, listen):
    listener = await listen("waiting for a device", backend="evdev")
    first = plug()
    await listener.expect_status("devices: 1")
    first.send(("KEY_F9", 1))
    await listener.expect("press")
    second, third = plug(), plug()
    await listener.expect_status("devices: 3")
    second.unplug()
    await listener.expect_status("devices: 2")
    assert listener.calls == ["press"]
    first.unplug()
    await listener.expect("press", "release")
    third.send(*tap("KEY_F9"))
    await listener.expect("press", "release", "press", "release")


async def test_a_release_that_the_kernel_dropped_is_found(plug, listen):
    mouse = plug([evdev.ecodes.BTN_SIDE])
    listener = await listen("devices: 1", key="mouse8", backend="evdev")
    mouse.send(("BTN_SIDE", 1))
    mouse.send(("SYN_DROPPED", 0), kind=evdev.ecodes.EV_SYN)
    await listener.expect("press", "release")


async def test_a_refused_device_names_the_group_and_is_opened_once_allowed(plug, listen):
    keyboard = plug(allowed=False)
    listener = await listen("no permission", backend="evdev")
    assert "usermod -aG input" in listener.hotkeys.remedy
    keyboard.allowed = True
    keyboard.path.chmod(0o660)
    await listener.expect_status("devices: 1")


@pytest.mark.parametrize("running, calls", [(False, ["cancel", "release"]), (True, ["release"])])
async def test_a_slow_shortcut_calls_off_only_what_it_started(
    plug, listen, monkeypatch, running, calls
):
    monkeypatch.setattr(matcher, "SLOW_SHORTCUT_SECONDS", 60)
    keyboard = plug()
    listener = await listen("devices: 1", key="Control_R", backend="evdev")
    listener.hotkeys.set_listening(running)
    keyboard.send(("KEY_RIGHTCTRL", 1))
    await listener.expect("press")
    keyboard.send(*tap("KEY_C"), ("KEY_RIGHTCTRL", 0))
    await listener.expect("press", *calls)


async def test_two_modifiers_work_in_either_order(plug, listen):
    keyboard = plug()
    listener = await listen("devices: 1", key="ctrl+super", backend="evdev")
    keyboard.send(*tap("KEY_LEFTMETA"), ("KEY_LEFTCTRL", 1), *tap("KEY_LEFTMETA"))
    keyboard.send(("KEY_LEFTCTRL", 0), ("KEY_LEFTMETA", 1), *tap("KEY_LEFTCTRL"))
    keyboard.send(("KEY_LEFTMETA", 0))
    await listener.expect("press", "release", "press", "release")
