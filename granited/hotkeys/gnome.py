"""A custom shortcut, for GNOME on Wayland before 48. It tells of presses only, so it toggles."""

import ast
import re
import subprocess

from granited.desktop import Desktop
from granited.errors import GranitedError
from granited.hotkeys.settings import HotkeySettings

FIRST_WITH_PORTAL = 48
MEDIA_KEYS = "org.gnome.settings-daemon.plugins.media-keys"
PATH = "/org/gnome/settings-daemon/plugins/media-keys/custom-keybindings/granited/"
SHORTCUT = f"{MEDIA_KEYS}.custom-keybinding:{PATH}"


def shortcut_needed() -> bool:
    desktop = Desktop.find()
    if not (desktop and desktop.protocol == "wayland" and "gnome" in desktop.names):
        return False
    try:
        version = re.search(r"\d+", _run("gnome-shell", "--version"))
    except GranitedError:
        return False
    return version is not None and int(version[0]) < FIRST_WITH_PORTAL


def has_shortcut() -> bool:
    try:
        return PATH in _shortcuts()
    except GranitedError:
        return False


def add_shortcut(command: str, settings: HotkeySettings) -> None:
    """`command` runs granited, and is quoted as for a shell."""
    if settings.chord.passive:
        raise GranitedError(f"GNOME cannot bind {settings.chord}: choose another key")
    parts = settings.chord.spell(ctrl="<Control>", alt="<Alt>", shift="<Shift>", super="<Super>")
    # GNOME runs it again at each auto-repeat. Unlike `toggle`, a run of `press` counts once.
    values = {"name": "Dictate", "command": f"{command} press", "binding": "".join(parts)}
    for key, value in values.items():
        _run("gsettings", "set", SHORTCUT, key, repr(value))
    _set_shortcuts([*(path for path in _shortcuts() if path != PATH), PATH])
    # Without a session bus, gsettings drops the change and still exits with 0.
    if not has_shortcut():
        raise GranitedError("GNOME did not keep the shortcut: run this inside the desktop session")


def remove_shortcut() -> None:
    if has_shortcut():
        _set_shortcuts([path for path in _shortcuts() if path != PATH])
        _run("gsettings", "reset-recursively", SHORTCUT)


def _shortcuts() -> list[str]:
    # GVariant writes a list of strings as Python does, but for the type of an empty one.
    listing = _run("gsettings", "get", MEDIA_KEYS, "custom-keybindings")
    return list(ast.literal_eval(listing.removeprefix("@as ")))


def _set_shortcuts(paths: list[str]) -> None:
    _run("gsettings", "set", MEDIA_KEYS, "custom-keybindings", repr(paths))


def _run(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except OSError as error:
        raise GranitedError(f"cannot run {command[0]}: {error.strerror}") from None
    except subprocess.CalledProcessError as error:
        raise GranitedError(f"{command[0]} failed: {' '.join(error.stderr.split())}") from None
