"""Keys through the RemoteDesktop portal, the only way to send any on GNOME and KDE Wayland."""

import asyncio
import contextlib

from dbus_fast import DBusError, Message, Variant

import granited
from granited_plugins.keystrokes.route import BROKEN, Key, RouteError

INTERFACE = "RemoteDesktop"
KEYBOARD, UNTIL_REVOKED = 1, 2
# Key codes, not keysyms: Mutter applies Shift to those erratically.
CHORDS: dict[Key, tuple[int, ...]] = {"backspace": (14,), "enter": (28,), "paste": (42, 110)}
REFOCUS_SECONDS = 0.5


class PortalKeyboard:
    def __init__(self, host: granited.Host) -> None:
        self._host = host
        self._token_file = host.state_dir / "remote-desktop-token"
        self._stack = contextlib.AsyncExitStack()
        self._session: tuple[granited.Portal, str] | None = None
        self._asking: asyncio.Task[RouteError | None] | None = None
        self._remembered = False
        self._declined = False

    async def ready(self) -> bool:
        """False while the portal is asked, which may be with a dialog that nobody answers."""
        if self._asking and self._asking.done():
            failure, self._asking = self._asking.result(), None
            if failure:
                raise failure
        if self._declined:
            raise RouteError("remote control was declined; `granited reload` asks again")
        if self._session and not self._session[0].gone.is_set():
            return not self._host.locked
        self._asking = self._asking or asyncio.create_task(self._ask())
        return False

    async def press(self, key: Key, times: int = 1) -> None:
        if self._session is None:
            raise RouteError("remote control has ended")
        portal, session = self._session
        chord = CHORDS[key]
        strokes = [(code, 1) for code in chord] + [(code, 0) for code in reversed(chord)]
        try:
            for stroke in strokes * times:
                await portal.call(
                    INTERFACE, "NotifyKeyboardKeycode", "oa{sv}iu", session, {}, *stroke
                )
        except DBusError:
            await self._end_session()  # which lets go of any key that is down
            raise

    async def rest(self) -> None:
        """An open session shows as screen sharing, so keep only one that needed a dialog."""
        if self._session and self._remembered:
            await self._end_session()

    async def close(self) -> None:
        if self._asking:
            self._asking.cancel()
            await asyncio.wait([self._asking])
        await self._end_session()

    async def _end_session(self) -> None:
        self._session = None
        await self._stack.aclose()

    async def _ask(self) -> RouteError | None:
        await self._end_session()
        try:
            await self._start()
        except (granited.PortalDeclinedError, *BROKEN) as error:
            await self._end_session()
            self._declined = isinstance(error, granited.PortalDeclinedError)
            return RouteError(f"no remote control: {error}")
        return None

    async def _start(self) -> None:
        portal = await self._stack.enter_async_context(granited.Portal(self._on_signal))
        session = await portal.create_session(INTERFACE)
        options = {"types": Variant("u", KEYBOARD), "persist_mode": Variant("u", UNTIL_REVOKED)}
        with contextlib.suppress(FileNotFoundError):
            options["restore_token"] = Variant("s", self._token_file.read_text())
            # It is good for one use, and a damaged one would fail every time.
            self._token_file.unlink()
        await portal.request(INTERFACE, "SelectDevices", "o", session, **options)
        results = await portal.request(INTERFACE, "Start", "os", session, "")
        if not results.get("devices", 0) & KEYBOARD:
            raise granited.PortalDeclinedError("the keyboard was not allowed")
        self._remembered = "restore_token" in results
        if self._remembered:
            self._token_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._token_file.touch(mode=0o600)
            self._token_file.write_text(results["restore_token"])
        if "restore_token" not in options:
            await asyncio.sleep(REFOCUS_SECONDS)  # The dialog had the focus.
        self._session = portal, session

    def _on_signal(self, message: Message) -> None:
        if message.member == "Closed":
            self._session = None
