"""Switches back to the user's input method if the daemon dies in the middle of a dictation."""

import asyncio
import subprocess
import sys

from dbus_fast.aio import MessageBus

from granited_plugins.keystrokes.ibus import wire

# A shell does the waiting, at no cost. It outlasts the signal with which systemd clears the unit.
WAIT_THEN_RUN = 'trap "" TERM INT HUP; read -r dismissed || exec "$@"'


class Guard:
    def __init__(self, address: str, engine: str) -> None:
        restore = (sys.executable, "-P", "-m", __name__, address, engine)
        self._process = subprocess.Popen(
            ("/bin/sh", "-c", WAIT_THEN_RUN, "granited-guard", *restore),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def dismiss(self) -> None:
        self._process.communicate(b"\n")


async def _restore(address: str, engine: str) -> None:
    bus = await MessageBus(address).connect()
    if await wire.global_engine(bus) in (None, wire.ENGINE_NAME):
        await wire.call(bus, "SetGlobalEngine", "s", engine)


if __name__ == "__main__":
    asyncio.run(_restore(*sys.argv[1:]))
