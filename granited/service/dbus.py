"""org.granited.Dictation1: a method for each operation, and a signal for each event."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Annotated, Any, get_args

import msgspec
from dbus_fast import (
    ArgDirection,
    DBusError,
    Message,
    PropertyAccess,
    RequestNameReply,
    Variant,
)
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import DBusDict, DBusSignature, DBusStr
from dbus_fast.introspection import Arg, Interface, Signal
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property

from granited.errors import GranitedError
from granited.events import Event, StateChanged
from granited.service.daemon import Daemon
from granited.service.operations import OPERATIONS, perform

NAME = "org.granited.Dictation1"
PATH = "/org/granited/Dictation1"
REFUSED = f"{NAME}.Error.Refused"

# Any field of an event that is not here is a string. An id of 0 stands for no dictation.
_FIELD_SIGNATURES = {"id": "u", "count": "u", "db": "d"}
_REPLY_SIGNATURES = {"text": "s", "status": "a{sv}"}


def _signal(kind: type[msgspec.Struct]) -> Signal:
    fields = kind.__struct_fields__
    arguments = [Arg(_FIELD_SIGNATURES.get(name, "s"), ArgDirection.OUT, name) for name in fields]
    return Signal(kind.__name__, arguments)


_SIGNALS = {kind: _signal(kind) for kind in get_args(Event)}


class DictationInterface(ServiceInterface):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(NAME)
        self.daemon = daemon

    @dbus_property(PropertyAccess.READ, "State")
    def state(self) -> DBusStr:
        return self.daemon.machine.state

    def introspect(self) -> Interface:
        interface = super().introspect()
        interface.signals = list(_SIGNALS.values())
        return interface


def _add_method(name: str, command: str, *, with_options: bool) -> None:
    gives = OPERATIONS[command].gives

    async def call_with(interface: DictationInterface, options: DBusDict) -> Any:
        fields = {key: variant.value for key, variant in options.items()}
        try:
            reply = await perform(interface.daemon, command, fields)
        except GranitedError as error:
            raise DBusError(REFUSED, str(error)) from None
        if gives == "status":
            return _variant(reply).value
        return reply.get("id" if with_options else "text")

    async def call(interface: DictationInterface) -> Any:
        return await call_with(interface, {})

    method: Callable[..., Any] = call_with if with_options else call
    signature = "u" if with_options and gives == "id" else _REPLY_SIGNATURES.get(gives)
    method.__annotations__["return"] = signature and Annotated[Any, DBusSignature(signature)]
    setattr(DictationInterface, name, dbus_method(name)(method))


for _command, _operation in OPERATIONS.items():
    _add_method(_command.capitalize(), _command, with_options=False)
    if _operation.may_start:
        _add_method(f"{_command.capitalize()}With", _command, with_options=True)


def _variant(value: object) -> Variant:
    match value:
        case dict():
            given = {key: _variant(inner) for key, inner in value.items() if inner is not None}
            return Variant("a{sv}", given)
        case list():
            return Variant("av", [_variant(inner) for inner in value])
        case _:
            return Variant({bool: "b", int: "x", float: "d", str: "s"}[type(value)], value)


async def take_name(bus: MessageBus) -> bool:
    """If it is taken, it comes to this connection once it is free."""
    return await bus.request_name(NAME) is RequestNameReply.PRIMARY_OWNER


@contextlib.contextmanager
def exported(daemon: Daemon, bus: MessageBus) -> Iterator[None]:
    interface = DictationInterface(daemon)
    bus.export(PATH, interface)

    def emit(event: Event) -> None:
        if not bus.connected:
            return
        signal = _SIGNALS[type(event)]
        body = [0 if value is None else value for value in msgspec.structs.astuple(event)]
        bus.send(Message.new_signal(PATH, NAME, signal.name, signal.signature, body))
        if isinstance(event, StateChanged):
            interface.emit_properties_changed({"State": event.state})

    with daemon.events.subscribed(emit):
        yield
