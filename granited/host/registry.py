"""The plugins that one config switches on."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Literal

import msgspec

from granited.config import Config, Settings
from granited.dictation import Dictation, Status
from granited.errors import ConfigError
from granited.host import profiles
from granited.host.discovery import Source, discover
from granited.host.link import Daemon
from granited.host.plugin import Plugin
from granited.host.stages import make_stages, stages_here
from granited.text.chain import Chain

STATUS_SECONDS = 0.5


class PluginStatus(msgspec.Struct, frozen=True):
    name: str
    origin: str
    state: Literal["loaded", "disabled", "failed"]
    ok: bool = True
    detail: str = ""
    remedy: str = ""


class Registry:
    """Its methods wait for plugins, for a bounded time, so none may run on the asyncio loop."""

    def __init__(
        self,
        daemon: Daemon,
        find: Callable[[], Sequence[Source]] = discover,
        processors_only: bool = False,
    ) -> None:
        self.daemon = daemon
        self.config = Config()
        self.plugins: list[Plugin] = []
        self._find = find
        self._processors_only = processors_only
        self._sources: Sequence[Source] = ()
        self._last_statuses: dict[str, Status] = {}
        self._changing = threading.Lock()
        self._closed = False

    def load(self, config: Config) -> None:
        """Load or reload. After a ConfigError, the plugins run with the config they had."""
        sources = self._find()
        profiles.check_tables(config, [source.name for source in sources])
        with self._changing:
            old_config, old_sources = self.config, self._sources
            try:
                self._replace(config, sources)
            except ConfigError:
                self._replace(old_config, old_sources)
                raise

    def close(self) -> None:
        """For good. A load that is under way on another thread ends after its current plugin."""
        self._closed = True
        with self._changing:
            self._unload()

    def enabled(self, profile: str | None = None) -> list[Plugin]:
        return [plugin for plugin in self.plugins if self._is_enabled(plugin, profile)]

    def settings(self, plugin: Plugin, profile: str | None) -> Settings:
        return profiles.settings_for(self.config, plugin.name, profile)

    def chain(self, dictation: Dictation) -> Chain:
        self.daemon.has_dictated = True
        stages = [
            stage
            for plugin in self.enabled(dictation.profile)
            if plugin.implements("make_processors")
            for stage in make_stages(plugin, dictation, self.settings(plugin, dictation.profile))
        ]
        return Chain(sorted(stages, key=lambda stage: stage.order), dictation)

    def statuses(self, seconds: float = STATUS_SECONDS) -> list[PluginStatus]:
        """A plugin that is too busy to answer in time is shown as it last described itself."""
        plugins = {plugin.name: plugin for plugin in self.plugins}
        deadline = time.monotonic() + seconds
        asked = [
            (plugin, plugin.call("describe_status", kind="status"))
            for plugin in plugins.values()
            if plugin.implements("describe_status")
        ]
        for plugin, answer in asked:
            if isinstance(status := plugin.wait(answer, deadline), Status):
                self._last_statuses[plugin.name] = status
        return [self._status(source, plugins.get(source.name)) for source in self._sources]

    def _status(self, source: Source, plugin: Plugin | None) -> PluginStatus:
        name, origin = source.name, source.origin
        if plugin is None:
            return PluginStatus(name, origin, "disabled")
        plugin.check_for_hang()
        if plugin.failure:
            remedy = f"mend or disable [plugins.{name}], then: granited reload"
            return PluginStatus(name, origin, "failed", False, plugin.failure, remedy)
        own = self._last_statuses.get(name, Status(""))
        return PluginStatus(name, origin, "loaded", bool(own.ok), str(own.detail), str(own.remedy))

    def _unload(self) -> None:
        plugins, self.plugins = self.plugins, []
        for plugin in plugins:
            plugin.close()

    def _replace(self, config: Config, sources: Sequence[Source]) -> None:
        self._unload()
        self.config, self._sources, self._last_statuses = config, sources, {}
        self.daemon.model = config.model
        # One at a time: packages with circular imports break when two threads import them at once.
        for source in sources:
            switches = profiles.switches(config, source.name)
            if self._closed or switches == {False}:
                continue
            plugin = Plugin(source, self.daemon)
            plugin.import_hooks()
            wanted = True in switches or plugin.enabled_by_default
            if wanted and (plugin.implements("make_processors") or not self._processors_only):
                self.plugins = [*self.plugins, plugin]
                self._start(plugin)
            else:
                plugin.close()

    def _start(self, plugin: Plugin) -> None:
        settings = profiles.settings_at_load(self.config, plugin.name)

        def first_calls() -> None:
            plugin.call_here("on_load", settings=settings, host=plugin.link)
            # A dry run finds bad settings now, and spares the first dictation any slow set-up.
            dictation = Dictation(0, self.config.languages)
            stages_here(plugin, dictation, settings)

        plugin.load(first_calls)

    def _is_enabled(self, plugin: Plugin, profile: str | None) -> bool:
        switch = profiles.is_enabled(self.config, plugin.name, profile)
        return plugin.enabled_by_default if switch is None else switch
