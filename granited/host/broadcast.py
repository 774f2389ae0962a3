"""Hands the daemon's events to the plugins that watch them."""

from msgspec.structs import replace

from granited.events import Commit, Done, Erase, Event, Level, Partial, Submit
from granited.host.registry import Registry
from granited.host.writer import Writer


def broadcast(registry: Registry, latest: Writer | None, event: Event) -> None:
    """Never waits. Text obeys the latest dictation's profile, and a password is left out."""
    plugins = registry.plugins
    if latest and isinstance(event, Partial | Commit | Erase | Submit | Done):
        plugins = latest.plugins
        if latest.concealed:
            if not isinstance(event, Done):
                return
            event = replace(event, text="")
    kind = type(event) if isinstance(event, Level | Partial) else None
    for plugin in plugins:
        if plugin.implements("on_event"):
            plugin.call("on_event", kind, event=event)
