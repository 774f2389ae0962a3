"""Copies each finished dictation to the clipboard."""

import contextlib

import granited
from granited_plugins.keystrokes.connections import Connections
from granited_plugins.keystrokes.route import BROKEN

ENABLED_BY_DEFAULT = False

_connections: Connections
_loaded = contextlib.ExitStack()


@granited.hookimpl
def on_load() -> None:
    global _connections
    _connections = _loaded.enter_context(Connections.share())


@granited.hookimpl
def on_unload() -> None:
    _loaded.close()


@granited.hookimpl
def on_stop(text: str, reason: granited.Reason) -> None:
    if not text.strip() or reason == "lock":
        return
    try:
        # The space at its start was for the field that it was typed into.
        _connections.run(_connections.clipboard.copy(text.lstrip(" ")))
    except BROKEN as error:
        raise granited.DeliveryError(f"the text was not copied: {error}") from None
