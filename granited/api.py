"""Everything a plugin may use, also reachable as `granited.NAME`."""

from granited.config import Settings
from granited.dictation import Dictation, Host, Target
from granited.errors import ConfigError, DeliveryError, GranitedError
from granited.events import Commit, Done, Erase, Error, Event, Level, Partial, StateChanged, Submit
from granited.hookspecs import hookimpl
from granited.text.pieces import End, Mark, Pause, Piece, Processor, Word

__all__ = [
    "Commit",
    "ConfigError",
    "DeliveryError",
    "Dictation",
    "Done",
    "End",
    "Erase",
    "Error",
    "Event",
    "GranitedError",
    "Host",
    "Level",
    "Mark",
    "Partial",
    "Pause",
    "Piece",
    "Processor",
    "Settings",
    "StateChanged",
    "Submit",
    "Target",
    "Word",
    "hookimpl",
]
