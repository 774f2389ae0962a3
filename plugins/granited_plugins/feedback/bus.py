"""Method calls on services that may well be absent."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

CALL_SECONDS = 5


@dataclass(frozen=True)
class Service:
    """One whose object path and interface follow from its name, unless they are given."""

    bus: MessageBus
    name: str
    path: str = ""

    async def call(self, method: str, signature: str = "", *body: Any, interface: str = "") -> Any:
        """The first value of the reply, or None if there is none."""
        path = self.path or "/" + self.name.replace(".", "/")
        message = Message(
            self.name, path, interface or self.name, method, signature=signature, body=list(body)
        )
        with contextlib.suppress(OSError, EOFError):
            reply = await asyncio.wait_for(self.bus.call(message), CALL_SECONDS)
            if reply.message_type is MessageType.METHOD_RETURN and reply.body:
                return reply.body[0]
        return None
