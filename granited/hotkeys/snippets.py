"""The key bindings in contrib/compositors, filled in with the user's key and command."""

import json
import os
import re
import shlex

from granited import paths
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
    uses_lua = name == "hyprland" and (paths.config_dir().parent / "hypr/hyprland.lua").exists()
    return fill_in("hyprland.lua" if uses_lua else COMPOSITORS[name][0], command, settings.chord)


def fill_in(file: str, command: str, chord: Chord) -> str:
    text = (FOLDER / file).read_text(encoding="utf-8")
    if chord.passive:
        comment = text.partition(" ")[0]
        text += f'{comment} To use {chord} instead, set backend = "evdev" under [hotkey].\n'
    else:
        text = _with_key(file, text, chord)
    if file == "niri.kdl":
        words = (json.dumps(word, ensure_ascii=False) for word in shlex.split(command))
        return text.replace('"granited"', " ".join(words))
    return re.sub(r"granited(?= (press|release|cancel))", lambda _: command, text)


def _with_key(file: str, text: str, chord: Chord) -> str:
    if file == "niri.kdl":
        parts = chord.spell(ctrl="Ctrl", alt="Alt", shift="Shift", super="Super")
        return text.replace("F9", "+".join(parts))
    if file.startswith("hyprland"):
        *modifiers, key = chord.spell(ctrl="CTRL", alt="ALT", shift="SHIFT", super="SUPER")
        if key == "F8":  # It cancels otherwise.
            text = text.replace("F8", "F7")
        if modifiers:
            # Ignoring modifiers would take the key's release from applications at all times.
            text = text.replace("bindrti", "bindrt").replace(", ignore_mods = true", "")
        if file == "hyprland.lua":
            return text.replace("F9", " + ".join([*modifiers, key]))
        return text.replace("= , F9", f"= {' '.join(modifiers)}, {key}")
    keys = "+".join(chord.spell(ctrl="Control", alt="Mod1", shift="Shift", super="Mod4"))
    text = text.replace("F9", keys)
    if file == "i3.conf" and chord.modifiers:
        # The modifiers may come up before the key does.
        text = re.sub(r".*--release.*\n", lambda m: m[0] + m[0].replace(keys, chord.key), text)
    return text
