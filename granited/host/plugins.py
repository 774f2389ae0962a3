"""The plugins as the daemon sees them: nothing here blocks its loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from granited.config import Config
from granited.dictation import Command, Dictation
from granited.errors import RefusedError
from granited.events import Event, Reason
from granited.host.broadcast import broadcast
from granited.host.link import Daemon
from granited.host.plugin import Plugin
from granited.host.registry import PluginStatus, Registry
from granited.host.writer import Writer
from granited.streaming.heard import Heard


class PluginHost:
    """Create and use it on the loop, where it calls `report` and `control` too."""

    def __init__(
        self, report: Callable[[str], object], control: Callable[[Command], object]
    ) -> None:
        self._loop = asyncio.get_running_loop()
        daemon = Daemon(partial(self._on_loop, report), partial(self._on_loop, control))
        self._registry = Registry(daemon)
        self._lane = ThreadPoolExecutor(1, "plugin host")
        self._latest: Writer | None = None
        self._locks = 0
        self._hang_check: asyncio.TimerHandle | None = None

    async def load(self, config: Config) -> None:
        """Load or reload, between dictations. A ConfigError leaves the old config in force."""
        await self.in_order(partial(self._registry.load, config))

    async def close(self) -> None:
        self._lane.shutdown(wait=False)
        # Beside the lane, which may be waiting for one of the plugins that this ends.
        await asyncio.to_thread(self._registry.close)

    def begin(self, id: int, profile: str | None = None, outputs: bool = True) -> Writing:
        """One at a time. Returns at once, while the outputs are asked for the target."""
        self._latest = Writer(self._registry, id, profile, outputs)
        return Writing(self, self._latest)

    def broadcast(self, event: Event) -> None:
        broadcast(self._registry, self._latest, event)
        self._watch_for_hangs()

    def set_locked(self, locked: bool) -> None:
        self._registry.daemon.locked = locked
        if locked:
            self._locks += 1
            if self._latest:
                self._latest.muted = True

    async def repeat(self, text: str) -> None:
        """Write the text again, and wait until it is delivered."""
        locks = self._locks
        outputs = [plugin for plugin in self._registry.enabled() if plugin.implements("on_repeat")]
        if not outputs:
            raise RefusedError("no plugin that types is loaded; see `granited plugins`")

        def write(plugin: Plugin) -> None:
            if self._locks == locks and not self._registry.daemon.locked:
                plugin.forget_reports()
                plugin.call_here("on_repeat", text=text)

        def write_all() -> None:
            for plugin, end in [(p, p.submit("on_repeat", partial(write, p))) for p in outputs]:
                plugin.wait(end)

        await self.in_order(write_all)

    async def statuses(self) -> list[PluginStatus]:
        return await asyncio.to_thread(self._registry.statuses)

    def in_order[T](self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Run after all earlier work, and to the end even if the caller is cancelled."""
        return asyncio.shield(self._loop.run_in_executor(self._lane, work))

    def _on_loop[T](self, callback: Callable[[T], object], argument: T) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(callback, argument)

    def _watch_for_hangs(self) -> None:
        """Look once a second, but only while a plugin has work."""
        working = [p for p in self._registry.plugins if p.running and p.thread.busy]
        if working and self._hang_check is None:
            self._hang_check = self._loop.call_later(1, self._check_for_hangs)

    def _check_for_hangs(self) -> None:
        self._hang_check = None
        for plugin in self._registry.plugins:
            plugin.check_for_hang()
        self._watch_for_hangs()


class Writing:
    """One dictation. Its events are on their way to the outputs by the time they are returned."""

    def __init__(self, host: PluginHost, writer: Writer) -> None:
        self._host = host
        self._writer = writer
        self._opened = host.in_order(writer.open)

    @property
    def text(self) -> str:
        """Empty for a password field."""
        return "" if self._writer.secret else self._writer.text

    @property
    def concealed(self) -> bool:
        """The text may be a password, and belongs in no event."""
        return self._writer.concealed

    @property
    def listens_for(self) -> tuple[str, ...]:
        """Known once `dictation` has returned."""
        return self._writer.listens_for

    async def dictation(self) -> Dictation:
        return await asyncio.shield(self._opened)

    async def write(self, heard: Heard) -> list[Event]:
        return await self._host.in_order(partial(self._writer.write, heard))

    async def finish(self, reason: Reason) -> list[Event]:
        """Returns once the text is delivered. The last event is Done."""
        return await self._host.in_order(partial(self._writer.finish, reason))
