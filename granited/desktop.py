"""The graphical session, which may start after the daemon does, or be replaced under it."""

import json
import os
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

if TYPE_CHECKING:
    from Xlib.display import Display

APP_ID = "org.granited.Dictation1"
"""The name of the .desktop file, by which portals and notification servers know granited."""

SESSION_VARIABLES = (
    "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE",
    "SWAYSOCK", "I3SOCK", "HYPRLAND_INSTANCE_SIGNATURE", "NIRI_SOCKET", "XMODIFIERS",
)  # fmt: skip


@dataclass(frozen=True)
class Desktop:
    protocol: Literal["wayland", "x11"]
    """Wayland wins where both are there, since Xwayland reaches only some windows."""
    address: str
    """The path of the compositor's socket, or the name of the X display."""
    names: tuple[str, ...] = ()
    """XDG_CURRENT_DESKTOP in lower case, such as ("ubuntu", "gnome")."""

    @classmethod
    def find(cls) -> Self | None:
        """The running desktop. It blocks briefly, and is cheap enough for each dictation.

        If this process's environment names none, that of the systemd user manager is tried, and
        copied to `os.environ` for libraries and child processes.
        """
        if desktop := cls._named_in(dict(os.environ)):
            return desktop
        manager = _manager_environment()
        if desktop := cls._named_in(manager):
            for name in SESSION_VARIABLES:
                if name in manager:
                    os.environ[name] = manager[name]
                else:
                    os.environ.pop(name, None)
        return desktop

    def open_x11(self) -> Display:
        """A python-xlib connection to the X server, which on Wayland is Xwayland."""
        from granited.xlib import Display

        return Display(self.address if self.protocol == "x11" else None)

    @classmethod
    def _named_in(cls, environment: dict[str, str]) -> Self | None:
        names = tuple(filter(None, environment.get("XDG_CURRENT_DESKTOP", "").lower().split(":")))
        if display := environment.get("WAYLAND_DISPLAY"):
            path = str(Path(environment.get("XDG_RUNTIME_DIR", "/"), display))
            if _answers(path):
                return cls("wayland", path, names)
        if display := environment.get("DISPLAY"):
            host, _, number = display.partition(":")
            path = f"/tmp/.X11-unix/X{number.partition('.')[0]}"
            if host or _answers(path) or _answers(f"\0{path}"):
                return cls("x11", display, names)
        return None


def _answers(path: str) -> bool:
    """A server that crashed leaves its socket behind, so only connecting tells."""
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(path) == 0


def _manager_environment() -> dict[str, str]:
    command = (
        "busctl", "--user", "--auto-start=no", "--json=short", "get-property",
        "org.freedesktop.systemd1", "/org/freedesktop/systemd1",
        "org.freedesktop.systemd1.Manager", "Environment",
    )  # fmt: skip
    try:
        reply = subprocess.run(command, capture_output=True, check=True, timeout=2)
    except OSError, subprocess.SubprocessError:
        return {}
    return dict(entry.split("=", 1) for entry in json.loads(reply.stdout)["data"])
