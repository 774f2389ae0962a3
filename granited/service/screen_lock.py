"""Notice that the screen is locked or the machine is going to sleep."""

import asyncio
import contextlib
import os
from collections.abc import Callable
from typing import Any

from dbus_fast import Message
from dbus_fast.aio import MessageBus

from granited.service.buses import ask, signals

LOGIND = "org.freedesktop.login1"
SCREEN_SAVERS = tuple(
    f"org.{desktop}.ScreenSaver" for desktop in ("freedesktop", "gnome", "cinnamon", "mate", "xfce")
)
LOCK_REQUEST_SECONDS = 10
"""logind's Lock only asks a locker to start, and some, such as swaylock, never say that they ended.
So it counts for this long, by when a locker that does report has done so."""


class ScreenLock:
    """Locked for as long as any one source says so."""

    def __init__(self, on_change: Callable[[bool], None]) -> None:
        self._on_change = on_change
        self._causes: set[str] = set()
        self._request_expiry: asyncio.TimerHandle | None = None

    async def follow_screen_savers(self, bus: MessageBus) -> None:
        rules = [f"interface='{name}',member='ActiveChanged'" for name in SCREEN_SAVERS]
        rules += [f"member='NameOwnerChanged',arg0='{name}'" for name in SCREEN_SAVERS]
        changes = await signals(bus, *rules)
        try:
            for name in SCREEN_SAVERS:
                reply = await ask(bus, name, "/" + name.replace(".", "/"), f"{name}.GetActive")
                self._set(name, reply is not None and reply.body == [True])
            while True:
                match await changes.get():
                    case Message(member="ActiveChanged", interface=str(name), body=[active]):
                        self._set(name, active is True)
                    case Message(member="NameOwnerChanged", body=[name, _, ""]):
                        self._set(name, False)
        finally:
            self._clear(*SCREEN_SAVERS)

    async def follow_logind(self, bus: MessageBus) -> None:
        changes = await signals(bus, f"type='signal',sender='{LOGIND}'")
        with contextlib.ExitStack() as inhibitor:
            try:
                await _delay_sleep(bus, inhibitor)
                session = await self._read_session(bus)
                while True:
                    match signal := await changes.get():
                        case Message(member="PrepareForSleep", body=[sleeping]):
                            self._set("sleep", sleeping)
                            inhibitor.close()
                            if not sleeping:
                                await _delay_sleep(bus, inhibitor)
                        case Message(member="SessionNew" | "SessionRemoved"):
                            session = await self._read_session(bus)
                        case Message(member="PropertiesChanged", body=[_, {"Display": _}, _]):
                            session = await self._read_session(bus)
                        # While the user's own session is unknown, any could be it.
                        case _ if session in (signal.path, None):
                            self._on_session_signal(signal)
            finally:
                self._clear("sleep", "hint", "request")

    async def _read_session(self, bus: MessageBus) -> str | None:
        """The user's graphical session. A user service is not inside one, so it has to ask."""
        display = await _property(bus, f"user/_{os.getuid()}", "User", "Display")
        session: str | None = display[1] if display and display[0] else None
        path = session.removeprefix("/org/freedesktop/login1/") if session else "session/auto"
        self._set("hint", await _property(bus, path, "Session", "LockedHint") is True)
        return session

    def _on_session_signal(self, signal: Message) -> None:
        match signal:
            case Message(member="Lock"):
                self._set("request", True)
                if self._request_expiry:
                    self._request_expiry.cancel()
                later = asyncio.get_running_loop().call_later
                self._request_expiry = later(LOCK_REQUEST_SECONDS, self._clear, "request")
            case Message(member="Unlock"):
                self._clear("request")
            case Message(member="PropertiesChanged", body=[_, {"LockedHint": hint}, _]):
                self._set("hint", hint.value)

    def _set(self, cause: str, locked: bool) -> None:
        if locked:
            self._change_to(self._causes | {cause})
        elif cause in self._causes:
            # A locker that reports its end has also answered the request that started it.
            self._clear(cause, *(() if cause == "sleep" else ("request",)))

    def _clear(self, *causes: str) -> None:
        self._change_to(self._causes - set(causes))

    def _change_to(self, causes: set[str]) -> None:
        was_locked, self._causes = bool(self._causes), causes
        if bool(causes) != was_locked:
            self._on_change(bool(causes))


async def _property(bus: MessageBus, path: str, interface: str, name: str) -> Any:
    get = "org.freedesktop.DBus.Properties.Get"
    path = f"/org/freedesktop/login1/{path}"
    reply = await ask(bus, LOGIND, path, get, "ss", f"{LOGIND}.{interface}", name)
    return reply.body[0].value if reply else None


async def _delay_sleep(bus: MessageBus, inhibitor: contextlib.ExitStack) -> None:
    """Until `inhibitor` is closed logind waits, so typing stops before the sleep and not after."""
    why = ("sleep", "granited", "Stop typing first", "delay")
    method = f"{LOGIND}.Manager.Inhibit"
    if reply := await ask(bus, LOGIND, "/org/freedesktop/login1", method, "ssss", *why):
        for descriptor in reply.unix_fds:
            os.set_inheritable(descriptor, False)
            inhibitor.callback(os.close, descriptor)
