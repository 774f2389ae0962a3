"""Commits and preedit through the input-method-v2 protocol."""

import time
from dataclasses import replace
from typing import Any

from granited_plugins.keystrokes.route import (
    Field,
    InputMethod,
    Purpose,
    RouteError,
    Watch,
    WrongFieldError,
    until,
)
from granited_plugins.keystrokes.screen import Screen
from granited_plugins.keystrokes.wayland.connection import Connection

PURPOSES: dict[int, Purpose] = {5: "search", 8: "password", 9: "password", 13: "terminal"}
HIDDEN_TEXT = 0x40
CHUNK = 900
"""A message holds 4000 bytes."""
REFOCUS_SECONDS = 0.7
"""Some applications switch their field off and on again when its text changes."""
ANSWER_SECONDS = 0.1


class WaylandInputMethod(InputMethod):
    name = "the Wayland input method"

    def __init__(self, connection: Connection, manager: Any, screen: Screen) -> None:
        self.keyboard = screen.keyboard
        self.available = True
        """False if another input method was there first."""
        self._connection, self._screen = connection, screen
        self._field: Field | None = None
        self._next: Field | None = None
        self._serial = 0
        self._last_active = 0.0
        self._showing = False
        self._proxy = manager.get_input_method(connection.seat)
        for event in (
            "activate", "deactivate", "surrounding_text", "content_type", "done", "unavailable",
        ):  # fmt: skip
            self._proxy.dispatcher[event] = getattr(self, f"_on_{event}")

    @property
    def field(self) -> Field:
        return self._field or Field()

    @property
    def active(self) -> bool:
        return self._field is not None

    async def begin(self) -> bool:
        return self.active

    async def end(self) -> None:
        await self._connection.sync()
        if self._showing:
            await self.show("")

    async def write(self, text: str) -> int:
        if not self._has_focus():
            return 0
        self._proxy.commit_string(text[:CHUNK])
        await self._apply()
        return len(text[:CHUNK])

    async def show(self, text: str) -> None:
        if self.active:
            end = len(text[:CHUNK].encode())
            self._proxy.set_preedit_string(text[:CHUNK], end, end)
            await self._apply()
            self._showing = bool(text)

    async def erase(self, text: str) -> None:
        # Not by deleting surrounding text: GTK 4 takes its bytes for characters, and eats more.
        await super().erase(text)
        await self.let_keys_land(text)

    def watch(self) -> Watch:
        return self._screen.watch()

    def _has_focus(self) -> bool:
        if not self.available:
            raise RouteError("the compositor has withdrawn the input method")
        if not self.active and time.monotonic() - self._last_active > REFOCUS_SECONDS:
            raise WrongFieldError
        return self.active

    async def _apply(self) -> None:
        serial, self._showing = self._serial, False
        self._proxy.commit(serial)
        await self._connection.sync()
        if self.reports_text:
            # An application may drop a change that was made before it answered the last one.
            await until(lambda: self._serial != serial, ANSWER_SECONDS)

    def _on_activate(self, _: object) -> None:
        self._next = Field()

    def _on_deactivate(self, _: object) -> None:
        self._next = None
        self._last_active = time.monotonic()

    def _on_surrounding_text(self, _: object, text: str, cursor: int, anchor: int) -> None:
        if self._next:
            before = text.encode()[: min(cursor, anchor)].decode(errors="ignore")
            self._next = replace(self._next, text_before=before, has_selection=cursor != anchor)

    def _on_content_type(self, _: object, hint: int, purpose: int) -> None:
        if self._next:
            known = "password" if hint & HIDDEN_TEXT else PURPOSES.get(purpose, "text")
            self._next = replace(self._next, purpose=known)

    def _on_done(self, _: object) -> None:
        self._field = self._next
        self._serial += 1

    def _on_unavailable(self, _: object) -> None:
        self.available = False
        self._field = None
