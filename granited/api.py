"""Everything a plugin may use, also reachable as `granited.NAME`."""

from typing import TYPE_CHECKING

from granited.cli.terminal import printable
from granited.config import Settings, read_text, read_toml
from granited.desktop import APP_ID, Desktop
from granited.dictation import Dictation, Host, LanguageModel, Status, Target
from granited.errors import ConfigError, DeliveryError, GranitedError
from granited.events import (
    Commit,
    Done,
    Erase,
    Error,
    Event,
    Level,
    Partial,
    Reason,
    StateChanged,
    Submit,
)
from granited.hookspecs import hookimpl
from granited.paths import state_dir
from granited.text.pieces import End, Mark, Pause, Piece, Processor, Resume, Shared, Word

if TYPE_CHECKING:
    from granited.portal import Portal, PortalDeclinedError
else:

    def __getattr__(name: str) -> object:
        """The portal brings D-Bus with it, which a processor should not have to wait for."""
        if name not in __all__:
            raise AttributeError(f"module 'granited.api' has no attribute {name!r}")
        from granited import portal

        return getattr(portal, name)


__all__ = [
    "APP_ID",
    "Commit",
    "ConfigError",
    "DeliveryError",
    "Desktop",
    "Dictation",
    "Done",
    "End",
    "Erase",
    "Error",
    "Event",
    "GranitedError",
    "Host",
    "LanguageModel",
    "Level",
    "Mark",
    "Partial",
    "Pause",
    "Piece",
    "Portal",
    "PortalDeclinedError",
    "Processor",
    "Reason",
    "Resume",
    "Settings",
    "Shared",
    "StateChanged",
    "Status",
    "Submit",
    "Target",
    "Word",
    "hookimpl",
    "printable",
    "read_text",
    "read_toml",
    "state_dir",
]
