"""The daemon's hotkey: the right backend for the desktop, for as long as the daemon runs."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

from granited.desktop import Desktop
from granited.hotkeys import snippets
from granited.hotkeys.settings import HotkeySettings
from granited.hotkeys.switch import HotkeyError, Switch

log = logging.getLogger(__name__)

# systemd sends no signal when its environment gains a display, nor X11 when a key is given up.
FIRST_RETRY_SECONDS = 0.25
DISPLAY_RETRY_SECONDS = 4
LAST_RETRY_SECONDS = 30


class NoDisplayError(HotkeyError):
    def __init__(self) -> None:
        super().__init__(
            "waiting for a display",
            "systemctl --user import-environment DISPLAY XAUTHORITY WAYLAND_DISPLAY"
            " XDG_CURRENT_DESKTOP",
        )


def choose_backend(settings: HotkeySettings, desktop: Desktop | None) -> str:
    if settings.backend in ("none", "evdev", "portal"):
        return settings.backend
    if desktop is None:
        raise NoDisplayError
    if desktop.protocol == "x11":
        return "x11"
    if settings.backend == "x11":
        raise HotkeyError(
            "an X11 hotkey would miss every Wayland window", 'set backend = "auto" under [hotkey]'
        )
    return "compositor" if snippets.compositor(desktop) else "portal"


def plan(settings: HotkeySettings) -> str:
    """What a daemon would use here, in one line."""
    try:
        return f"{settings.chord} ({choose_backend(settings, Desktop.find())})"
    except HotkeyError as error:
        return str(error)


class Hotkeys:
    """Callbacks run on the event loop. Each press gets one release, and auto-repeat gives none."""

    def __init__(
        self,
        settings: HotkeySettings,
        *,
        press: Callable[[], object],
        release: Callable[[], object],
        cancel: Callable[[], object],
        report: Callable[[str], object],
    ) -> None:
        self.status = "starting"
        self.remedy = ""
        """What would mend the hotkey. Empty while it works."""
        self._settings = settings
        self._report = report
        self._switch = Switch(
            settings.chord, settings.cancel_chord, press, release, cancel, self._set_status
        )
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._task = asyncio.create_task(self._keep_running())

    def set_listening(self, listening: bool) -> None:
        """The cancel key is caught only while a dictation runs."""
        self._switch.listening = listening
        if self._switch.on_listening:
            self._switch.on_listening()

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _keep_running(self) -> None:
        pause = FIRST_RETRY_SECONDS
        while True:
            began = time.monotonic()
            try:
                await self._run_backend()
                self._set_status("reconnecting")
            except NoDisplayError as error:
                self._set_status(error)
                pause = min(pause, DISPLAY_RETRY_SECONDS)
            except HotkeyError as error:
                self._set_status(error)
            except Exception as error:
                if self.status != (problem := f"the hotkey failed: {error!r}"):
                    log.exception("the hotkey failed")
                self._set_status(HotkeyError(problem, "journalctl --user -u granited"))
            finally:
                # A backend that is gone will never report the release.
                self._switch.release()
            if time.monotonic() - began > LAST_RETRY_SECONDS:
                pause = FIRST_RETRY_SECONDS
            await asyncio.sleep(pause)
            pause = min(2 * pause, LAST_RETRY_SECONDS)

    async def _run_backend(self) -> None:
        """Return when the desktop has gone, or is worth asking again."""
        desktop = await asyncio.to_thread(Desktop.find)
        match choose_backend(self._settings, desktop), desktop:
            case "x11", Desktop() as desktop:
                from granited.hotkeys import x11

                await x11.listen(self._switch, desktop)
            case "portal", _:
                from granited.hotkeys import shortcuts_portal

                await shortcuts_portal.listen(self._switch)
            case "evdev", _:
                from granited.hotkeys import input_devices

                await input_devices.listen(self._switch)
            case "compositor", Desktop() as desktop:
                name = snippets.compositor(desktop)
                self._set_status(f"{name}'s own bindings, which `granited setup` prints")
                await _until_closed(desktop.address)
            case _:
                self._set_status("off")
                await asyncio.Future()

    def _set_status(self, status: str | HotkeyError) -> None:
        is_news = str(status) != self.status
        self.status = str(status)
        self.remedy = status.remedy if isinstance(status, HotkeyError) else ""
        # A display is often late at login, and a server never has one.
        if is_news and self.remedy and not isinstance(status, NoDisplayError):
            self._report(f"{status}: {self.remedy}")


async def _until_closed(socket: str) -> None:
    with contextlib.suppress(OSError):
        reader, writer = await asyncio.open_unix_connection(socket)
        with contextlib.closing(writer):
            await reader.read()
