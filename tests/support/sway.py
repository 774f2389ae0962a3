"""Headless sway."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.fields import Field
from tests.support.session import wait_for
from tests.support.x11 import TOOLKITS

NOBODY = 65534
HEADLESS = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}


class WaylandDesktop:
    def clipboard(self, kind="text/plain;charset=utf-8"):
        return self.session.run("wl-paste", "--no-newline", "--type", kind, text=False).stdout

    def copy(self, data, kind="text/plain;charset=utf-8"):
        self.session.spawn("wl-copy", "--type", kind, stdin=subprocess.PIPE).communicate(data, 30)

    def open(self, app="gtk", env=None):
        """Start an application, and return its focused `Field`."""
        field = Field(self.session, app, env)
        if app == "terminal":  # foot reports only changes of focus.
            wait_for(lambda: self.shows(field), what="the terminal's window")
        else:
            field.expect(focused=True, timeout=60)
        return field


class Sway(WaylandDesktop):
    """Starts sway and puts WAYLAND_DISPLAY and SWAYSOCK in the session's environment.

    sway refuses to run as root, so there it runs as nobody, and so does what it `exec`s.
    """

    def __init__(self, session, config=""):
        self.session = session
        self.runtime = Path(session.enter_context(tempfile.TemporaryDirectory(prefix="sway-")))
        (self.runtime / "config").write_text(f"xwayland disable\nswaybg_command -\n{config}\n")
        user = {"user": NOBODY, "group": NOBODY} if os.getuid() == 0 else {}
        if user:
            os.chown(self.runtime, NOBODY, NOBODY)
        session.env.pop("SWAYSOCK", None)  # of an earlier sway
        self.server = session.spawn(
            "sway", "-c", self.runtime / "config",
            env=HEADLESS | {"XDG_RUNTIME_DIR": str(self.runtime)}, cwd="/", **user,
        )  # fmt: skip
        [control] = wait_for(lambda: list(self.runtime.glob("sway-ipc.*")), what="sway")
        socket = session.runtime / "wayland-1"
        socket.unlink(missing_ok=True)
        socket.symlink_to(self.runtime / "wayland-1")
        session.env |= TOOLKITS | {"WAYLAND_DISPLAY": socket.name, "SWAYSOCK": str(control)}
        session.env |= {"XDG_CURRENT_DESKTOP": "sway", "QT_QPA_PLATFORM": "wayland"}
        wait_for(lambda: self.swaymsg("-t", "get_seats"), what="sway")
        # A seat with no keyboard gives no window the focus.
        session.spawn("wtype", "-s", "2000000")
        wait_for(lambda: "keyboard" in self.swaymsg("-t", "get_inputs"), what="a keyboard")

    def swaymsg(self, *arguments):
        return self.session.run("swaymsg", *arguments).stdout

    def shows(self, field):
        return field.title in self.swaymsg("-t", "get_tree")

    def focus(self, field):
        self.swaymsg(f"[title={field.title}] focus")
        field.expect(focused=True)

    def press(self, key):
        """The user presses a key, such as Left."""
        self.session.run("wtype", "-k", key, check=True)


@pytest.fixture
def sway(session):
    return Sway(session)
