"""The clipboard: copying to it, and borrowing it for a paste."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Protocol

from granited_plugins.keystrokes.route import BROKEN

Contents = dict[str, bytes]
"""Data by MIME type or X11 target."""

TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")
DO_NOT_KEEP = {"x-kde-passwordManagerHint": b"secret"}
"""Asks clipboard managers to leave it out of their history."""
NOT_DATA = {
    "TARGETS", "TIMESTAMP", "MULTIPLE", "SAVE_TARGETS", "DELETE", "INSERT_SELECTION",
    "INSERT_PROPERTY", "TEXT", "COMPOUND_TEXT",
}  # fmt: skip
TRANSFER_SECONDS = 2
LOAN_SECONDS = 2
"""A read may be a clipboard manager's, so the text stays this long for a slow application."""
UNREAD_LOAN_SECONDS = 600
"""An application that hangs pastes when it wakes, and must not find the old contents."""


class Selection(Protocol):
    @property
    def reads(self) -> int:
        """How often an application has asked for text that was offered here."""

    async def types(self) -> list[str]: ...

    async def read(self, kind: str) -> bytes | None: ...

    async def offer(self, contents: Contents) -> None:
        """Take the selection, or with no contents clear it."""

    async def is_ours(self) -> bool:
        """Nothing has been copied since `offer`."""


class Clipboard:
    def __init__(self, find: Callable[[], Awaitable[Sequence[Selection]]]) -> None:
        self._find = find
        self._borrowed: dict[Selection, Contents] = {}
        self._timer: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    async def copy(self, text: str) -> None:
        async with self._turn:
            clipboard, *_ = await self._find()
            self._borrowed.pop(clipboard, None)
            await clipboard.offer(_as_text(text))

    @contextlib.asynccontextmanager
    async def lend(self, text: str) -> AsyncIterator[Callable[[], int]]:
        """Put `text` in both selections until a little after the block. Gives a count of reads."""
        async with self._turn:
            if self._timer:
                self._timer.cancel()
            selections, seconds = await self._find(), UNREAD_LOAN_SECONDS
            try:
                for selection in selections:
                    if selection not in self._borrowed or not await selection.is_ours():
                        self._borrowed[selection] = await save(selection)
                    await selection.offer(_as_text(text) | DO_NOT_KEEP)
                yield lambda: sum(selection.reads for selection in selections)
                seconds = LOAN_SECONDS
            finally:
                self._timer = asyncio.create_task(self._give_back_later(seconds))

    async def give_back(self) -> None:
        async with self._turn:
            while self._borrowed:
                selection, contents = self._borrowed.popitem()
                with contextlib.suppress(*BROKEN):
                    if await selection.is_ours():
                        await selection.offer(contents)

    async def _give_back_later(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self.give_back()


def _as_text(text: str) -> Contents:
    return dict.fromkeys(TEXT_TYPES, text.encode())


async def save(selection: Selection) -> Contents:
    contents: Contents = {}
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(TRANSFER_SECONDS):
            kinds = [kind for kind in await selection.types() if kind not in NOT_DATA]
            if "image/png" in kinds:  # Toolkits offer a dozen more formats, each slow to make.
                kinds = [k for k in kinds if k == "image/png" or not k.startswith("image/")]
            for kind in kinds:
                if (data := await selection.read(kind)) is not None:
                    contents[kind] = data
    return contents
