"""Displays that come late, restart, or are not what they seem. systemd is a stand-in here."""

import asyncio
import os
import subprocess

import pytest
from dbus_fast import Message, Variant

from granited.desktop import Desktop
from tests.support.sway import Sway
from tests.support.x11 import X11


@pytest.fixture
async def manager(serve, monkeypatch):
    """The environment of the user's service manager."""
    environment = {"LANG": "C"}

    def answer(bus, call):
        assert call.body == ["org.freedesktop.systemd1.Manager", "Environment"]
        entries = [f"{name}={value}" for name, value in environment.items()]
        return Message.new_method_return(call, "v", [Variant("as", entries)])

    await serve("org.freedesktop.systemd1", answer)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "XMODIFIERS"):
        monkeypatch.setenv(name, "")  # So that what is adopted is put back after the test.
    return environment


@pytest.mark.parametrize("key, keycode", [("F9", "75"), ("Control_R", "105")])
async def test_a_display_that_comes_late_or_restarts_is_used(
    session, manager, listen, key, keycode
):
    listener = await listen("waiting for a display", key=key)
    first = X11(session)
    manager["DISPLAY"] = session.env["DISPLAY"]
    await listener.expect_status("X11")
    first.xdotool("keydown", keycode)
    await listener.expect("press")

    second = X11(session)
    session.end(first.server)
    await listener.expect("press", "release")
    await listener.expect_status("waiting for a display")
    manager["DISPLAY"] = session.env["DISPLAY"]
    await listener.expect_status("X11")
    second.xdotool("key", keycode)
    await listener.expect("press", "release", "press", "release")
    assert listener.reports == []


async def test_a_crashed_compositor_gives_way_to_the_next_session(session, manager, listen):
    sway = Sway(session)
    listener = await listen("sway's own bindings")
    sway.server.kill()
    X11(session)
    manager |= {"XMODIFIERS": "@im=fcitx", "DISPLAY": session.env["DISPLAY"]}
    await listener.expect_status("X11 grab")
    assert await asyncio.to_thread(Desktop.find) == Desktop("x11", session.env["DISPLAY"])
    assert "WAYLAND_DISPLAY" not in os.environ
    assert os.environ["XMODIFIERS"] == "@im=fcitx"


async def test_xwayland_is_never_taken_for_x11(session, sway, listen):
    xwayland = session.spawn("Xwayland", "-displayfd", "1", "-noreset", stdout=subprocess.PIPE)
    with xwayland.stdout as output:
        session.env["DISPLAY"] = f":{int(output.readline())}"
    await listen("sway's own bindings")
    await listen("would miss every Wayland window", backend="x11")
    del session.env["WAYLAND_DISPLAY"]
    listener = await listen("is Xwayland")
    assert "import-environment WAYLAND_DISPLAY" in listener.hotkeys.remedy
