"""What every way of getting text into a field has in common."""

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from dbus_fast import AuthError, DBusError, InvalidAddressError
from Xlib.error import ConnectionClosedError, DisplayError, XError

Kind = Literal["input-method", "keys", "paste"]
Purpose = Literal["text", "terminal", "search", "password"]
Key = Literal["backspace", "enter", "paste"]


class RouteError(Exception):
    """The route does not work, and wrote nothing, so the next one may be tried."""


class HaltError(Exception):
    """No route may write the rest of the text."""


class WrongFieldError(HaltError):
    """The focus is not on a field that the text is meant for."""

    def __init__(self, message: str = "the focus moved", secret: bool = False) -> None:
        super().__init__(message)
        self.secret = secret
        """The text may be a password, and must stay off the clipboard."""


BROKEN = (
    RouteError, OSError, EOFError, AuthError, DBusError, InvalidAddressError,
    ConnectionClosedError, DisplayError, XError,
)  # fmt: skip
"""All the ways in which a route, or the connection under it, fails."""


@dataclass(frozen=True)
class Window:
    id: str | None = None
    """None on a desktop that does not say which window has the focus."""
    application: str | None = None


@dataclass(frozen=True)
class Field:
    """What an input method knows about the focused field."""

    purpose: Purpose = "text"
    text_before: str | None = None
    has_selection: bool = False


@dataclass
class Watch:
    """What has become of the cursor since a route last wrote."""

    doubtful: bool = False
    """It may have moved."""
    edited: bool = False
    """The user typed or clicked there."""


class Keyboard(Protocol):
    async def ready(self) -> bool:
        """False while the user holds down what would spoil the keys, or has yet to allow them."""

    async def press(self, key: Key, times: int = 1) -> None: ...


class Route(ABC):
    name: str
    kind: Kind
    keyboard: Keyboard | None
    """For Enter and Backspace."""

    @abstractmethod
    async def write(self, text: str) -> int:
        """Write the start of `text`, and return how much. Zero means: try again in a moment."""

    @abstractmethod
    def watch(self) -> Watch:
        """Start watching the cursor."""

    def garbles(self, text: str) -> bool:
        """Some application would get this text wrong, so it is better pasted."""
        return False

    async def erase(self, text: str) -> None:
        """Remove `text`, which is known to stand before the cursor."""
        await (await self.free_keyboard()).press("backspace", len(text))

    async def free_keyboard(self) -> Keyboard:
        """The keyboard, once the user has let go of the chord that asked for it."""
        for _ in range(250):
            if self.keyboard is None:
                break
            if await self.keyboard.ready():
                return self.keyboard
            await asyncio.sleep(0.02)
        raise RouteError("no key can be sent")


class InputMethod(Route):
    kind = "input-method"

    @property
    @abstractmethod
    def field(self) -> Field:
        """Kept up to date between `begin` and `end`."""

    @property
    def reports_text(self) -> bool:
        """The field has told what is before the cursor, or may yet."""
        return self.field.text_before is not None

    @abstractmethod
    async def begin(self) -> bool:
        """Take over the focused field. False if it does not use this input method."""

    @abstractmethod
    async def show(self, text: str) -> None:
        """Replace the preedit."""

    @abstractmethod
    async def end(self) -> None:
        """Give the field back."""

    async def let_keys_land(self, erased: str) -> None:
        """Applications queue keys but act on a commit at once, so the next could overtake them."""
        await asyncio.sleep(0.15 + 0.002 * len(erased))

    async def confirm(self, text: str) -> str | None:
        """The text before `text`, if the field reports that it stands right before the cursor."""

        def reported() -> bool:
            return (self.field.text_before or "").endswith(text) and not self.field.has_selection

        if not await until(reported, 0.3):
            return None
        return (self.field.text_before or "").removesuffix(text)


async def until(condition: Callable[[], object], seconds: float) -> bool:
    """Wait for something that an application should do at once, but may never do."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not condition():
                await asyncio.sleep(0.002)
    return bool(condition())
