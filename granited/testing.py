"""For plugin authors: feed text through plugins as the daemon would, with no model or microphone.

assert dictate("hello world", plugins=[shout]).text == "HELLO WORLD"
"""

import functools
import itertools
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from granited.config import Config, Settings
from granited.dictation import Command, Dictation, Target
from granited.events import Event, Reason
from granited.hookspecs import hookimpl
from granited.host.broadcast import broadcast
from granited.host.discovery import Source, installed
from granited.host.link import Daemon
from granited.host.registry import PluginStatus, Registry
from granited.host.writer import Writer
from granited.streaming.heard import Heard

__all__ = ["PAUSE", "Desk", "Dictated", "Heard", "PluginFailedError", "dictate"]

PAUSE = Heard(paused=True)


class PluginFailedError(AssertionError):
    """The daemon would have set the plugin aside."""


@dataclass(frozen=True)
class Dictated:
    text: str
    events: list[Event]
    errors: list[str]
    """What the user would have been told."""


class Desk:
    """Loaded plugins, for several dictations in a row. Use it in a `with` block.

    A plugin is the name of an installed one, or a module or object with hooks. The table of a
    module is `[plugins.NAME]` after the last part of its name, and of an object after its class,
    in lower case. Each is on unless the config, which is TOML, switches it off.
    """

    def __init__(
        self,
        plugins: Sequence[object],
        config: str = "",
        languages: Sequence[str] = ("en",),
    ) -> None:
        self.errors: list[str] = []
        self.commands: list[Command] = []
        self._ids = itertools.count(1)
        self._focus = _Focus()
        sources = [_source(plugin) for plugin in plugins]
        values = {"languages": list(languages)} | tomllib.loads(config)
        parsed = Settings(values).read(Config)
        tables = {s.name: {"enabled": True} | parsed.plugins.get(s.name, {}) for s in sources}
        daemon = Daemon(self.errors.append, self.commands.append, show_messages=True)
        self._registry = Registry(daemon, lambda: [_source(self._focus), *sources])
        self._registry.load(replace(parsed, plugins=parsed.plugins | tables))
        self._settle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._registry.close()

    def dictate(
        self,
        *said: str | Heard,
        target: Target | None = None,
        profile: str | None = None,
        reason: Reason = "stop",
    ) -> Dictated:
        """One dictation. A string is one commit of whole words, as the model writes them."""
        self._focus.target = target
        earlier_errors = len(self.errors)
        writer = Writer(self._registry, next(self._ids), profile, outputs=True)
        writer.open()
        events: list[Event] = []
        for part in (*said, None):
            made = writer.finish(reason) if part is None else writer.write(_heard(part))
            for event in made:
                broadcast(self._registry, writer, event)
            events += made
            self._settle()
        return Dictated(writer.text, events, self.errors[earlier_errors:])

    def listens_for(self, profile: str | None = None) -> tuple[str, ...]:
        """The phrases that the decoder would be given."""
        languages = self._registry.config.languages
        return self._registry.chain(Dictation(0, languages, profile)).listens_for

    def repeat(self, text: str) -> None:
        """As `granited last --type`."""
        for plugin in self._registry.enabled():
            plugin.call("on_repeat", text=text)
        self._settle()

    def statuses(self) -> dict[str, PluginStatus]:
        return {status.name: status for status in self._registry.statuses(float("inf"))[1:]}

    def _settle(self) -> None:
        for plugin in self._registry.plugins:
            plugin.drain()
            if plugin.failure:
                self._registry.close()
                raise PluginFailedError(f"{plugin.name}: {plugin.failure}")


def dictate(
    *said: str | Heard,
    plugins: Sequence[object],
    config: str = "",
    languages: Sequence[str] = ("en",),
    target: Target | None = None,
    profile: str | None = None,
    reason: Reason = "stop",
) -> Dictated:
    """Load the plugins, run one dictation through them, and unload them."""
    with Desk(plugins, config, languages) as desk:
        return desk.dictate(*said, target=target, profile=profile, reason=reason)


class _Focus:
    target: Target | None = None

    @hookimpl
    def describe_target(self) -> Target | None:
        return self.target


@functools.cache
def _installed() -> dict[str, Source]:
    return {source.name: source for source in installed()}


def _source(plugin: object) -> Source:
    if isinstance(plugin, str):
        sources = _installed()
        if plugin not in sources:
            raise PluginFailedError(f"{plugin}: not installed; these are: {', '.join(sources)}")
        return sources[plugin]
    name = getattr(plugin, "__name__", type(plugin).__name__).rpartition(".")[2].lower()
    return Source(name, "test", lambda: plugin)


def _heard(part: str | Heard) -> Heard:
    if isinstance(part, Heard):
        return part
    return Heard(f" {part}" if part[:1].isalnum() else part)
