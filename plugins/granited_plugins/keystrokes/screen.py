"""A connection to the X server or the compositor, and the routes that need no more than that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from granited_plugins.keystrokes.route import InputMethod, Keyboard, Route, Watch, Window
from granited_plugins.keystrokes.selection import Selection


class TypingKeyboard(Keyboard, Protocol):
    name: str

    async def type(self, text: str) -> int:
        """As `Route.write`."""


class Screen(ABC):
    keyboard: TypingKeyboard | None = None
    input_method: InputMethod | None = None

    @abstractmethod
    async def focus(self) -> Window | None:
        """The focused window, if there is one. This also brings every `Watch` up to date."""

    @abstractmethod
    def watch(self) -> Watch:
        """Start watching the cursor in the focused window."""

    @abstractmethod
    async def selections(self) -> Sequence[Selection]:
        """The clipboard and, if there is one, the primary selection."""

    @abstractmethod
    async def close(self) -> None: ...

    def keyboard_is_taken(self) -> bool:
        """Another program, such as a hotkey daemon, gets all keys for now."""
        return False

    def focus_uses_ibus(self) -> bool:
        """The focused application is known to put its text fields through IBus."""
        return False


class KeyRoute(Route):
    kind = "keys"
    keyboard: TypingKeyboard

    def __init__(self, screen: Screen, keyboard: TypingKeyboard) -> None:
        self.name = keyboard.name
        self.keyboard = keyboard
        self._screen = screen

    async def write(self, text: str) -> int:
        return await self.keyboard.type(text) if await self.keyboard.ready() else 0

    def watch(self) -> Watch:
        return self._screen.watch()
