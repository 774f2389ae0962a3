"""Text by way of the clipboard."""

import asyncio
from collections.abc import Callable

from granited_plugins.keystrokes.route import Keyboard, Route, RouteError, Watch, until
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

    def __init__(
        self, name: str, clipboard: Clipboard, keyboard: Keyboard, watch: Callable[[], Watch]
    ) -> None:
        self.name = name
        self.keyboard = keyboard
        self._clipboard = clipboard
        self._watch = watch

    async def write(self, text: str) -> int:
        if not await self.keyboard.ready():
            return 0
        async with self._clipboard.lend(text) as reads:
            # Let the application learn of the new owner, and clipboard managers have their look.
            await asyncio.sleep(SETTLE_SECONDS)
            if not await self.keyboard.ready():
                return 0
            before = reads()
            await self.keyboard.press("paste")
            if not await until(lambda: reads() > before, READ_SECONDS):
                raise RouteError("the application did not take the paste")
            # Whatever is written next must not overtake it.
            await asyncio.sleep(SETTLE_SECONDS)
        return len(text)

    def watch(self) -> Watch:
        return self._watch()
