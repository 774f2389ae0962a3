"""The tray icon and the notifications, on a thread that sleeps until there is news."""

import asyncio
import collections
import contextlib
import threading

from dbus_fast import AuthError, InvalidAddressError, Message
from dbus_fast.aio import MessageBus

import granited
from granited_plugins.feedback.bus import Service
from granited_plugins.feedback.notifications import Notifications
from granited_plugins.feedback.tray import WATCHER, Tray

BUS = "org.freedesktop.DBus"
NEW_WATCHER = f"type='signal',sender='{BUS}',member='NameOwnerChanged',arg0='{WATCHER}'"
WAITING_ERRORS = 5
CLOSE_SECONDS = 1


class Indicator:
    """Callers only note what is wanted, so a slow panel or notification server holds up nobody."""

    def __init__(self, host: granited.Host, tray: bool, notifications: bool) -> None:
        self._host = host
        self._wants_tray, self._wants_notifications = tray, notifications
        self._state = "idle"
        self._errors: collections.deque[str] = collections.deque(maxlen=WAITING_ERRORS)
        self._closing = False
        self._registered = False
        self._summary = "no session bus"
        self._news = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="indicator", daemon=True)
        self._thread.start()

    def show(self, state: str) -> None:
        self._state = state
        self._wake()

    def warn(self, message: str) -> None:
        if self._wants_notifications:
            self._errors.append(message)
            self._wake()

    def describe(self) -> str:
        return self._summary

    def close(self) -> None:
        self._closing = True
        self.show("idle")
        self._thread.join(CLOSE_SECONDS)

    def _wake(self) -> None:
        with contextlib.suppress(RuntimeError):  # Closing, the loop may be gone already.
            self._loop.call_soon_threadsafe(self._news.set)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._keep_connected())

    async def _keep_connected(self) -> None:
        while not self._closing:
            try:
                bus = await MessageBus().connect()
            except OSError, EOFError, AuthError, InvalidAddressError:
                self._summary = "no session bus"
                # The next event is reason enough to try again.
                await self._news.wait()
                self._news.clear()
                continue
            with contextlib.suppress(OSError, EOFError):
                try:
                    await self._serve(bus)
                finally:
                    bus.disconnect()
                    await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]

    async def _serve(self, bus: MessageBus) -> None:
        notifications = Notifications(bus)
        tray = Tray(bus, self._host) if self._wants_tray else None
        self._registered = False
        bus.add_message_handler(self._notice_new_watcher)
        await Service(bus, BUS).call("AddMatch", "s", NEW_WATCHER)
        while bus.connected:
            self._news.clear()
            last_round = self._closing
            await self._update(tray, notifications)
            if last_round:
                return
            await self._news.wait()

    async def _update(self, tray: Tray | None, notifications: Notifications) -> None:
        if tray:
            tray.show(self._state)
            if not self._registered:
                self._registered = True
                await tray.register()
        in_tray = tray is not None and await tray.is_visible()
        stand_in = self._wants_notifications and not in_tray
        self._summary = "tray icon" if in_tray else "notifications" if stand_in else "no indicator"
        if stand_in and self._state == "listening":
            await notifications.show_listening()
        else:
            await notifications.hide_listening()
        while self._errors:
            await notifications.show_error(self._errors.popleft())

    def _notice_new_watcher(self, message: Message) -> None:
        if message.sender == BUS and message.member == "NameOwnerChanged":
            self._registered = False
            self._news.set()
