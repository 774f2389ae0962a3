"""Commits and grey preedit through IBus."""

import asyncio
import contextlib
import subprocess
import time

from dbus_fast import AuthError, DBusError, InvalidAddressError
from dbus_fast.aio import MessageBus

from granited_plugins.keystrokes.ibus import wire
from granited_plugins.keystrokes.ibus.engine import Engine
from granited_plugins.keystrokes.ibus.guard import Guard
from granited_plugins.keystrokes.route import (
    BROKEN,
    Field,
    InputMethod,
    RouteError,
    Watch,
    WrongFieldError,
    until,
)
from granited_plugins.keystrokes.screen import Screen

NO_FIELD = "/org/freedesktop/IBus/InputContext_1"
"""IBus's own stand-in, which has the focus when no field does, and swallows commits."""
REFOCUS_SECONDS = 0.7
"""On X11 each press of a hotkey takes the focus from the field for a moment."""
CHUNK = 900
"""GNOME passes a commit on as one Wayland message, which holds 4000 bytes."""


class IBusRoute(InputMethod):
    name = "IBus"
    screen: Screen
    """Set before `begin`."""
    hides_field = False
    """The application uses IBus but has not given it the focus, as with a password on X11."""
    _engine: Engine

    def __init__(self) -> None:
        self._bus: MessageBus | None = None
        self._guard: Guard | None = None
        self._previous: str | None = None
        self._away_since: float | None = None

    @property
    def field(self) -> Field:
        return self._engine.field

    @property
    def reports_text(self) -> bool:
        return self._engine.can_surround and self.field.purpose != "terminal"

    async def connect(self) -> bool:
        if self._bus and self._bus.connected:
            return True
        with contextlib.suppress(
            AuthError, InvalidAddressError, subprocess.TimeoutExpired, *BROKEN
        ):
            found = await asyncio.to_thread(
                subprocess.run, ("ibus", "address"), capture_output=True, text=True, timeout=1
            )
            self._address = found.stdout.strip()
            if self._address.startswith("unix:"):
                self._bus = await asyncio.wait_for(MessageBus(self._address).connect(), 1)
                self._engine = Engine(self._bus)
                await wire.call(self._bus, "RegisterComponent", "v", wire.component())
                return True
        await self.disconnect()
        return False

    async def disconnect(self) -> None:
        bus, self._bus = self._bus, None
        if bus and bus.connected:
            bus.disconnect()
            with contextlib.suppress(*BROKEN):
                await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]

    async def begin(self) -> bool:
        self.hides_field = False
        if not await self.connect() or not await self._find_field():
            return False
        engine = self._engine
        self.keyboard = self.screen.keyboard or engine
        self._away_since = None
        self._previous = await wire.global_engine(engine.bus)
        if self._previous:
            self._guard = Guard(self._address, self._previous)
        engine.reset()
        try:
            await wire.call(engine.bus, "SetGlobalEngine", "s", wire.ENGINE_NAME)
            if not await until(lambda: engine.enabled and engine.described, 1):
                raise RouteError("IBus did not start the engine")
        except BROKEN:
            await self.end()
            raise
        # It comes now only if it has changed since the application last sent it.
        await until(lambda: engine.field.text_before is not None or not self.reports_text, 0.03)
        return True

    async def end(self) -> None:
        engine = self._engine
        engine.watch.doubtful = True
        try:
            if await wire.global_engine(engine.bus) != wire.ENGINE_NAME:
                return  # The user has chosen another meanwhile.
            with contextlib.suppress(RouteError):
                engine.show("")
            if self._previous:
                with contextlib.suppress(DBusError):
                    await wire.call(engine.bus, "SetGlobalEngine", "s", self._previous)
                    return
            await self.disconnect()  # the only way back to no engine at all
        finally:
            if self._guard:
                self._guard.dismiss()
                self._guard = None

    async def write(self, text: str) -> int:
        if not await self._has_focus():
            return 0
        self._engine.commit(text[:CHUNK])
        # Nothing acknowledges a commit. It has arrived if the field still had the focus.
        return len(text[:CHUNK]) if await self._context() == self._field_context else 0

    async def show(self, text: str) -> None:
        if await self._has_focus():
            self._engine.show(text[:CHUNK])

    async def erase(self, text: str) -> None:
        for _ in range(200):
            if await self._has_focus():
                break
            await asyncio.sleep(0.01)
        else:
            raise RouteError("the field has lost the focus")
        # GNOME Shell's versions disagree on the unit of a deletion. Its forwarded keys are sound.
        if self.screen.keyboard and self.reports_text and self.field.text_before is not None:
            self._engine.delete(len(text))
        else:
            await super().erase(text)
        await asyncio.sleep(0.1 + 0.002 * len(text))  # A commit can overtake keys.

    def watch(self) -> Watch:
        if self.screen.keyboard:
            return self.screen.watch()
        self._engine.watch = Watch()
        return self._engine.watch

    async def _context(self) -> str:
        try:
            [path] = await wire.call(self._engine.bus, "CurrentInputContext")
        except DBusError:
            return NO_FIELD
        return str(path)

    async def _find_field(self) -> bool:
        deadline = time.monotonic() + REFOCUS_SECONDS
        while (context := await self._context()) == NO_FIELD:
            if not self.screen.focus_uses_ibus() or self.screen.keyboard_is_taken():
                return False
            if time.monotonic() > deadline:
                self.hides_field = True
                return False
            await asyncio.sleep(0.02)
        self._field_context = context
        return True

    async def _has_focus(self) -> bool:
        """False while the focus may yet come back."""
        context = await self._context()
        if self.field.purpose == "password":
            raise WrongFieldError("the focus moved to a password field", secret=True)
        if self._engine.enabled and self._engine.lost_focus and not self.screen.keyboard:
            raise WrongFieldError  # On GNOME, all fields are one context.
        if context == self._field_context:
            self._away_since = None
            return True
        if self._away_since is None or self.screen.keyboard_is_taken():
            self._away_since = time.monotonic()
        if context != NO_FIELD or time.monotonic() - self._away_since > REFOCUS_SECONDS:
            raise WrongFieldError
        return False
