"""The hooks a plugin may implement. It takes only the arguments that it needs, by name.

Each plugin's hooks run in order, on a thread of its own.
"""

import pluggy

from granited.config import Settings
from granited.dictation import Dictation, Host, Status, Target
from granited.events import Event, Reason
from granited.text.pieces import Processor

hookspec = pluggy.HookspecMarker("granited")
hookimpl = pluggy.HookimplMarker("granited")


@hookspec
def on_load(settings: Settings, host: Host) -> None:
    """The plugin is switched on. A reload of the config unloads it and loads it again."""


@hookspec
def on_unload() -> None:
    """Put back whatever the plugin changed."""


@hookspec
def describe_status() -> Status | None:
    """Say how the plugin is doing, such as which route it types by, or why it cannot."""


@hookspec
def describe_target() -> Target | None:
    """A dictation with outputs is about to start: say where its text would go."""


@hookspec
def make_processors(dictation: Dictation, settings: Settings) -> list[Processor] | None:
    """Fresh processors for one dictation. `settings` has the profile's values laid over it."""


@hookspec
def on_start(dictation: Dictation, settings: Settings) -> None:
    """A dictation with outputs starts. `settings` has the profile's values laid over it."""


@hookspec
def on_partial(text: str) -> None:
    """The tentative text changed."""


@hookspec
def on_commit(text: str) -> None:
    """Text to write, spacing included."""


@hookspec
def on_erase(count: int) -> None:
    """The user took back this many code points, which may reach into earlier dictations."""


@hookspec
def on_submit() -> None:
    """The user asked for the Enter key."""


@hookspec
def on_stop(text: str, reason: Reason) -> None:
    """The dictation ended, and this is all of its text. After "lock", type nothing."""


@hookspec
def on_repeat(text: str) -> None:
    """`granited last --type`: write this again, wherever the focus is now."""


@hookspec
def on_event(event: Event) -> None:
    """Every event that `granited watch` shows: states, levels and errors too."""
