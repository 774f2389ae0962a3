"""The connections to the desktop, and the thread that serves them.

They must be served between dictations too, for whoever pastes from the clipboard. The keystrokes
and clipboard plugins share them, so that a copy never lands in the middle of a paste.
"""

import asyncio
import contextlib
import threading
from collections.abc import Coroutine, Iterator, Sequence
from typing import Any, ClassVar

import granited
from granited_plugins.keystrokes.route import BROKEN, RouteError
from granited_plugins.keystrokes.screen import Screen
from granited_plugins.keystrokes.selection import Clipboard, Selection


class Connections:
    _shared: ClassVar[Connections | None] = None
    _users: ClassVar[int] = 0
    _sharing: ClassVar = threading.Lock()

    def __init__(self) -> None:
        self.clipboard = Clipboard(self._selections)
        self._screen: Screen | None = None
        self._connecting = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="desktop", daemon=True)
        self._thread.start()

    @classmethod
    @contextlib.contextmanager
    def share(cls) -> Iterator[Connections]:
        with cls._sharing:
            shared = cls._shared = cls._shared or cls()
            cls._users += 1
        # No `finally`: that would also run as Python exits, and wait for a thread that is gone.
        yield shared
        with cls._sharing:
            cls._users -= 1
            if not cls._users:
                cls._shared = None
                shared._stop()

    def run[T](self, work: Coroutine[Any, Any, T]) -> T:
        """Run `work` on the connections' thread, and wait for it."""
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def screen(self) -> Screen:
        """The desktop that is running now, which may have started after the daemon did."""
        async with self._connecting:
            if self._screen:
                with contextlib.suppress(*BROKEN):
                    await self._screen.focus()
                    return self._screen
                await self._disconnect()
            desktop = await asyncio.to_thread(granited.Desktop.find)
            if desktop is None:
                raise RouteError("there is no display (DISPLAY and WAYLAND_DISPLAY lead nowhere)")
            try:
                self._screen = await _connect(desktop)
            except BROKEN as error:
                raise RouteError(f"cannot use the display {desktop.address}: {error}") from None
            return self._screen

    async def _selections(self) -> Sequence[Selection]:
        return await (await self.screen()).selections()

    async def _disconnect(self) -> None:
        screen, self._screen = self._screen, None
        if screen:
            with contextlib.suppress(*BROKEN):
                await screen.close()

    async def _wind_up(self) -> None:
        # Not at the top: this package is imported before the keeper runs as a program.
        from granited_plugins.keystrokes import keeper

        await self.clipboard.give_back()
        with contextlib.suppress(*BROKEN):
            await keeper.hand_over(self._screen.mortal_selections if self._screen else ())
        await self._disconnect()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _stop(self) -> None:
        self.run(self._wind_up())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


async def _connect(desktop: granited.Desktop) -> Screen:
    """Each desktop loads only its own library."""
    if desktop.protocol == "wayland":
        from granited_plugins.keystrokes.wayland.screen import WaylandScreen

        return await WaylandScreen.connect(desktop.address)
    from granited_plugins.keystrokes.x11.screen import X11Screen

    return X11Screen(desktop.address)
