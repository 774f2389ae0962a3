"""Commits and grey preedit through IBus."""

import asyncio
import contextlib
import time

from granited_plugins.keystrokes.ibus import wire
from granited_plugins.keystrokes.ibus.engine import Engine
from granited_plugins.keystrokes.ibus.switch import Switch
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

REFOCUS_SECONDS = 0.7
"""On X11 each press of a hotkey takes the focus from the field for a moment."""
CHUNK = 900
"""GNOME passes a commit on as one Wayland message, which holds 4000 bytes."""
KEYS_AT_ONCE = 16
"""GTK answers each key with the text around the cursor, and exits if GNOME falls behind."""


class IBusRoute(InputMethod):
    name = "IBus"
    screen: Screen
    """Set before `begin`."""
    hides_field = False
    """The application uses IBus but has not given it the focus, as with a password on X11."""
    _engine: Engine

    def __init__(self) -> None:
        self._switch = Switch()
        self._away_since: float | None = None

    @property
    def field(self) -> Field:
        return self._engine.field

    @property
    def reports_text(self) -> bool:
        return self._engine.can_surround and self.field.purpose != "terminal"

    async def connect(self) -> bool:
        return await self._switch.connect()

    async def disconnect(self) -> None:
        await self._switch.disconnect()

    async def begin(self) -> bool:
        # XIM is left out: its field keeps IBus's focus after it has closed, and swallows commits.
        if not await self.connect() or self.screen.focus_uses_ibus() is False:
            return False
        if not await self._find_field():
            return False
        self._engine = engine = await self._switch.to_granited()
        if not engine.can_preedit:  # what XIM left behind
            self.hides_field = bool(self.screen.focus_uses_ibus())
            await self.end()
            return False
        self.keyboard = self.screen.keyboard or engine
        self._away_since = None
        # It comes now only if it has changed since the application last sent it.
        await until(lambda: engine.field.text_before is not None or not self.reports_text, 0.03)
        return True

    async def end(self) -> None:
        self._engine.watch.doubtful = True
        with contextlib.suppress(RouteError):
            self._engine.show("")
        await self._switch.back(self._engine)

    async def write(self, text: str) -> int:
        if not await self._has_focus():
            return 0
        self._engine.commit(text[:CHUNK])
        # Nothing acknowledges a commit. It has arrived if the field still had the focus.
        if await wire.focused_context(self._engine.bus) != self._field_context:
            return 0
        if not self.screen.keyboard:
            await self._let_the_shell_pass_it_on()
        return len(text[:CHUNK])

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
        # On GNOME the deletion would pass through Wayland, where its unit is in dispute.
        if not self.screen.keyboard:
            for start in range(0, len(text), KEYS_AT_ONCE):
                await self._erase_through_the_shell(text[start : start + KEYS_AT_ONCE])
        elif self.reports_text and self.field.text_before is not None:
            self._engine.delete(len(text))
        else:
            await super().erase(text)
        await self.let_keys_land(text)

    def watch(self) -> Watch:
        if self.screen.keyboard:
            return self.screen.watch()
        self._engine.watch = Watch()
        return self._engine.watch

    async def _erase_through_the_shell(self, text: str) -> None:
        before = self.field.text_before
        await super().erase(text)
        await self._let_the_shell_pass_it_on()
        await until(lambda: self.field.text_before != before or not self.reports_text, 0.1)

    async def _let_the_shell_pass_it_on(self) -> None:
        """Of two commits that reach GNOME in one turn of its loop, only the second is written."""
        with contextlib.suppress(*BROKEN):
            for _ in range(2):
                await asyncio.sleep(0.005)
                await self.screen.focus()  # It answers in its next turn.

    async def _find_field(self) -> bool:
        deadline = time.monotonic() + REFOCUS_SECONDS
        while (context := await wire.focused_context(self._switch.bus)) == wire.NO_FIELD:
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
        context = await wire.focused_context(self._engine.bus)
        if self.field.purpose == "password":
            raise WrongFieldError("the focus moved to a password field", secret=True)
        if self._engine.enabled and self._engine.lost_focus and not self.screen.keyboard:
            raise WrongFieldError  # On GNOME, all fields are one context.
        if context == self._field_context:
            self._away_since = None
            return True
        if self._away_since is None or self.screen.keyboard_is_taken():
            self._away_since = time.monotonic()
        if context != wire.NO_FIELD or time.monotonic() - self._away_since > REFOCUS_SECONDS:
            raise WrongFieldError
        return False
