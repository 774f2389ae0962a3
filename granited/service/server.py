"""The daemon's process: its signals, its connections and its end."""

import asyncio
import logging
import signal
import socket

from dbus_fast import BusType
from dbus_fast.aio import MessageBus

from granited.config import Config
from granited.errors import GranitedError, MicrophoneError
from granited.service import buses, dbus
from granited.service.control_socket import ControlSocket
from granited.service.daemon import Daemon
from granited.service.listener import AlreadyRunningError
from granited.service.model import Model
from granited.service.publisher import Publisher
from granited.service.screen_lock import ScreenLock
from granited.service.systemd import Systemd

log = logging.getLogger(__name__)


class _ShutdownError(Exception):
    """Ends every task of the group."""


async def serve(
    config: Config,
    model: Model,
    events: Publisher,
    systemd: Systemd,
    listener: socket.socket,
    *,
    attended: bool,
) -> None:
    """Until SIGTERM or SIGINT, or a GranitedError that the daemon cannot go on after.

    An `attended` daemon is there to dictate now: it needs a microphone, and ends with its terminal.
    """
    try:
        async with asyncio.TaskGroup() as tasks:
            server = _Server(
                Daemon(config, model, events, systemd, tasks), systemd, tasks, attended
            )
            async with server.daemon.running():
                if attended:
                    await server.daemon.microphone.check()
                await server.run(listener)
            raise _ShutdownError
    except* _ShutdownError:
        pass
    except* GranitedError as errors:
        failure: BaseException = errors
        while isinstance(failure, BaseExceptionGroup):
            failure = failure.exceptions[0]
        raise failure from None


class _Server:
    def __init__(
        self, daemon: Daemon, systemd: Systemd, tasks: asyncio.TaskGroup, attended: bool
    ) -> None:
        self._tasks = tasks
        self._systemd = systemd
        self.daemon = daemon
        self._screen_lock = ScreenLock(self.daemon.machine.set_locked)
        self._on_the_bus = asyncio.Event()
        self._told_to_end = asyncio.Event()
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGHUP, self.daemon.control, "reload")
        for ending in (signal.SIGTERM, signal.SIGINT, *([signal.SIGHUP] if attended else [])):
            loop.add_signal_handler(ending, self._told_to_end.set)

    async def run(self, listener: socket.socket) -> None:
        for work in (
            ControlSocket(self.daemon).serve(listener),
            self._serve_session_bus(),
            buses.keep_connected(BusType.SYSTEM, self._screen_lock.follow_logind),
            self._systemd.feed_watchdog(lambda: self.daemon.model.recognizer.stuck),
            self._announce_ready(),
        ):
            self._tasks.create_task(work)
        await self._told_to_end.wait()
        await self.daemon.finish_up()

    async def _announce_ready(self) -> None:
        await self._on_the_bus.wait()
        await self.daemon.until_usable()
        self._systemd.notify("READY=1")
        status = await self.daemon.status()
        log.info("hotkey: %s", status["hotkey"])
        try:
            log.info("microphone: %s", await self.daemon.microphone.check())
        except MicrophoneError as error:
            log.warning("%s", error)

    async def _serve_session_bus(self) -> None:
        if (bus := await buses.connect(BusType.SESSION)) is None:
            log.warning("there is no session bus; serving the socket alone until there is")
            self._on_the_bus.set()
        await buses.keep_connected(BusType.SESSION, self._use_session_bus, bus)

    async def _use_session_bus(self, bus: MessageBus) -> None:
        try:
            with dbus.exported(self.daemon, bus):
                # Later on, the owner may be a connection of our own that the bus has yet to drop.
                if not await dbus.take_name(bus) and not self._on_the_bus.is_set():
                    raise AlreadyRunningError(f"the D-Bus name {dbus.NAME}")
                self._on_the_bus.set()
                await self._screen_lock.follow_screen_savers(bus)
        finally:
            self._on_the_bus.set()
