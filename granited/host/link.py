"""The `Host` that a plugin is given, and the daemon behind it."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from granited import paths
from granited.dictation import Command, LanguageModel
from granited.language_model.loading import open_language_model
from granited.model.settings import ModelSettings

if TYPE_CHECKING:
    from granited.host.plugin import Plugin

FLOOD_CALLS = 200
FLOOD_SECONDS = 5


@dataclass
class Daemon:
    """What all plugins share. The functions are called from any thread."""

    report: Callable[[str], object]
    control: Callable[[Command], object] = lambda command: None
    conceal: Callable[[], object] = lambda: None
    """Acts on the latest dictation, which puts it here."""
    model: ModelSettings = field(default_factory=ModelSettings)
    locked: bool = False
    has_dictated: bool = False
    """From then on, any exception's message may quote what the user said."""
    show_messages: bool = False
    """Show them all the same, as a plugin's own tests want."""


class Link:
    def __init__(self, plugin: Plugin, daemon: Daemon) -> None:
        self._plugin = plugin
        self._daemon = daemon
        self._call_times: deque[float] = deque(maxlen=FLOOD_CALLS)

    @property
    def config_dir(self) -> Path:
        return paths.config_dir()

    @property
    def state_dir(self) -> Path:
        return paths.state_dir()

    @property
    def locked(self) -> bool:
        return self._daemon.locked

    def language_model(self) -> LanguageModel | None:
        return open_language_model(self._daemon.model)

    def waiting(self) -> AbstractContextManager[None]:
        return self._plugin.thread.clock_stopped()

    def report(self, message: str) -> None:
        if self._admit():
            self._plugin.report(message)

    def conceal(self) -> None:
        self._daemon.conceal()

    def control(self, command: Command) -> None:
        if command not in get_args(Command):
            raise ValueError(f"the commands are {', '.join(get_args(Command))}")
        if self._admit():
            self._daemon.control(command)

    def _admit(self) -> bool:
        now = time.monotonic()
        if len(self._call_times) == FLOOD_CALLS and now - self._call_times[0] < FLOOD_SECONDS:
            self._plugin.set_aside(f"it flooded the daemon with over {FLOOD_CALLS} calls")
            raise SystemExit  # ends the loop that floods, and quietly if it has its own thread
        self._call_times.append(now)
        return self._plugin.running
