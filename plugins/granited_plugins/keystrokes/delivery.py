"""One dictation on its way to the cursor: what cannot be written yet waits here, in order."""

import asyncio
import contextlib
import re
import time
from collections.abc import Awaitable, Callable

import granited
from granited_plugins.keystrokes.cursor import Cursor
from granited_plugins.keystrokes.route import BROKEN, HaltError, RouteError, WrongFieldError

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
RETRY_SECONDS = 0.01
STOP_WAITS_SECONDS = 1.5
"""After this long, `stop` returns, and the text follows when the keys are up, or are allowed."""
GIVE_UP_SECONDS = 30


class Delivery:
    def __init__(
        self,
        host: granited.Host,
        cursor: Cursor | Exception,
        copy: Callable[[str], Awaitable[None]],
        release: Callable[[], Awaitable[None]],
    ) -> None:
        """`cursor` may be the reason why there is none. `release` is called last."""
        self.cursor = cursor
        self.pending = ""
        self._host, self._copy, self._release = host, copy, release
        self._tentative = self._shown = ""
        self._ending = self._submitting = False
        self._patience = GIVE_UP_SECONDS
        self._blocked_since: float | None = None
        self._turn = asyncio.Lock()
        self._woken = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    async def write(self, text: str) -> None:
        # A space for each, so that counts to erase stay right.
        self.pending += CONTROL.sub(" ", text)
        await self.show("")

    async def show(self, text: str) -> None:
        self._tentative = CONTROL.sub(" ", text)
        self._woken.set()

    async def erase(self, count: int) -> None:
        async with self._turn:
            unwritten = min(count, len(self.pending))
            self.pending = self.pending[: len(self.pending) - unwritten]
            if count == unwritten or self._host.locked:
                return
            if isinstance(self.cursor, Cursor):
                with contextlib.suppress(WrongFieldError):
                    await self.cursor.show("")
                self._shown = ""
                if await self.cursor.erase(count - unwritten):
                    return
            self._host.report("nothing was erased, since the cursor may have moved")

    async def submit(self) -> None:
        self._submitting = True
        await self._wait(lambda: not self.pending or not isinstance(self.cursor, Cursor), 5)
        self._submitting = False
        async with self._turn:
            if isinstance(self.cursor, Cursor) and self.cursor.is_terminal:
                self._host.report("granited never presses Enter in a terminal")
                return
            if isinstance(self.cursor, Cursor) and not self.pending and not self._host.locked:
                with contextlib.suppress(WrongFieldError, *BROKEN):
                    await self.cursor.press_enter()
                    return
            self._host.report("Enter could not be pressed")

    async def finish(self, discard: bool = False) -> None:
        async with self._turn:
            self._ending, self._tentative = True, ""
            if discard:
                self.pending = ""
        await self._wait(lambda: False, STOP_WAITS_SECONDS)

    async def halt(self, reason: Exception) -> None:
        """Type no more. What is left is rescued at the end."""
        self.cursor = reason
        if _is_secret(reason):
            self._host.conceal()
        await self._release()

    def resume(self) -> bool:
        """Take the next dictation too, if this one still waits for the user to let go of a key."""
        if self._blocked_since is None or not self.pending or self._task.done():
            return False
        self._ending = False
        return True

    async def close(self) -> None:
        self._ending, self._patience, self._tentative = True, 0, ""
        self._woken.set()
        await self._task

    async def _wait(self, done: Callable[[], bool], blocked_seconds: float) -> None:
        self._woken.set()
        while not (done() or self._task.done() or self._blocked_for() > blocked_seconds):
            await asyncio.wait([self._task], timeout=RETRY_SECONDS)
        if self._task.done():
            self._task.result()

    def _blocked_for(self) -> float:
        return 0 if self._blocked_since is None else time.monotonic() - self._blocked_since

    async def _run(self) -> None:
        try:
            while not self._ending or (self.pending and isinstance(self.cursor, Cursor)):
                self._woken.clear()
                async with self._turn:
                    more = await self._step()
                if more:
                    await asyncio.sleep(0 if self._blocked_since is None else RETRY_SECONDS)
                elif not self._ending:
                    await self._woken.wait()
        finally:
            await self._release()
        if self.pending and not self._host.locked:
            await self._rescue()

    async def _step(self) -> bool:
        """Do what can be done now. True if there may be more."""
        cursor = self.cursor
        if self._host.locked:
            self.pending = self._tentative = ""
        if not isinstance(cursor, Cursor):
            return False
        try:
            if self.pending and (
                cursor.routes[0].kind != "paste" or self._ending or self._submitting
            ):
                await self._write_some(cursor)
                return True
            self._blocked_since = None
            if self._tentative != self._shown:
                self._shown = self._tentative
                await cursor.show(self._shown)
                return True
        except (HaltError, *BROKEN) as error:
            await self.halt(error)
            if not self._ending:
                self._host.report(f"{_reason(error)}, so the rest is not typed")
        return False

    async def _write_some(self, cursor: Cursor) -> None:
        if count := await cursor.write(self.pending):
            self.pending, self._shown, self._blocked_since = self.pending[count:], "", None
        elif self._blocked_since is None or not (self._ending or self._submitting):
            self._blocked_since = time.monotonic()
        elif self._blocked_for() > self._patience:
            by_portal = cursor.screen.keyboard is None
            raise RouteError("remote control was not granted" if by_portal else "a key stayed down")

    async def _rescue(self) -> None:
        where = "`granited last` has it"
        if not _is_secret(self.cursor):
            with contextlib.suppress(*BROKEN):
                await self._copy(self.pending)
                where = f"It is on the clipboard, and {where}"
        self._host.report(f"the text was not typed: {_reason(self.cursor)}. {where}")


def _is_secret(error: object) -> bool:
    return isinstance(error, WrongFieldError) and error.secret


def _reason(error: object) -> str:
    is_ours = isinstance(error, RouteError | HaltError)
    return str(error) if is_ours else "the connection to the desktop was lost"
