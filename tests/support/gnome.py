"""Headless GNOME Shell on Wayland, with the IBus that it starts."""

import asyncio
import re
import threading
import time

from dbus_fast import Message
from dbus_fast.aio import MessageBus

from tests.support.pipewire import PipeWire
from tests.support.session import wait_for
from tests.support.sway import WaylandDesktop
from tests.support.x11 import TOOLKITS

REMOTE = "org.gnome.Mutter.RemoteDesktop"
KEYCODES = {"Tab": 15, "y": 21, "a": 30, "s": 31, "shift": 42, "alt": 56, "space": 57}
SETTINGS = """
[org/gnome/desktop/interface]
enable-animations=false
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
"""


class Gnome(WaylandDesktop):
    """Starts the shell, its buses and PipeWire, and puts them in the session's environment."""

    def __init__(self, session, xwayland=True):
        self.session = session
        session.env |= TOOLKITS | {
            "XDG_CURRENT_DESKTOP": "GNOME", "XDG_SESSION_TYPE": "wayland", "LP_NUM_THREADS": "1",
            "WAYLAND_DISPLAY": "wayland-0", "QT_QPA_PLATFORM": "wayland",
            "GSETTINGS_BACKEND": "keyfile", "GTK_USE_PORTAL": "0",
        }  # fmt: skip
        settings = session.home / ".config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text(SETTINGS)
        session.start_bus("system_bus")
        self.pipewire = PipeWire(session)
        self.server = session.spawn(
            "gnome-shell", "--headless", "--wayland", "--virtual-monitor", "800x600",
            "--wayland-display", "wayland-0", "--sm-disable", *([] if xwayland else ["--no-x11"]),
        )  # fmt: skip
        wait_for(lambda: "GNOME Shell started" in self.server.log.read_text(), 120, "GNOME Shell")
        if xwayland:
            display = re.search(r"public X11 display (:\d+)", self.server.log.read_text())[1]
            [cookie] = session.runtime.glob(".mutter-Xwaylandauth.*")
            session.env |= {"DISPLAY": display, "XAUTHORITY": str(cookie)}
        self._plug_keyboard()
        shell = ("org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell", "OverviewActive")
        session.run("busctl", "--user", "set-property", *shell, "b", "false", check=True)
        wait_for(self.engine, what="IBus")

    def _plug_keyboard(self):
        """Mutter's private remote desktop is the user's keyboard, while its caller lasts."""
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.session.callback(self._loop.call_soon_threadsafe, self._loop.stop)

        async def connect():
            return await MessageBus(self.session.env["DBUS_SESSION_BUS_ADDRESS"]).connect()

        self._bus = asyncio.run_coroutine_threadsafe(connect(), self._loop).result(30)
        [self._remote] = self._call("/org/gnome/Mutter/RemoteDesktop", REMOTE, "CreateSession")
        self._call(self._remote, f"{REMOTE}.Session", "Start")
        self.press("shift")

    def _call(self, path, interface, member, signature="", *body):
        message = Message(REMOTE, path, interface, member, signature=signature, body=list(body))
        return asyncio.run_coroutine_threadsafe(self._bus.call(message), self._loop).result(30).body

    def press(self, chord):
        """The user presses a key, named as on a US keyboard, such as alt+s."""
        codes = [KEYCODES[key] for key in chord.split("+")]
        for code, down in [(code, True) for code in codes] + [(code, False) for code in codes]:
            self._call(self._remote, f"{REMOTE}.Session", "NotifyKeyboardKeycode", "ub", code, down)

    def allow_remote_control(self, field):
        """Answer the portal's dialog, once it has taken the focus from `field`."""
        field.expect(focused=False, timeout=60)
        time.sleep(1)  # Nothing tells when it is drawn.
        for key in ("Tab", "space", "alt+s"):
            self.press(key)
            time.sleep(0.2)

    def engine(self):
        return self.session.run("ibus", "engine").stdout.strip()

    def set_layout(self, layout):
        sources = ("org.gnome.desktop.input-sources", "sources", f"[('xkb', '{layout}')]")
        self.session.run("gsettings", "set", *sources, check=True)
        probe = self.open()
        wanted = {"us": "ay", "de": "az", "fr": "qy", "ru": "фн"}[layout]
        wait_for(lambda: probe.text.endswith(wanted) or self.press("a+y") or time.sleep(0.2))
        probe.close()

    def shows(self, field):
        """The shell tells nobody of its windows, but gives IBus the focus for a text field."""
        context = ("org.freedesktop.IBus", "/org/freedesktop/IBus", "org.freedesktop.IBus")
        address = self.session.run("ibus", "address").stdout.strip()
        call = ("busctl", f"--address={address}", "call", *context, "CurrentInputContext")
        return "InputContext_2" in self.session.run(*call).stdout
