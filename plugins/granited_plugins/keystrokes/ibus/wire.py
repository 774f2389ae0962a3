"""IBus's calls and structures, as they are on its private bus."""

import asyncio
from typing import Any

from dbus_fast import DBusError, Message, MessageType, Variant
from dbus_fast.aio import MessageBus

IBUS = "org.freedesktop.IBus"
ENGINE_NAME = "granited"
NO_FIELD = "/org/freedesktop/IBus/InputContext_1"
"""IBus's own stand-in, which has the focus when no field does, and swallows commits."""
UNDERLINE, FOREGROUND, GREY = 1, 2, 0x888888
CALL_SECONDS = 3


async def call(bus: MessageBus, method: str, signature: str = "", *body: Any) -> list[Any]:
    if not bus.connected:
        raise ConnectionResetError("IBus has stopped")
    message = Message(
        IBUS, "/org/freedesktop/IBus", IBUS, method, signature=signature, body=[*body]
    )
    reply = await asyncio.wait_for(bus.call(message), CALL_SECONDS)
    if reply.message_type is MessageType.ERROR:
        raise DBusError(reply.error_name or IBUS, f"IBus refused {method}")
    return list(reply.body)


async def global_engine(bus: MessageBus) -> str | None:
    try:
        [description] = await call(bus, "GetGlobalEngine")
    except DBusError:
        return None
    return str(description.value[2])


async def focused_context(bus: MessageBus) -> str:
    try:
        [path] = await call(bus, "CurrentInputContext")
    except DBusError:
        return NO_FIELD
    return str(path)


def text(string: str, grey: bool = False) -> Variant:
    styles = ((UNDERLINE, 1), (FOREGROUND, GREY)) if grey else ()
    attributes = [_struct("IBusAttribute", "uuuu", *style, 0, len(string)) for style in styles]
    return _struct("IBusText", "sv", string, _struct("IBusAttrList", "av", attributes))


def component() -> Variant:
    # The layout "default" leaves the user's as it is.
    engine = _struct(
        "IBusEngineDesc", "ssssssssussssssss",
        ENGINE_NAME, "granited", "Dictation", "other", "Apache-2.0", "", "audio-input-microphone",
        "default", 0, *[""] * 8,
    )  # fmt: skip
    return _struct("IBusComponent", "ssssssssavav", f"{IBUS}.granited", *[""] * 7, [], [engine])


def _struct(name: str, signature: str, *fields: object) -> Variant:
    return Variant(f"(sa{{sv}}{signature})", [name, {}, *fields])
