"""The bindings that `granited setup` prints, in real sway and i3, and GNOME's custom shortcut."""

import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from granited.errors import GranitedError
from granited.hotkeys import gnome, snippets
from granited.hotkeys.chord import Chord
from granited.hotkeys.settings import HotkeySettings
from granited.testing import dictate
from tests.support.session import wait_for
from tests.support.sway import Sway


class Recorder:
    """A command that notes its argument. Any user may run it, as sway may be another."""

    def __init__(self, session):
        folder = Path(session.enter_context(tempfile.TemporaryDirectory(prefix="my bin ")))
        folder.chmod(0o755)
        self.log, script = folder / "log", folder / "granited"
        self.log.touch()
        self.log.chmod(0o666)
        script.write_text(f"#!/bin/sh\necho $1 >> '{self.log}'\n")
        script.chmod(0o755)
        self.command = f"'{script}'"

    def bindings(self, compositor, key):
        return snippets.fill_in(f"{compositor}.conf", self.command, Chord.parse(key))

    def expect(self, *calls):
        wait_for(lambda: len(self.log.read_text().split()) >= len(calls), what=calls)
        assert self.log.read_text().split() == list(calls)


@pytest.mark.parametrize(
    "key, down, up",
    [
        ("F9", ["-P", "F9"], ["-p", "F9"]),
        ("super+d", ["-M", "logo", "-P", "d"], ["-m", "logo", "-p", "d"]),
    ],
)
def test_sway_keeps_the_release_when_text_is_typed_during_a_hold(
    session, monkeypatch, key, down, up
):
    granited = Recorder(session)
    field = Sway(session, granited.bindings("sway", key)).open()
    # The "-" holds the key for as long as standard input stays open.
    keyboard = session.spawn("wtype", *down, "-", *up, stdin=subprocess.PIPE)
    granited.expect("press")
    session.enter_here(monkeypatch)
    config = '[plugins.keystrokes]\nroute = "keys"'
    assert dictate("Typed, While Held", plugins=["keystrokes"], config=config).errors == []
    field.expect("Typed, While Held")
    time.sleep(0.8)  # Auto-repeat would begin after 0.6 s.
    granited.expect("press")
    keyboard.stdin.close()
    granited.expect("press", "release")
    assert field.text == "Typed, While Held"


@pytest.mark.parametrize("key, modifiers", [("F9", []), ("super+d", ["Super_L"])])
def test_i3_gives_one_press_and_one_release(session, x11, key, modifiers):
    granited = Recorder(session)
    config = session.root / "i3.conf"
    ready = f"exec --no-startup-id {granited.command} ready\n"
    config.write_text("# i3 config file (v4)\n" + granited.bindings("i3", key) + ready)
    session.spawn("i3", "-c", config)
    granited.expect("ready")
    key = key.removeprefix("super+")
    x11.xdotool("keydown", *modifiers, key)
    granited.expect("ready", "press")
    time.sleep(1)  # Auto-repeat would begin after 0.66 s.
    x11.xdotool("keyup", *modifiers, key)
    granited.expect("ready", "press", "release")
    wait_for(lambda: "default" in session.run("i3-msg", "-t", "get_binding_state").stdout)


@pytest.mark.parametrize(
    "file, key, line",
    [
        ("hyprland.conf", "F9", "bindrti = , F9, exec, '/my bin/granited' release"),
        (
            "hyprland.conf",
            "ctrl+super+d",
            "bindrt = CTRL SUPER, d, exec, '/my bin/granited' release",
        ),
        ("hyprland.conf", "F8", "bind = , F7, exec, '/my bin/granited' cancel"),
        ("niri.kdl", "alt+space", 'Alt+space repeat=false { spawn "/my bin/granited" "toggle"; }'),
        (
            "sway.conf",
            "Control_R",
            '# To use Control_R instead, set backend = "evdev" under [hotkey].',
        ),
    ],
)
def test_the_key_and_the_command_are_filled_in(file, key, line):
    assert line in snippets.fill_in(file, "'/my bin/granited'", Chord.parse(key)).splitlines()


def test_only_a_desktop_with_bindings_gets_a_snippet(session, sway, monkeypatch):
    session.enter_here(monkeypatch)
    assert "bindsym --release F8 exec g release" in snippets.snippet("g", HotkeySettings("F8"))
    assert not gnome.shortcut_needed()
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "Hyprland")
    assert "bind = , F9, exec, g press" in snippets.snippet("g", HotkeySettings())
    (session.home / ".config/hypr").mkdir()
    (session.home / ".config/hypr/hyprland.lua").touch()
    lua = snippets.snippet("g", HotkeySettings("ctrl+d"))
    assert 'hl.bind("CTRL + d", hl.dsp.exec_cmd([[g press]]))' in lua
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "KDE")
    assert snippets.snippet("g", HotkeySettings()) is None


def test_the_gnome_shortcut_comes_and_goes_beside_the_users_own(session, monkeypatch):
    def gsettings(*arguments):
        return session.run("gsettings", *arguments, check=True).stdout.strip()

    session.start_bus()
    session.enter_here(monkeypatch)
    gsettings("set", gnome.MEDIA_KEYS, "custom-keybindings", "['/mine/']")
    for _ in range(2):
        gnome.add_shortcut("'/my bin/granited'", HotkeySettings("ctrl+alt+d"))
    assert gsettings("get", gnome.MEDIA_KEYS, "custom-keybindings") == str(["/mine/", gnome.PATH])
    assert gsettings("get", gnome.SHORTCUT, "binding") == "'<Control><Alt>d'"
    assert gsettings("get", gnome.SHORTCUT, "command") == "\"'/my bin/granited' press\""
    gnome.remove_shortcut()
    assert gsettings("get", gnome.MEDIA_KEYS, "custom-keybindings") == "['/mine/']"
    assert gsettings("get", gnome.SHORTCUT, "binding") == "''"


def test_a_gnome_shortcut_that_was_not_kept_is_an_error(session, monkeypatch):
    session.enter_here(monkeypatch)
    with pytest.raises(GranitedError, match="inside the desktop session"):
        gnome.add_shortcut("granited", HotkeySettings())
