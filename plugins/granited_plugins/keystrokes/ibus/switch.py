"""Switches IBus to granited's engine, and back to the user's.

When a program that registered an engine leaves, IBus unsets the global engine, whichever it is.
So the engine has a connection of its own, which lasts one dictation, and the way back is taken
after it has left. The daemon can then stop or die between dictations without harm.
"""

import asyncio
import contextlib
import subprocess

from dbus_fast.aio import MessageBus

from granited_plugins.keystrokes.ibus import wire
from granited_plugins.keystrokes.ibus.engine import Engine
from granited_plugins.keystrokes.ibus.guard import Guard
from granited_plugins.keystrokes.route import BROKEN, RouteError, until


class Switch:
    bus: MessageBus

    def __init__(self) -> None:
        self._address = ""
        self._previous: str | None = None
        self._guard: Guard | None = None

    async def connect(self) -> bool:
        if self._address and self.bus.connected:
            return True
        self._address = ""
        with contextlib.suppress(subprocess.TimeoutExpired, *BROKEN):
            found = await asyncio.to_thread(
                subprocess.run, ("ibus", "address"), capture_output=True, text=True, timeout=1
            )
            if (address := found.stdout.strip()).startswith("unix:"):
                self.bus, self._address = await _open(address), address
        return bool(self._address)

    async def disconnect(self) -> None:
        if self._address:
            await _close(self.bus)

    async def to_granited(self) -> Engine:
        self._previous = await wire.global_engine(self.bus)
        if self._previous == wire.ENGINE_NAME:
            raise RouteError("another granited is using IBus")
        engine = Engine(await _open(self._address))
        try:
            self._guard = Guard(self._address, self._previous) if self._previous else None
            await wire.call(engine.bus, "RegisterComponent", "v", wire.component())
            await wire.call(engine.bus, "SetGlobalEngine", "s", wire.ENGINE_NAME)
            if not await until(lambda: engine.enabled and engine.described, 1):
                raise RouteError("IBus did not start the engine")
        except BROKEN:
            await self.back(engine)
            raise
        return engine

    async def back(self, engine: Engine) -> None:
        try:
            # On the engine's connection, so that all it has sent is through.
            current = await wire.global_engine(engine.bus)
            wanted = self._previous if current in (None, wire.ENGINE_NAME) else current
            await _close(engine.bus)
            for _ in range(100):
                if await wire.global_engine(self.bus) is None:
                    break
                await asyncio.sleep(0.002)
            if wanted:
                await wire.call(self.bus, "SetGlobalEngine", "s", wanted)
        finally:
            await _close(engine.bus)
            if self._guard:
                self._guard.dismiss()
                self._guard = None


async def _open(address: str) -> MessageBus:
    return await asyncio.wait_for(MessageBus(address).connect(), wire.CALL_SECONDS)


async def _close(bus: MessageBus) -> None:
    if bus.connected:
        bus.disconnect()
        with contextlib.suppress(*BROKEN):
            await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
