"""A selection through wl-copy and wl-paste, for GNOME without Xwayland.

Each call takes the focus for an instant, and only one type of data can be offered.
"""

import asyncio
import itertools
import subprocess

from granited_plugins.keystrokes.route import RouteError
from granited_plugins.keystrokes.selection import TEXT_TYPES, Contents

REFOCUS_SECONDS = 0.1


class WlClipboardSelection:
    def __init__(self, *options: str) -> None:
        self._options = options
        self._offered = "", b""
        self._looks = itertools.count()

    @property
    def reads(self) -> int:
        """wl-copy does not tell, so every paste is taken to have been read."""
        return next(self._looks)

    async def types(self) -> list[str]:
        kinds = (await self._run("wl-paste", "--list-types")).decode(errors="replace").splitlines()
        best = [kind for kind in ("image/png", *TEXT_TYPES) if kind in kinds]
        return (best or kinds)[:1]

    async def read(self, kind: str) -> bytes:
        return await self._run("wl-paste", "--no-newline", "--type", kind)

    async def offer(self, contents: Contents) -> None:
        kind, data = self._offered = next(iter(contents.items()), ("", b""))
        await self._run("wl-copy", *(("--type", kind) if kind else ("--clear",)), data=data)
        await asyncio.sleep(REFOCUS_SECONDS)

    async def is_ours(self) -> bool:
        kind, data = self._offered
        return await self.read(kind) == data

    async def _run(self, program: str, *arguments: str, data: bytes | None = None) -> bytes:
        # wl-copy stays behind to serve the data, and would keep a pipe open.
        output = subprocess.PIPE if data is None else subprocess.DEVNULL
        try:
            done = await asyncio.to_thread(
                lambda: subprocess.run(
                    (program, *self._options, *arguments), input=data or b"", stdout=output,
                    stderr=subprocess.DEVNULL, timeout=3, check=data is not None,
                )
            )  # fmt: skip
        except FileNotFoundError:
            raise RouteError("the clipboard needs Xwayland or wl-clipboard here") from None
        except subprocess.SubprocessError:
            raise RouteError(f"{program} could not reach the clipboard") from None
        return done.stdout or b""
