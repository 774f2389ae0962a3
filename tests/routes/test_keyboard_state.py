"""The user's modifiers, locks and keymap, which X11 shares between all keyboards."""

import contextlib
import os
import signal
import subprocess

import pytest
from Xlib import X

from granited.desktop import Desktop
from tests.support.keystrokes import TEXT, Keystrokes, spawn_dictation
from tests.support.session import wait_for
from tests.support.sway import Sway

SECOND_GROUP = 1 << 13


@pytest.fixture
def display(desktops, cleanup):
    name = desktops("x11").session.env["DISPLAY"]
    return cleanup.enter_context(contextlib.closing(Desktop("x11", name).open_x11()))


def modifiers(display):
    return display.screen().root.query_pointer().mask


def tap(display, code):
    display.xtest_fake_input(X.KeyPress, code)
    display.xtest_fake_input(X.KeyRelease, code)
    display.sync()


@pytest.mark.parametrize("key", ["Control_R", "Super_L", "Shift_L"])
def test_text_waits_for_a_held_modifier_and_makes_no_chord(scene, display, key):
    desktop, keys, field = scene("x11")
    desktop.xdotool("keydown", key)
    held = modifiers(display)
    keys.dictate("a quick", " brown", " fox")
    keys.dictate(" and more")
    assert (field.text, modifiers(display)) == ("", held)
    desktop.xdotool("keyup", key)
    field.expect("a quick brown fox and more", chords=[])
    assert (modifiers(display), keys.reports) == (0, [])


def test_ibus_writes_while_a_modifier_is_held(scene, cleanup):
    desktop, keys, field = scene("ibus")
    desktop.xdotool("keydown", "Control_R")
    cleanup.callback(desktop.xdotool, "keyup", "Control_R")
    keys.dictate("a quick", " brown", " fox")
    field.expect("a quick brown fox", chords=[])


def test_a_virtual_keyboard_writes_while_a_modifier_is_held(scene, cleanup):
    desktop, keys, field = scene("sway", route="keys")
    holder = desktop.session.spawn("wtype", "-M", "ctrl", "-k", "F7", "-s", "100000")
    cleanup.callback(desktop.session.end, holder)
    field.expect(chords=["F7"])
    keys.dictate("a quick", " brown", " fox")
    field.expect("a quick brown fox", chords=["F7"])


def test_text_waits_while_a_hotkey_daemon_has_the_keyboard(scene, display):
    desktop, keys, field = scene("x11")
    display.screen().root.grab_key(75, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeAsync)
    display.sync()
    desktop.xdotool("keydown", "F9")
    keys.dictate("held")
    desktop.xdotool("keyup", "F9")
    field.expect("held")


def test_caps_lock_and_the_second_layout_change_nothing_and_stay_on(scene, cleanup, display):
    desktop, keys, field = scene("x11")
    switch = ("setxkbmap", "-layout", "us,ru", "-option", "", "-option", "grp:sclk_toggle")
    desktop.session.run(*switch, check=True)
    cleanup.callback(desktop.set_layout, "us")
    for caps_lock_or_scroll_lock in (66, 78):
        tap(display, caps_lock_or_scroll_lock)
        cleanup.callback(tap, display, caps_lock_or_scroll_lock)
    assert modifiers(display) == X.LockMask | SECOND_GROUP
    keys.dictate(TEXT)
    field.expect(TEXT)
    assert modifiers(display) == X.LockMask | SECOND_GROUP


def test_the_layout_may_change_between_commits(scene, cleanup):
    desktop, keys, field = scene("x11")
    cleanup.callback(desktop.set_layout, "us")
    keys.start()
    for count, layout in enumerate(("de", "ru", "fr"), 1):
        desktop.set_layout(layout)
        keys.commit(TEXT)
        field.expect(TEXT * count)
    keys.stop()


def test_an_application_that_is_paused_reads_the_right_keymap(scene):
    desktop, keys, field = scene("x11")
    before = desktop.keymap()
    os.kill(field.process.pid, signal.SIGSTOP)
    keys.dictate(TEXT)
    with pytest.raises(AssertionError):
        wait_for(lambda: desktop.keymap() == before, timeout=2.5)
    os.kill(field.process.pid, signal.SIGCONT)
    field.expect(TEXT)
    wait_for(lambda: desktop.keymap() == before)


def test_a_crash_leaves_no_key_down_and_the_next_run_mends_the_keymap(scene, display):
    desktop, keys, field = scene("x11")
    keys.close()
    before = desktop.keymap()
    process = spawn_dictation(desktop.session, "É 日本 Ab " * 20_000, env={"LANG": "C"})
    wait_for(lambda: field.text.startswith("É 日本 Ab "))
    process.kill()
    process.wait()
    assert not any(display.query_keymap())
    assert desktop.keymap() != before
    scene("x11")[1].close()
    assert desktop.keymap() == before


def test_typing_during_a_hold_does_not_cost_sway_the_release(session):
    sway = Sway(session, "bindsym --no-repeat F9 mark pressed\nbindsym --release F9 mark released")
    field = sway.open("qt")
    with Keystrokes(session) as keys:
        # wtype holds the key until its input ends.
        holder = session.spawn("wtype", "-P", "F9", "-", "-p", "F9", stdin=subprocess.PIPE)
        wait_for(lambda: "pressed" in sway.swaymsg("-t", "get_marks"))
        keys.dictate("Grüße")
        field.expect("Grüße")
        assert "released" not in sway.swaymsg("-t", "get_marks")
        holder.stdin.close()
        wait_for(lambda: "released" in sway.swaymsg("-t", "get_marks"))
