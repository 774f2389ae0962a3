"""The `[plugins.keystrokes]` table."""

from dataclasses import dataclass
from typing import Literal

TERMINALS = {
    "alacritty", "blackbox", "console", "contour", "foot", "footclient", "ghostty", "guake",
    "hyper", "kgx", "kitty", "konsole", "ptyxis", "rio", "rxvt", "sakura", "st", "st-256color",
    "tabby", "tilda", "tilix", "urxvt", "warp", "yakuake",
}  # fmt: skip


@dataclass(frozen=True)
class KeystrokesSettings:
    route: Literal["auto", "input-method", "keys", "paste"] = "auto"
    terminals: tuple[str, ...] = ()
    """Window classes or application ids of terminals that granited does not know."""

    def is_terminal(self, application: str | None) -> bool:
        if application is None:
            return False
        name = application.rpartition(".")[2]
        return (
            name in TERMINALS
            or name.endswith("term")
            or "termin" in name
            or application in map(str.lower, self.terminals)
        )
