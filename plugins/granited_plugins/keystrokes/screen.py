"""A connection to the X server or the compositor, and the routes that need no more than that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from granited_plugins.keystrokes.route import InputMethod, Keyboard, Route, Watch, Window
from granited_plugins.keystrokes.selection import Selection


class TypingKeyboard(Keyboard, Protocol):
    name: str
    last_character: str
    """The highest that every application reads right."""

    async def type(self, text: str) -> int:
        """As `Route.write`."""


class Screen(ABC):
    keyboard: TypingKeyboard | None = None
    input_method: InputMethod | None = None
    mortal_selections: Sequence[Selection] = ()
    """Those whose contents are lost with the connection that offers them."""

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

    def focus_uses_ibus(self) -> bool | None:
        """Whether the focused application's toolkit talks to IBus, or None if nothing tells."""
        return None


class KeyRoute(Route):
    kind = "keys"
    keyboard: TypingKeyboard

    def __init__(self, screen: Screen, keyboard: TypingKeyboard) -> None:
        self.name = keyboard.name
        self.keyboard = keyboard
        self._screen = screen

    async def write(self, text: str) -> int:
        return await self.keyboard.type(text) if await self.keyboard.ready() else 0

    def garbles(self, text: str) -> bool:
        return max(text) > self.keyboard.last_character

    def watch(self) -> Watch:
        return self._screen.watch()
