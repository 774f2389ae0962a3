"""The parts of the daemon, wired together."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from granited.audio.microphone import Microphone
from granited.config import Config, load_config
from granited.errors import ConfigError, GranitedError
from granited.events import Event, StateChanged
from granited.host.plugins import PluginHost
from granited.host.registry import PluginStatus
from granited.hotkeys.listener import Hotkeys
from granited.service.logs import log_fault
from granited.service.machine import Machine
from granited.service.model import Model
from granited.service.operations import perform
from granited.service.publisher import Publisher
from granited.service.systemd import Systemd

log = logging.getLogger(__name__)

LAST_WORDS_SECONDS = 3
"""How long a dictation has to finish when the daemon is told to end."""


class Daemon:
    """Its background work runs in `tasks`, so an error that it cannot outlive ends that group."""

    def __init__(
        self,
        config: Config,
        model: Model,
        events: Publisher,
        systemd: Systemd,
        tasks: asyncio.TaskGroup,
    ) -> None:
        self.model, self.events = model, events
        model.on_change = self._on_model_change
        self.microphone = Microphone(config.microphone, self.events.report)
        self._host = PluginHost(self.events.report, self.control)
        self.machine: Machine = Machine(
            config, self.microphone, self.model, self._host, self.events
        )
        self.usable = asyncio.Event()
        """The model is loaded, or will take so long that nobody should be kept waiting."""
        self._hotkeys = self._make_hotkeys()
        self._systemd = systemd
        self._tasks = tasks
        self._controls: set[asyncio.Task[None]] = set()
        self._survey: asyncio.Task[list[PluginStatus]] | None = None
        self._next_config = config
        self._waiting_reload: asyncio.Task[ConfigError | None] | None = None

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._model_load = self._tasks.create_task(self.model.load())
        self._on_model_change()
        self.microphone.start()
        self._plugin_load = self._tasks.create_task(self._load_plugins())
        try:
            with self.events.subscribed(self._on_event):
                yield
        finally:
            self.machine.close()
            await self._hotkeys.close()
            await asyncio.gather(
                self._host.close(), self.microphone.close(), self.model.recognizer.close()
            )

    async def until_usable(self) -> None:
        await asyncio.shield(self._plugin_load)
        await self.usable.wait()

    async def finish_up(self) -> None:
        self._systemd.notify("STOPPING=1")
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(LAST_WORDS_SECONDS):
                await self.machine.stop()

    def control(self, command: str) -> None:
        """For callers that await no reply: the hotkey, plugins and signals."""
        task = asyncio.create_task(self._perform_unanswered(command))
        self._controls.add(task)
        task.add_done_callback(self._controls.discard)

    async def status(self) -> dict[str, Any]:
        await asyncio.shield(self._plugin_load)
        # Callers share one survey, or each would take a thread for as long as a plugin is busy.
        if self._survey is None or self._survey.done():
            self._survey = asyncio.create_task(self._host.statuses())
        plugins = msgspec.to_builtins(await asyncio.shield(self._survey))
        model = self.model.recognizer.status
        return {
            "model": self.model.settings.id,
            "phase": model.phase,
            "provider": model.provider,
            "detail": model.detail,
            "microphone": self.microphone.status,
            "hotkey": self._hotkeys.status,
            "hotkey_remedy": self._hotkeys.remedy,
            "locked": self.machine.locked,
            "plugins": plugins,
            "problem": self.events.last_problem,
            "pid": os.getpid(),
        }

    async def reload(self) -> None:
        """A dictation keeps the config that it started with, and the reply does not wait for it."""
        with self._systemd.reloading():
            try:
                self._next_config = load_config()
            except ConfigError as error:
                raise self._keep_config(error) from None
            if self._waiting_reload is None:
                self._waiting_reload = self._tasks.create_task(self._apply_config())
            if not self.machine.dictating and (
                refusal := await asyncio.shield(self._waiting_reload)
            ):
                raise refusal

    async def _apply_config(self) -> ConfigError | None:
        async with self.machine.turn:
            old, new, self._waiting_reload = self.machine.config, self._next_config, None
            try:
                await self._host.load(new)
            except ConfigError as error:
                return self._keep_config(error)
            self.machine.config = new
            self.microphone.configure(new.microphone)
            if new.hotkey != old.hotkey:
                await self._hotkeys.close()
                self._hotkeys = self._make_hotkeys()
                await self._hotkeys.start()
            if new.model != self.model.settings:
                self._model_load.cancel()
                await self.model.replace(new.model)
                self._model_load = self._tasks.create_task(self.model.load_or_restore())
            log.info("reloaded the config")
            return None

    def _keep_config(self, error: ConfigError) -> ConfigError:
        refusal = ConfigError(f"{error} (the old config stays in force)")
        self.events.report(str(refusal))
        return refusal

    async def _load_plugins(self) -> None:
        async with self.machine.turn:
            await self._hotkeys.start()
            await self._host.load(self.machine.config)
            self._host.broadcast(StateChanged(self.machine.state))

    async def _perform_unanswered(self, command: str) -> None:
        try:
            await perform(self, command, {})
        except GranitedError:
            pass  # Already reported as an event, if the user is to know.
        except Exception as error:
            log_fault(error)

    def _make_hotkeys(self) -> Hotkeys:
        return Hotkeys(
            self.machine.config.hotkey,
            press=lambda: self.control("press"),
            release=lambda: self.control("release"),
            cancel=lambda: self.control("cancel"),
            report=self.events.report,
        )

    def _on_event(self, event: Event) -> None:
        self._host.broadcast(event)
        if isinstance(event, StateChanged):
            self._hotkeys.set_listening(event.state in ("listening", "finishing"))

    def _on_model_change(self) -> None:
        self.machine.on_model_change()
        self._systemd.notify(f"STATUS={self.model.summary}")
        if self.model.hindrance or not self.model.loading:
            self.usable.set()
