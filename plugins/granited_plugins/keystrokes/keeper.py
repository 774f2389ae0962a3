"""Takes the clipboard over when granited reloads or exits, since it lives in its owner's memory.

It runs as a process of its own, until something else is copied or the display goes.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import Sequence

import granited
from granited_plugins.keystrokes.route import BROKEN
from granited_plugins.keystrokes.selection import Selection, save

START_SECONDS = 2
LOOK_SECONDS = 5


async def hand_over(selections: Sequence[Selection]) -> None:
    ours = [str(place) for place, selection in enumerate(selections) if await selection.is_ours()]
    if not ours:
        return
    command = [sys.executable, "-P", "-m", __name__, *ours]
    if os.environ.get("SYSTEMD_EXEC_PID") == str(os.getpid()):
        # When the service stops, systemd kills whatever is left in it.
        command = ["systemd-run", "--user", "--scope", "--collect", "--quiet", *command]
    with contextlib.suppress(subprocess.TimeoutExpired):
        # It closes its output once it has the contents, which this loop must serve meanwhile.
        await asyncio.to_thread(
            subprocess.run, ("setsid", "--fork", *command), timeout=START_SECONDS, cwd="/",
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        )  # fmt: skip


async def _keep(places: Sequence[int]) -> None:
    selections = await _connect()
    kept = [selections[place] for place in places if selections]
    for selection in kept:
        if contents := await save(selection):
            await selection.offer(contents)
    os.close(sys.stdout.fileno())
    while kept := [selection for selection in kept if await selection.is_ours()]:
        await asyncio.sleep(LOOK_SECONDS)


async def _connect() -> Sequence[Selection]:
    """Not as a `Screen`, which would take the seat's one place for an input method."""
    match granited.Desktop.find():
        case granited.Desktop("x11", address):
            from granited_plugins.keystrokes.x11 import connection, selection

            return selection.X11Selection.both(connection.Connection(address))
        case granited.Desktop("wayland", address):
            from granited_plugins.keystrokes.wayland.connection import Connection
            from granited_plugins.keystrokes.wayland.selection import DataControl

            await (compositor := Connection(address)).start()
            return DataControl.selections_of(compositor)
    return ()


if __name__ == "__main__":
    with contextlib.suppress(*BROKEN):
        asyncio.run(_keep([int(place) for place in sys.argv[1:]]))
