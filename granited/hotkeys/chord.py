"""A key with its modifiers, as the config spells it: "F9", "ctrl+alt+d", "Control_R", "mouse8"."""

import difflib
import functools
from dataclasses import dataclass
from typing import Self

from Xlib.keysymdef import latin1, miscellany, xf86, xkb

# The keys that make each modifier. The first stands for it where a chord ends in a modifier.
MODIFIERS = {
    "ctrl": ("Control_L", "Control_R"),
    "alt": ("Alt_L", "Alt_R"),
    "shift": ("Shift_L", "Shift_R"),
    "super": ("Super_L", "Super_R"),
}
MODIFIER_OF = {key: modifier for modifier, keys in MODIFIERS.items() for key in keys}
ALT_GR = "ISO_Level3_Shift"
# X11's numbers. 1 and 3 are the main buttons, and 4 to 7 the wheel.
BUTTONS = {f"mouse{number}": number for number in (2, *range(8, 13))}
_SYNONYMS = {"control": "ctrl", "win": "super", "meta": "super", "logo": "super"}


@functools.cache
def keysyms() -> dict[str, int]:
    """X key names and their numbers."""
    return {
        name.removeprefix("XK_").replace("XF86_", "XF86"): number
        for group in (latin1, miscellany, xf86, xkb)
        for name, number in vars(group).items()
        if name.startswith("XK_")
    }


@functools.cache
def _spellings() -> dict[str, str]:
    # Lower case sorts last and wins: "D" means the key, not Shift with it.
    spellings = {_fold(name): name for name in sorted([*keysyms(), *BUTTONS])}
    for modifier, (left, right) in MODIFIERS.items():
        spellings |= {modifier: left, f"left{modifier}": left, f"right{modifier}": right}
        spellings |= {f"{modifier}l": left, f"{modifier}r": right}
    return spellings | {"esc": "Escape", "enter": "Return", "altgr": ALT_GR}


def _fold(name: str) -> str:
    folded = "".join(name.lower().replace("_", " ").split())
    return _SYNONYMS.get(folded, folded)


@dataclass(frozen=True)
class Chord:
    modifiers: tuple[str, ...]
    key: str

    @classmethod
    def parse(cls, text: str) -> Self:
        *modifiers, key = map(_fold, text.split("+"))
        for modifier in modifiers:
            if modifier not in MODIFIERS:
                raise ValueError(f"{modifier!r} in {text!r} is not one of {', '.join(MODIFIERS)}")
        if key not in _spellings():
            nearest = difflib.get_close_matches(key, _spellings(), n=1)
            hint = f"did you mean {_spellings()[nearest[0]]!r}?" if nearest else "`xev` names keys"
            raise ValueError(f"no key is called {text!r}; {hint}")
        return cls(tuple(name for name in MODIFIERS if name in modifiers), _spellings()[key])

    @property
    def ends_in_modifier(self) -> bool:
        return self.key in MODIFIER_OF or self.key == ALT_GR

    @property
    def passive(self) -> bool:
        """Applications need this key or button too, so it is watched and never taken."""
        return self.ends_in_modifier or self.key in BUTTONS

    def spell(self, **names: str) -> list[str]:
        """Its parts, with the modifiers named as another program wants them."""
        return [*(names.get(modifier, modifier) for modifier in self.modifiers), self.key]

    def __str__(self) -> str:
        return "+".join(self.spell())
