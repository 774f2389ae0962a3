"""The grab and the passive listener, on a real X server."""

import asyncio
import contextlib
import signal

import pytest
from Xlib import XK, X
from Xlib.ext import xtest

from granited.hotkeys.chord import Chord
from granited.hotkeys.x11_grab import Grab
from granited.xlib import Display
from tests.support.session import wait_for


class App:
    """A focused window that notes each key it gets, and a keyboard to press them on."""

    def __init__(self, address):
        self.display = Display(address)
        self.root = self.display.screen().root
        mask = X.KeyPressMask | X.FocusChangeMask
        window = self.root.create_window(0, 0, 9, 9, 0, X.CopyFromParent, event_mask=mask)
        window.map()
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.display.sync()
        self._events = []

    def code(self, key):
        return self.display.keysym_to_keycode(XK.string_to_keysym(key))

    def down(self, *keys, kind=X.KeyPress):
        for key in keys:
            xtest.fake_input(self.display, kind, self.code(key))
        self.display.sync()

    def up(self, *keys):
        self.down(*keys, kind=X.KeyRelease)

    def tap(self, *keys):
        self.down(*keys)
        self.up(*reversed(keys))

    def events(self, kind):
        self.display.sync()
        while self.display.pending_events():
            self._events.append(self.display.next_event())
        return [event for event in self._events if event.type == kind]

    def count(self, key):
        return sum(event.detail == self.code(key) for event in self.events(X.KeyPress))

    def repeats(self, key):
        code = self.code(key)
        return bool(self.display.get_keyboard_control().auto_repeats[code // 8] & 1 << code % 8)

    def is_taken(self, key):
        """Press it with an unrelated key behind it, and see whether only that one arrives."""
        before, marks = self.count(key), self.count("m")
        self.tap(key)
        wait_for(lambda: self.tap("m") or self.count("m") > marks)
        return self.count(key) == before


@pytest.fixture
def app(x11, session):
    app = App(session.env["DISPLAY"])
    with contextlib.closing(app.display):
        yield app


async def test_a_long_hold_is_one_press_and_one_release_and_leaks_nothing(app, listen):
    listener = await listen("F9 (X11 grab)")
    app.down("F9")
    await asyncio.sleep(3)
    assert listener.calls == ["press"]
    app.up("F9")
    await listener.expect("press", "release")
    assert app.count("F9") == 0
    assert len(app.events(X.FocusOut)) == 1


async def test_typing_during_a_hold_arrives_and_keeps_the_release(app, listen):
    listener = await listen("grab")
    app.down("F9")
    await listener.expect("press")
    for _ in range(50):
        app.tap("Shift_L", "a")
    await listener.until(lambda: app.count("a") == 50)
    assert listener.calls == ["press"]
    app.up("F9")
    await listener.expect("press", "release")


async def test_a_press_in_the_middle_of_typing_loses_no_letter(app, listen):
    listener = await listen("grab")
    listener.hotkeys.set_listening(True)
    await listener.until(lambda: app.is_taken("Escape"))
    app.display.grab_server()  # So that granited cannot answer before the letters are sent.
    app.down("F9")
    for _ in range(20):
        app.tap("a")
    app.display.ungrab_server()
    await listener.until(lambda: app.count("a") == 20)


async def test_repeats_that_do_come_neither_restart_nor_leak(app, listen):
    listener = await listen("grab")
    app.display.change_keyboard_control(key=app.code("F9"), auto_repeat_mode=X.AutoRepeatModeOn)
    app.down("F9")
    await listener.until(lambda: len(app.events(X.FocusOut)) > 10)
    app.up("F9")
    await listener.expect("press", "release")
    assert app.count("F9") == 0


async def test_every_tap_is_heard_with_num_lock_and_caps_lock(app, listen):
    listener = await listen("grab")
    for taps, lock in enumerate(["Num_Lock", "Caps_Lock", "Num_Lock", "Caps_Lock"], 1):
        app.tap(lock)
        app.tap("F9")
        await listener.expect(*["press", "release"] * taps)


async def test_a_chord_leaves_its_plain_key_alone_and_outlasts_its_modifiers(app, listen):
    listener = await listen("ctrl+alt+space", key="Alt + Ctrl + Space")
    assert not app.is_taken("space")
    assert app.repeats("space")
    app.down("Control_L", "Alt_L")
    await listener.until(lambda: not app.repeats("space"))
    app.down("space")
    await listener.expect("press")
    app.up("Control_L", "Alt_L")
    await asyncio.sleep(1)
    assert listener.calls == ["press"]
    app.up("space")
    await listener.expect("press", "release")
    assert app.count("space") == 1
    await listener.until(lambda: app.repeats("space") and not app.is_taken("space"))


async def test_a_chord_follows_its_letter_to_another_layout(x11, app, listen):
    listener = await listen("grab", key="super+z")
    x11.set_layout("de")
    await listener.until(lambda: app.tap("Super_L", "y") or listener.calls)  # Its place on "us".


@pytest.mark.parametrize("key, held", [("F9", []), ("ctrl+space", ["Control_L"])])
async def test_escape_is_caught_only_while_listening(app, listen, key, held):
    listener = await listen("grab", key=key)
    assert not app.is_taken("Escape")
    listener.hotkeys.set_listening(True)
    app.down(*held)
    await listener.until(lambda: app.is_taken("Escape"))
    await listener.expect("cancel")
    listener.hotkeys.set_listening(False)
    await listener.until(lambda: not app.is_taken("Escape"))


async def test_closing_gives_the_key_back_as_it_was_and_ends_a_hold(app, listen):
    listener = await listen("grab")
    app.down("F9")
    await listener.expect("press")
    await listener.hotkeys.close()
    assert listener.calls == ["press", "release"]
    app.up("F9")
    assert app.repeats("F9")
    assert not app.is_taken("F9")


async def test_the_next_run_gives_back_the_auto_repeat_of_one_that_was_killed(session, app, listen):
    killed = Display(session.env["DISPLAY"])
    Grab(killed, Chord.parse("F8")).mute_repeat(True)
    killed.sync()
    killed.close()
    assert not app.repeats("F8")
    await listen("F9 (X11 grab)")
    assert (app.repeats("F8"), app.repeats("F9")) == (True, False)


async def test_a_key_that_is_taken_is_told_once_and_used_when_free(app, listen):
    app.root.grab_key(app.code("F9"), 0, False, X.GrabModeAsync, X.GrabModeAsync)
    app.display.sync()
    listener = await listen("another program has taken F9")
    await asyncio.sleep(0.8)
    app.root.ungrab_key(app.code("F9"), 0)
    app.display.sync()
    await listener.expect_status("F9 (X11 grab)")
    assert listener.reports == [
        "another program has taken F9: free it, or choose another key under [hotkey]"
    ]
    assert listener.hotkeys.remedy == ""


async def test_a_cancel_key_that_is_taken_is_told_and_the_hotkey_still_works(app, listen):
    app.root.grab_key(app.code("Escape"), 0, False, X.GrabModeAsync, X.GrabModeAsync)
    app.display.sync()
    listener = await listen("another program has taken Escape")
    app.tap("F9")
    await listener.expect("press", "release")


async def test_a_key_that_the_layout_lacks_is_named(x11, listen):
    await listen("the keyboard layout has no F35 key", key="F35")


async def test_a_stuck_server_does_not_hold_up_the_event_loop(x11, app, listen):
    listener = await listen("grab")
    x11.server.send_signal(signal.SIGSTOP)
    listener.hotkeys.set_listening(True)
    await asyncio.sleep(0.2)
    x11.server.send_signal(signal.SIGCONT)
    await listener.until(lambda: app.is_taken("Escape"))


async def test_right_ctrl_holds_and_taps_but_stays_a_modifier(app, listen):
    listener = await listen("Control_R (watched on X11)", key="right ctrl")
    app.tap("Control_R")
    await listener.expect("press", "release")
    app.tap("Control_R", "c")
    app.tap("Control_L")
    app.down("Control_R")
    await listener.expect("press", "release", "press")
    listener.hotkeys.set_listening(True)
    app.up("Control_R")
    await listener.expect("press", "release", "press", "release")
    assert app.count("c") == 1


async def test_a_mouse_button_holds(x11, listen):
    listener = await listen("watched", key="mouse9")
    x11.xdotool("click", "1", "click", "8", "mousedown", "9")
    await listener.expect("press")
    x11.xdotool("mouseup", "9")
    await listener.expect("press", "release")
