"""The place that one dictation writes to, and the routes that lead there, best first."""

import asyncio
import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass

from granited_plugins.keystrokes.route import (
    BROKEN,
    InputMethod,
    Route,
    RouteError,
    Window,
    WrongFieldError,
)
from granited_plugins.keystrokes.screen import Screen
from granited_plugins.keystrokes.trail import Trail, has_clusters, spaced_after

LAYOUT = re.compile(r"[\n\t]")
"""As keys, these could run a command, send a message or leave the field."""


@dataclass
class Cursor:
    screen: Screen
    window: Window
    trail: Trail
    routes: list[Route]
    paste: Route | None
    """For line breaks, where pasting needs no dialog."""
    report: Callable[[str], None]
    is_terminal: bool = False
    spacing_is_a_guess: bool = False
    """The field has not said what is before the cursor. Through IBus it does after a commit."""
    _left_unerased: bool = False
    _told_of_line_break: bool = False

    async def write(self, text: str) -> int:
        """As `Route.write`, but a route that fails makes way for the next."""
        await self._check_focus()
        route = self.routes[0]
        try:
            if self._left_unerased and spaced_after(self.trail.text or ".", text) == f" {text}":
                if not await route.write(" "):
                    return 0
                self.trail.restart(f"{self.trail.text or ''} ")
            self._left_unerased = False
            written = await self._write_by(route, text)
        except BROKEN:
            del self.routes[0]
            if not self.routes:
                raise
            return 0
        if written:
            self.trail.add(written, route.watch())
            if self.spacing_is_a_guess and isinstance(route, InputMethod):
                with contextlib.suppress(*BROKEN):
                    await self._mend_spacing(route, written)
            self.spacing_is_a_guess = False
        return len(written)

    async def show(self, text: str) -> None:
        if isinstance(route := self.routes[0], InputMethod):
            with contextlib.suppress(*BROKEN):  # The next commit finds out, and falls back.
                await self._check_focus()
                await route.show(LAYOUT.sub(" ", text))

    async def erase(self, count: int) -> bool:
        """Take back the last `count` code points, or decline."""
        with contextlib.suppress(WrongFieldError, *BROKEN):
            await self._check_focus()
            route, text = self.routes[0], self.trail.last(count)
            if text and not has_clusters(text) and await self._stands_before_cursor(route, text):
                await route.erase(text)
                self.trail.remove(text, route.watch())
                return True
        self.trail.restart(self.trail.text)
        self._left_unerased = True
        return False

    async def press_enter(self) -> None:
        keyboard = await self.routes[0].free_keyboard()
        await self._check_focus()
        await asyncio.sleep(0.05)  # A key can overtake a commit.
        await keyboard.press("enter")
        self.trail.add("", self.routes[0].watch())
        self.trail.restart("")

    async def _check_focus(self) -> None:
        method = self.screen.input_method
        # GNOME and KDE would tell nothing, and take milliseconds over it while they draw.
        if (self.window.id or method) and await self.screen.focus() != self.window:
            raise WrongFieldError
        if method and method.field.purpose == "password":
            raise WrongFieldError("the focus moved to a password field", secret=True)

    async def _write_by(self, route: Route, text: str) -> str:
        """Returns what was written, which is as long as the part of `text` that it stands for."""
        if self.is_terminal:
            text = self._on_one_line(text)
        if self.paste and route.kind != "paste" and (LAYOUT.search(text) or route.garbles(text)):
            await self.show("")
            try:
                return text[: await self.paste.write(text)]
            except RouteError:
                self.paste = None
        # On GNOME and KDE a commit is all there is, and terminals say what they are.
        if route.kind != "paste" and self.screen.keyboard:
            text = self._on_one_line(text)
        return text[: await route.write(text)]

    def _on_one_line(self, text: str) -> str:
        if LAYOUT.search(text) and not self._told_of_line_break:
            self._told_of_line_break = True
            self.report("a line break could run a command here, so a space stands in for it")
        return LAYOUT.sub(" ", text)

    async def _stands_before_cursor(self, route: Route, text: str) -> bool:
        if not isinstance(route, InputMethod) or route.field.text_before is None:
            return self.trail.is_sure_of(text)
        if route.field.has_selection:
            return False
        if self.trail.is_sure_of(text) and self.window.id:
            return True
        # Many fields report one line only.
        last_line = text.rpartition("\n")[2]
        confirmed = await route.confirm(text if not self.trail.is_sure_of(text) else last_line)
        return confirmed is not None

    async def _mend_spacing(self, route: InputMethod, written: str) -> None:
        if not route.reports_text or (before := await route.confirm(written)) is None:
            return
        wanted = spaced_after(before, written)
        if wanted == written or has_clusters(written):
            return
        await route.erase(written)
        await route.write(wanted)
        trimmed = len(wanted) < len(written)
        self.trail.restart(before if trimmed else f"{before} ", trimmed)
        self.trail.add(wanted if trimmed else written, route.watch())
