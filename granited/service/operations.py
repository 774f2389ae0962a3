"""What the daemon can be asked to do. The socket, D-Bus, the hotkey and plugins all come here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from granited.service.requests import StartOptions, parse_options

if TYPE_CHECKING:
    from granited.service.daemon import Daemon


@dataclass(frozen=True)
class Operation:
    run: Callable[[Daemon, StartOptions], Awaitable[Any]]
    gives: Literal["nothing", "id", "text", "status"] = "nothing"
    may_start: bool = False
    """It takes the options of a new dictation."""


OPERATIONS = {
    "start": Operation(lambda daemon, how: daemon.machine.start(how), "id", may_start=True),
    "stop": Operation(lambda daemon, _: daemon.machine.stop(), "text"),
    "toggle": Operation(lambda daemon, how: daemon.machine.toggle(how), may_start=True),
    "cancel": Operation(lambda daemon, _: daemon.machine.cancel()),
    "press": Operation(lambda daemon, how: daemon.machine.press(how), may_start=True),
    "release": Operation(lambda daemon, _: daemon.machine.release()),
    "status": Operation(lambda daemon, _: daemon.status(), "status"),
    "last": Operation(lambda daemon, _: daemon.machine.last(), "text"),
    "retype": Operation(lambda daemon, _: daemon.machine.retype()),
    "reload": Operation(lambda daemon, _: daemon.reload()),
}


async def perform(daemon: Daemon, command: str, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of the reply. A refusal is a GranitedError."""
    operation = OPERATIONS[command]
    options = parse_options(fields) if operation.may_start else StartOptions()
    result = await operation.run(daemon, options)
    reply = {"state": daemon.machine.state}
    match operation.gives:
        case "nothing":
            return reply
        case "status":
            return {**reply, **result}
        case field:
            return {**reply, field: result}
