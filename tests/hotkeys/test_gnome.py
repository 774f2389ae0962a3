"""The custom shortcut on a real GNOME Shell that has no GlobalShortcuts portal."""

import time

import pytest

from granited.hotkeys import gnome
from granited.hotkeys.settings import HotkeySettings
from granited.service.hold import REPEAT_SECONDS
from tests.e2e.workplace import SHORT
from tests.support.daemon import Daemon
from tests.support.gnome import REMOTE, Gnome
from tests.support.session import GRANITED, wait_for
from tests.support.speech import spoken, words

F9 = 67


def test_the_shortcut_toggles_once_however_long_it_is_held(session, monkeypatch):
    shell = Gnome(session, xwayland=False)
    session.enter_here(monkeypatch)
    if not gnome.shortcut_needed():
        pytest.skip("this GNOME has the portal")
    gnome.add_shortcut(GRANITED, HotkeySettings())
    session.spawn("/usr/libexec/gsd-media-keys")
    daemon = Daemon(session)
    field = shell.open()
    wait_for(lambda: shell.shows(field))
    wait_for(lambda: "GNOME's custom shortcut" in daemon.request("status")["hotkey"], 60)

    def hold(seconds):
        for down in (True, False):
            shell._call(shell._remote, f"{REMOTE}.Session", "NotifyKeyboardKeycode", "ub", F9, down)
            time.sleep(seconds if down else 0)

    hold(0.8)  # Auto-repeat begins after 0.5 s.
    daemon.wait_state("listening")
    shell.pipewire.play(spoken(SHORT))
    time.sleep(REPEAT_SECONDS)
    assert len(daemon.seen("state", state="listening")) == 1
    hold(0)
    wait_for(lambda: daemon.state != "listening")
    text = daemon.wait_event("done")["text"]
    assert words(text) == words(SHORT)
    field.expect(text)
