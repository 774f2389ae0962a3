"""Connections to D-Bus that outlive the bus, and wait for one that is not there yet."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from dbus_fast import AuthError, BusType, DBusError, Message, MessageFlag, MessageType
from dbus_fast.aio import MessageBus

from granited.client import socket_path

log = logging.getLogger(__name__)

ANSWER_SECONDS = 3
LONGEST_RETRY_SECONDS = 10
BUS_FAULTS = (OSError, EOFError, ValueError, AuthError, DBusError)


class _PatientSocket:
    """When a write fails, dbus-fast drops the connection and raises in whoever was sending."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection

    def send(self, data: memoryview) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0  # The socket is full, and after a short write dbus-fast waits.
        except OSError:
            return len(data)  # The bus has gone, which the reading side will find.


async def connect(kind: BusType) -> MessageBus | None:
    address = None
    if kind is BusType.SESSION and not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
        address = f"unix:path={Path(socket_path()).parents[1]}/bus"
    with contextlib.suppress(*BUS_FAULTS):
        async with asyncio.timeout(ANSWER_SECONDS):
            bus = await MessageBus(address, kind, negotiate_unix_fd=True).connect()
        writer: Any = bus._writer
        writer.sock = _PatientSocket(writer.sock)
        return bus
    return None


async def keep_connected(
    kind: BusType, use: Callable[[MessageBus], Awaitable[None]], bus: MessageBus | None = None
) -> None:
    """Run `use` on `bus` and on each later connection, and cancel it when that one is lost."""
    delay = 0.1
    while True:
        if bus := bus or await connect(kind):
            await _use_until_lost(bus, use)
            log.warning("lost the %s bus; waiting for it to return", kind.name.lower())
            bus, delay = None, 0.1
        await asyncio.sleep(delay)
        delay = min(delay * 1.5, LONGEST_RETRY_SECONDS)


async def _use_until_lost(bus: MessageBus, use: Callable[[MessageBus], Awaitable[None]]) -> None:
    async def run() -> None:
        await use(bus)

    try:
        async with asyncio.TaskGroup() as tasks:
            user = tasks.create_task(run())
            await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
            user.cancel()
    except* BUS_FAULTS:
        pass
    finally:
        bus.disconnect()


async def ask(
    bus: MessageBus, name: str, path: str, method: str, signature: str = "", *body: Any
) -> Message | None:
    """Call `interface.Member` of a service that may well be absent, without starting it."""
    interface, _, member = method.rpartition(".")
    call = Message(name, path, interface, member, signature=signature, body=list(body))
    call.flags = MessageFlag.NO_AUTOSTART
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ANSWER_SECONDS):
            reply = await bus.call(call)
        return reply if reply.message_type is MessageType.METHOD_RETURN else None
    return None


async def signals(bus: MessageBus, *rules: str) -> asyncio.Queue[Message]:
    """The broadcast signals that match the rules, from now on."""
    queue: asyncio.Queue[Message] = asyncio.Queue()

    def collect(message: Message) -> None:
        # Anyone can address a signal to this connection, past the senders that the rules name.
        if message.message_type is MessageType.SIGNAL and not message.destination:
            queue.put_nowait(message)

    bus.add_message_handler(collect)
    for rule in rules:
        broker = "org.freedesktop.DBus"
        await ask(bus, broker, "/org/freedesktop/DBus", f"{broker}.AddMatch", "s", rule)
    return queue
