"""A connection to the XDG desktop portal, made as the application granited."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from typing import Any, Self

from dbus_fast import DBusError, Message, MessageType, Variant, unpack_variants
from dbus_fast.aio import MessageBus

from granited.desktop import APP_ID
from granited.errors import GranitedError

NAME = "org.freedesktop.portal.Desktop"
PATH = "/org/freedesktop/portal/desktop"
REGISTRY = "org.freedesktop.host.portal.Registry"
BUS = "org.freedesktop.DBus"


class PortalDeclinedError(GranitedError):
    """The user, or the desktop, turned a request down."""


class Portal:
    """Interfaces are named without `org.freedesktop.portal.`. A failed call raises DBusError.

    Use it as `async with Portal() as portal`. Its sessions end when it is closed.
    """

    def __init__(self, on_signal: Callable[[Message], None] | None = None) -> None:
        self._on_signal = on_signal
        self._responses: dict[str, asyncio.Future[list[Any]]] = {}
        self._owner = ""
        self.gone = asyncio.Event()
        """Set when the portal has stopped or been replaced, or the bus has."""

    async def __aenter__(self) -> Self:
        self.bus = await MessageBus().connect()
        self.bus.add_message_handler(self._receive)
        self._watch = asyncio.create_task(self._watch_bus())
        for rule in (f"sender='{NAME}'", f"sender='{BUS}',member='NameOwnerChanged',arg0='{NAME}'"):
            await self._ask_bus("AddMatch", f"type='signal',{rule}")
        # This must be the first call on a connection. Portals before 1.19.4 do not have it.
        with contextlib.suppress(DBusError):
            await self._send(
                Message(NAME, PATH, REGISTRY, "Register", signature="sa{sv}", body=[APP_ID, {}])
            )
        with contextlib.suppress(DBusError):
            (self._owner,) = await self._ask_bus("GetNameOwner", NAME)
        # Our own call may just have started the portal, which is no replacement.
        self.gone.clear()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.bus.disconnect()
        await self._watch

    async def call(self, interface: str, method: str, signature: str, *body: Any) -> list[Any]:
        interface = f"org.freedesktop.portal.{interface}"
        return await self._send(
            Message(NAME, PATH, interface, method, signature=signature, body=list(body))
        )

    async def request(
        self, interface: str, method: str, signature: str = "", *body: Any, **options: Variant
    ) -> dict[str, Any]:
        """Call a method that answers later, perhaps after a dialog, and return its results.

        `signature` and `body` leave out the method's last argument, which is `options`.
        """
        token = f"granited_{secrets.token_hex(8)}"
        options["handle_token"] = Variant("s", token)
        # The response may overtake the reply, so it is known by the token that ends its path.
        response = self._responses[token] = asyncio.get_running_loop().create_future()
        try:
            await self.call(interface, method, signature + "a{sv}", *body, options)
            code, results = await response
        finally:
            del self._responses[token]
        if self.gone.is_set():
            raise ConnectionResetError("the desktop portal stopped")
        if code != 0:
            raise PortalDeclinedError(f"the desktop declined the {interface} request")
        return dict(unpack_variants(results))

    async def create_session(self, interface: str) -> str:
        token = Variant("s", f"granited_{secrets.token_hex(8)}")
        results = await self.request(interface, "CreateSession", session_handle_token=token)
        return str(results["session_handle"])

    async def _ask_bus(self, method: str, argument: str) -> list[Any]:
        path = "/org/freedesktop/DBus"
        return await self._send(Message(BUS, path, BUS, method, signature="s", body=[argument]))

    async def _send(self, message: Message) -> list[Any]:
        reply = await self.bus.call(message)
        if reply.message_type is MessageType.ERROR:
            raise DBusError(reply.error_name or "", "".join(reply.body[:1]))
        return list(reply.body)

    def _receive(self, message: Message) -> None:
        if message.message_type is not MessageType.SIGNAL:
            return
        if message.sender == BUS and message.member == "NameOwnerChanged":
            self._lose()
        elif message.sender == self._owner:
            response = self._responses.get((message.path or "").rpartition("/")[2])
            if response and not response.done():
                response.set_result(message.body)
            elif self._on_signal:
                self._on_signal(message)

    async def _watch_bus(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            await self.bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
        self._lose()

    def _lose(self) -> None:
        self.gone.set()
        for response in self._responses.values():
            if not response.done():
                response.set_result([2, {}])
