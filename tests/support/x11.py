"""A real X server with no screen, with or without IBus."""

import contextlib
import subprocess

import pytest

from granited.desktop import Desktop
from tests.support.fields import Field
from tests.support.session import wait_for

TOOLKITS = {
    "GSK_RENDERER": "cairo",
    "NO_AT_BRIDGE": "1",
    "GTK_A11Y": "none",
    "GIO_USE_VFS": "local",
}


class X11:
    """Starts Xvfb and puts DISPLAY in the session's environment."""

    def __init__(self, session, size="800x600", name=None):
        self.session = session
        self.server = session.spawn(
            "Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset", "-nolisten", "tcp",
            *([name] if name else []),
            stdout=subprocess.PIPE,
        )  # fmt: skip
        with self.server.stdout as output:
            session.env |= TOOLKITS | {"DISPLAY": f":{int(output.readline())}"}

    def start_ibus(self, engine="xkb:us::eng"):
        """Applications opened from now on use IBus."""
        self.session.env |= {"GTK_IM_MODULE": "ibus", "QT_IM_MODULE": "ibus"}
        self.session.env |= {"XMODIFIERS": "@im=ibus"}
        self.ibus = self.session.spawn(
            "ibus-daemon", "--panel=disable", "--emoji-extension=disable", "--config=disable",
            "--xim",
        )  # fmt: skip
        wait_for(lambda: self.session.run("ibus", "engine", engine) and self.engine() == engine)
        wait_for(lambda: "ibus" in self.session.run("xprop", "-root", "XIM_SERVERS").stdout)

    def engine(self):
        return self.session.run("ibus", "engine").stdout.strip()

    def open(self, app="gtk", env=None):
        """Start an application, and return its focused `Field`."""
        field = Field(self.session, app, env)
        self.focus(field)
        return field

    def focus(self, field):
        # There is no window manager to do it.
        command = ("xdotool", "search", "--onlyvisible", "--name", field.title, "windowfocus")
        wait_for(lambda: self.session.run(*command) and field.state["focused"], 60, "the focus")

    def xdotool(self, *arguments):
        return self.session.run("xdotool", *arguments, check=True).stdout

    def press(self, key):
        """The user presses a key, such as Left."""
        self.xdotool("key", key)

    def set_layout(self, layout, variant=""):
        self.session.run("setxkbmap", "-layout", layout, "-variant", variant, check=True)

    def keymap(self):
        display = Desktop("x11", self.session.env["DISPLAY"]).open_x11()
        with contextlib.closing(display):
            return [list(row[:2]) for row in display.get_keyboard_mapping(8, 248)]

    def clipboard(self, kind="UTF8_STRING"):
        command = ("xclip", "-selection", "clipboard", "-o", "-t", kind)
        return self.session.run(*command, text=False).stdout

    def copy(self, data, kind="UTF8_STRING"):
        command = ("xclip", "-quiet", "-selection", "clipboard", "-t", kind)
        with self.session.spawn(*command, stdin=subprocess.PIPE).stdin as pipe:
            pipe.write(data)
        wait_for(lambda: self.clipboard(kind) == data)


@pytest.fixture
def x11(session):
    return X11(session)
