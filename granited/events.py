"""What the daemon tells its plugins and clients. As JSON, these are the lines of `watch`."""

from typing import Literal

import msgspec

State = Literal["loading", "idle", "listening", "finishing"]
Reason = Literal["stop", "cancel", "silence", "limit", "lock", "error"]


class _Event(msgspec.Struct, frozen=True, kw_only=True, tag_field="event", omit_defaults=True):
    id: int | None = None
    """The dictation that the event belongs to, if any."""


class StateChanged(_Event, frozen=True, tag="state"):
    state: State


class Partial(_Event, frozen=True, tag="partial"):
    """Tentative text. It replaces the previous partial."""

    text: str


class Commit(_Event, frozen=True, tag="commit"):
    """Exactly what is typed, spacing included. It also clears the partial."""

    text: str


class Erase(_Event, frozen=True, tag="erase"):
    """Code points that the user took back."""

    count: int


class Submit(_Event, frozen=True, tag="submit"):
    """The user asked for the Enter key, which a newline in a commit never stands for."""


class Level(_Event, frozen=True, tag="level"):
    db: float


class Done(_Event, frozen=True, tag="done"):
    """The whole text, once for each dictation."""

    text: str
    reason: Reason


class Error(_Event, frozen=True, tag="error"):
    message: str


Event = StateChanged | Partial | Commit | Erase | Submit | Level | Done | Error
