"""Talk to the daemon from Python. See docs/scripting.md.

Compositors run this on every key press, so it imports only a little of the standard library.
"""

import json
import os
import socket

from granited.errors import RefusedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    type Message = dict[str, Any]


def socket_path() -> str:
    """Where the daemon listens. With no login session to give a runtime folder, in the cache."""
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    if not runtime:
        usual = f"/run/user/{os.getuid()}"
        runtime = usual if os.access(usual, os.W_OK) else os.path.expanduser("~/.cache")  # noqa: PTH111
    return f"{runtime}/granited/control.sock"


class Client:
    """Each call opens a connection of its own, and raises RefusedError with the reason if it fails.

    `timeout` is the longest wait for a reply, in seconds. Events are awaited for ever.
    """

    def __init__(self, path: str | None = None, timeout: float | None = 120) -> None:
        self.path = path or socket_path()
        self.timeout = timeout

    def request(self, command: str, **fields: object) -> Message:
        """Send one request and return its reply."""
        return next(self._exchange({"cmd": command, **fields}))

    def watch(self) -> Generator[Message]:
        """The current state, then every event since this call."""
        messages = self._exchange({"cmd": "watch"})
        next(messages)
        return messages

    def listen(self, profile: str | None = None) -> str:
        """One utterance, typed nowhere. An interruption, such as Ctrl+C, cancels it."""
        events = self.watch()
        problem = "the dictation failed"
        try:
            started = self.request("start", profile=profile, outputs=False, end_at_pause=True)
            while (event := next(events))["event"] != "done" or event["id"] != started["id"]:
                problem = event.get("message", problem)
        except KeyboardInterrupt, SystemExit:
            self.request("cancel")
            raise
        finally:
            events.close()
        failures = {"cancel": "cancelled", "lock": "the screen was locked", "error": problem}
        if event["reason"] in failures:
            raise RefusedError(failures[event["reason"]])
        return str(event["text"])

    def _exchange(self, request: Message) -> Generator[Message]:
        try:
            with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as lines:
                connection.connect(self.path)
                connection.settimeout(self.timeout)
                try:  # noqa: SIM105
                    connection.sendall(json.dumps(request).encode() + b"\n")
                except BrokenPipeError:
                    pass  # The daemon has hung up, and left the reason to read.
                for line in lines:
                    if not line.endswith(b"\n"):
                        break
                    message = json.loads(line)
                    if message.get("ok") is False:
                        raise RefusedError(message["error"])
                    connection.settimeout(None)
                    yield message
        except FileNotFoundError, ConnectionRefusedError:
            raise RefusedError(
                "the daemon is not running: start it with `systemctl --user start granited`"
                " or `granited serve`"
            ) from None
        except OSError as error:
            raise RefusedError(f"no answer from the daemon at {self.path}: {error}") from None
        raise RefusedError("the daemon closed the connection")
