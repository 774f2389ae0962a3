"""Take the control socket, which only one daemon can have."""

import contextlib
import fcntl
import socket
from collections.abc import Iterator
from pathlib import Path

from granited.client import socket_path
from granited.errors import GranitedError
from granited.service.systemd import passed_socket


class AlreadyRunningError(GranitedError):
    def __init__(self, claimed: object) -> None:
        super().__init__(
            f"another daemon is already running: it has {claimed}. If systemd runs it, stop it"
            " with `systemctl --user stop granited.socket granited`"
        )


@contextlib.contextmanager
def listening_socket() -> Iterator[socket.socket]:
    path = Path(socket_path())
    listener = passed_socket()
    # Before the lock: the answer may come from systemd, whose daemon must then find the lock free.
    if listener is None and _answers(path):
        raise AlreadyRunningError(path)
    with contextlib.ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.chmod(0o700)
            lock = stack.enter_context(path.with_name("daemon.lock").open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if listener is None:
                listener = stack.enter_context(socket.socket(socket.AF_UNIX))
                path.unlink(missing_ok=True)
                listener.bind(str(path))
                stack.callback(path.unlink, missing_ok=True)
                path.chmod(0o600)
                listener.listen()
        except BlockingIOError:
            raise AlreadyRunningError(path) from None
        except OSError as error:
            raise GranitedError(f"cannot listen on {path}: {error.strerror or error}") from None
        yield listener


def _answers(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(OSError):
        probe.setblocking(False)
        probe.connect(str(path))
        return True
    return False
