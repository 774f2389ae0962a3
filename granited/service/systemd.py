"""sd_notify(3) and sd_listen_fds(3). Without systemd, all of it does nothing."""

import asyncio
import contextlib
import os
import socket
import time
from collections.abc import Callable, Iterator

_FIRST_PASSED_FD = 3


def passed_socket() -> socket.socket | None:
    """The socket that systemd listened on, if it started the daemon for it."""
    pid, count = os.environ.pop("LISTEN_PID", ""), os.environ.pop("LISTEN_FDS", "0")
    if pid != str(os.getpid()) or count == "0":
        return None
    os.set_inheritable(_FIRST_PASSED_FD, False)
    return socket.socket(fileno=_FIRST_PASSED_FD)


class Systemd:
    def __init__(self) -> None:
        # Taken out of the environment, so that no child can speak for the daemon.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        self._watchdog_seconds = int(os.environ.pop("WATCHDOG_USEC", "0")) / 1e6

    def notify(self, *lines: str) -> None:
        if self._address:
            with (
                contextlib.suppress(OSError),
                socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
            ):
                datagram.sendto("\n".join(lines).encode(), socket.MSG_DONTWAIT, self._address)

    @contextlib.contextmanager
    def reloading(self) -> Iterator[None]:
        self.notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
        try:
            yield
        finally:
            self.notify("READY=1")

    async def feed_watchdog(self, stuck: Callable[[], bool]) -> None:
        while self._watchdog_seconds:
            if not stuck():
                self.notify("WATCHDOG=1")
            await asyncio.sleep(self._watchdog_seconds / 3)
