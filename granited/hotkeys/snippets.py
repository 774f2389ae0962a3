"""The key bindings in contrib/compositors, filled in with the user's key and command."""

import json
import os
import re
import shlex

from granited.desktop import Desktop
from granited.hotkeys.chord import Chord
from granited.hotkeys.settings import HotkeySettings
from granited.setup.files import DATA

FOLDER = DATA / "contrib/compositors"
# Each one's file, and the variable by which it is known.
COMPOSITORS = {
    "sway": ("sway.conf", "SWAYSOCK"),
    "hyprland": ("hyprland.conf", "HYPRLAND_INSTANCE_SIGNATURE"),
    "niri": ("niri.kdl", "NIRI_SOCKET"),
    "i3": ("i3.conf", "I3SOCK"),
}


def compositor(desktop: Desktop) -> str | None:
    """The desktop's name, if it is one that binds keys in a config file."""
    if desktop.names:
        return next((name for name in desktop.names if name in COMPOSITORS), None)
    return next((name for name, (_, sign) in COMPOSITORS.items() if sign in os.environ), None)


def snippet(command: str, settings: HotkeySettings) -> str | None:
    """Bindings for the running desktop, if it has any. `command` is quoted as for a shell."""
    desktop = Desktop.find()
    name = desktop and compositor(desktop)
    if not name or settings.backend == "evdev":
        return None
    return fill_in(name, command, settings.chord)


def fill_in(name: str, command: str, chord: Chord) -> str:
    text = (FOLDER / COMPOSITORS[name][0]).read_text(encoding="utf-8")
    if chord.passive:
        comment = text.partition(" ")[0]
        text += f'{comment} To use {chord} instead, set backend = "evdev" under [hotkey].\n'
    elif name == "hyprland":
        *modifiers, key = chord.spell(ctrl="CTRL", alt="ALT", shift="SHIFT", super="SUPER")
        text = text.replace("= , F9", f"= {' '.join(modifiers)}, {key}")
        if modifiers:
            # Ignoring modifiers would take the key's release from applications at all times.
            text = text.replace("bindrti", "bindrt")
    elif name == "niri":
        parts = chord.spell(ctrl="Ctrl", alt="Alt", shift="Shift", super="Super")
        text = text.replace("F9", "+".join(parts))
    else:
        keys = "+".join(chord.spell(ctrl="Control", alt="Mod1", shift="Shift", super="Mod4"))
        text = text.replace("F9", keys)
        if name == "i3" and chord.modifiers:
            # The modifiers may come up before the key does.
            text = re.sub(r".*--release.*\n", lambda m: m[0] + m[0].replace(keys, chord.key), text)
    if name == "niri":
        words = (json.dumps(word, ensure_ascii=False) for word in shlex.split(command))
        return text.replace('"granited"', " ".join(words))
    return re.sub(r"granited(?= (press|release|cancel))", lambda _: command, text)
