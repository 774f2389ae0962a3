"""One worker process, as the event loop sees it."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
import time
from typing import Self

import msgspec

from granited.inference.messages import LENGTH, Answer, Message

WORKER = (sys.executable, "-P", "-m", "granited.inference.worker")
# numpy's own threads would only spin beside the model's.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}
_DECODER = msgspec.msgpack.Decoder(Answer)


class WorkerProcess:
    def __init__(
        self,
        process: asyncio.subprocess.Process,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._process, self._reader, self._writer = process, reader, writer
        self.killed_at: float | None = None

    @classmethod
    async def start(cls) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *WORKER,
                str(theirs.fileno()),
                pass_fds=[theirs.fileno()],
                stdin=asyncio.subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT,
            )
        return cls(process, *await asyncio.open_unix_connection(sock=ours))

    def send(self, message: Message) -> None:
        if not self._writer.is_closing():
            self._writer.write(message.encode())

    async def receive(self) -> Answer | None:
        """None once the worker has gone."""
        try:
            [length] = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
            answer: Answer = _DECODER.decode(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, ConnectionError):
            return None
        return answer

    async def end(self) -> str:
        """Kill it, if it still runs, and say how it ended."""
        self.killed_at = time.monotonic()
        self._writer.transport.abort()
        if self._process.returncode is None:
            # Not `kill()`, which reaps a dead child behind the back of asyncio's own watcher.
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._process.pid, signal.SIGKILL)
        code = await self._process.wait()
        return (
            f"the worker ended with {signal.Signals(-code).name if code < 0 else f'status {code}'}"
        )
