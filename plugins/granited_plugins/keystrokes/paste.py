"""Text by way of the clipboard."""

import asyncio

from granited_plugins.keystrokes.route import HaltError, Keyboard, Route, Watch, until
from granited_plugins.keystrokes.screen import Screen
from granited_plugins.keystrokes.selection import Clipboard

READ_SECONDS = 3
SETTLE_SECONDS = 0.05


class PasteRoute(Route):
    """Presses Shift+Insert, the one paste key that terminals share with everything else.

    It also lies in the same place on every layout. Most terminals paste the primary selection
    with it, which is why both selections are borrowed.
    """

    kind = "paste"
    keyboard: Keyboard

    def __init__(self, screen: Screen, clipboard: Clipboard, portal: Keyboard) -> None:
        self.name = "paste" if screen.keyboard else "paste through the RemoteDesktop portal"
        self.keyboard = screen.keyboard or portal
        self._screen = screen
        self._clipboard = clipboard

    async def write(self, text: str) -> int:
        if not await self.keyboard.ready():
            return 0
        window = await self._screen.focus()
        async with self._clipboard.lend(text) as reads:
            # Let the application learn of the new owner, and clipboard managers have their look.
            await asyncio.sleep(SETTLE_SECONDS)
            # Saving what was on the clipboard can take seconds.
            if await self._screen.focus() != window or not await self.keyboard.ready():
                return 0
            before = reads()
            await self.keyboard.press("paste")
            if not await until(lambda: reads() > before, READ_SECONDS):
                # It may only be busy, and then another route would write the text a second time.
                raise HaltError("the application did not take the paste")
            # Whatever is written next must not overtake it.
            await asyncio.sleep(SETTLE_SECONDS)
        return len(text)

    def watch(self) -> Watch:
        return self._screen.watch()
