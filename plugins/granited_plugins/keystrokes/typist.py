"""Finds out, for each dictation, where the text would go and which routes lead there."""

import contextlib
from dataclasses import dataclass, field

import granited
from granited_plugins.keystrokes.connections import Connections
from granited_plugins.keystrokes.cursor import Cursor
from granited_plugins.keystrokes.delivery import Delivery
from granited_plugins.keystrokes.ibus.route import IBusRoute
from granited_plugins.keystrokes.paste import PasteRoute
from granited_plugins.keystrokes.portal import PortalKeyboard
from granited_plugins.keystrokes.route import (
    BROKEN,
    Field,
    InputMethod,
    Route,
    RouteError,
    WrongFieldError,
)
from granited_plugins.keystrokes.screen import KeyRoute, Screen
from granited_plugins.keystrokes.settings import KeystrokesSettings
from granited_plugins.keystrokes.trail import Trails


@dataclass
class Typist:
    """All but its construction runs on the thread of the connections."""

    host: granited.Host
    settings: KeystrokesSettings
    connections: Connections
    delivery: Delivery = field(init=False)
    _begun: bool = False
    _trails: Trails = field(default_factory=Trails)
    _input_method: InputMethod | None = None

    def __post_init__(self) -> None:
        self._ibus = IBusRoute()
        self._portal = PortalKeyboard(self.host)

    async def begin(self) -> granited.Target | None:
        """Make a new `delivery`, which must be finished."""
        if self._begun:
            if await self._can_resume():
                return await self._describe()
            await self.delivery.close()
        cursor: Cursor | Exception
        try:
            cursor = await self._find_cursor()
        except BROKEN as error:
            cursor = error
        self.delivery = Delivery(self.host, cursor, self.connections.clipboard.copy, self._release)
        self._begun = True
        target = await self._describe()
        if target and target.purpose == "password":
            await self.delivery.halt(WrongFieldError("this is a password field", secret=True))
        return target

    async def apply(self, settings: KeystrokesSettings, is_terminal: bool) -> None:
        """Heed the profile, which is chosen only once the target is known."""
        cursor = self.delivery.cursor
        if not isinstance(cursor, Cursor):
            return
        cursor.is_terminal |= is_terminal or settings.is_terminal(cursor.window.application)
        cursor.routes = self._allowed(cursor.screen, self._input_method, settings)
        if self._input_method not in cursor.routes:
            await self._release()
        if self._ibus.hides_field and settings.route in ("auto", "input-method"):
            problem = "the focus is on a password field, or on no field"
            await self.delivery.halt(WrongFieldError(problem, secret=True))
        elif not cursor.routes:
            await self.delivery.halt(_unavailable(settings))

    async def status(self) -> granited.Status:
        try:
            screen = await self.connections.screen()
        except RouteError as error:
            remedy = "systemctl --user import-environment DISPLAY WAYLAND_DISPLAY XAUTHORITY"
            return granited.Status(f"cannot type: {error}", ok=False, remedy=remedy)
        method = screen.input_method or (self._ibus if await self._ibus.connect() else None)
        if routes := self._allowed(screen, method, self.settings):
            return granited.Status("types by " + ", else ".join(route.name for route in routes))
        remedy = 'set route = "auto" in [plugins.keystrokes]'
        return granited.Status(f"cannot type: {_unavailable(self.settings)}", False, remedy)

    async def close(self) -> None:
        if self._begun:
            await self.delivery.close()
        await self._ibus.disconnect()
        await self._portal.close()

    async def _can_resume(self) -> bool:
        cursor = self.delivery.cursor
        with contextlib.suppress(*BROKEN):
            # Where windows cannot be told apart, this may be another field, with a better route.
            if isinstance(cursor, Cursor) and cursor.window.id and self.delivery.pending:
                return await cursor.screen.focus() == cursor.window and self.delivery.resume()
        return False

    async def _find_cursor(self) -> Cursor:
        screen = await self.connections.screen()
        window = await screen.focus()
        if window is None:
            raise RouteError("no window has the focus")
        # Asked even when another route is forced: only an input method knows a password field.
        method = self._input_method = await self._take_field(screen)
        seen = method.field if method else Field()
        return Cursor(
            screen,
            window,
            self._trails.of(screen, window),
            self._allowed(screen, method, self.settings),
            self._paste(screen) if screen.keyboard else None,
            self.host.report,
            is_terminal=seen.purpose == "terminal" or self.settings.is_terminal(window.application),
            spacing_is_a_guess=seen.text_before is None,
        )

    async def _take_field(self, screen: Screen) -> InputMethod | None:
        self._ibus.screen, self._ibus.hides_field = screen, False
        for method in (screen.input_method, self._ibus):
            with contextlib.suppress(*BROKEN):
                if method and await method.begin():
                    return method
        return None

    def _allowed(
        self, screen: Screen, method: InputMethod | None, settings: KeystrokesSettings
    ) -> list[Route]:
        keys = KeyRoute(screen, screen.keyboard) if screen.keyboard else None
        routes = (method, keys, self._paste(screen))
        return [route for route in routes if route and settings.route in ("auto", route.kind)]

    def _paste(self, screen: Screen) -> Route:
        return PasteRoute(screen, self.connections.clipboard, self._portal)

    async def _describe(self) -> granited.Target | None:
        cursor = self.delivery.cursor
        if not isinstance(cursor, Cursor):
            return None
        seen = self._input_method.field if self._input_method else Field()
        before = cursor.trail.text if seen.text_before is None else seen.text_before
        if self.delivery.pending:
            before = (before or "") + self.delivery.pending
        kind = cursor.routes[0].kind if cursor.routes else None
        is_terminal = cursor.is_terminal and seen.purpose != "password"
        return granited.Target(
            application=cursor.window.application,
            window=cursor.window.id or "unknown",
            text_before=None if seen.purpose == "password" else before,
            purpose="terminal" if is_terminal else seen.purpose,
            types_live=kind in ("input-method", "keys"),
            shows_preedit=kind == "input-method",
        )

    async def _release(self) -> None:
        method, self._input_method = self._input_method, None
        with contextlib.suppress(*BROKEN):
            if method:
                await method.end()
        await self._portal.rest()


def _unavailable(settings: KeystrokesSettings) -> RouteError:
    return RouteError(f'the config asks for route = "{settings.route}", which does not work here')
