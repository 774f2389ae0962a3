"""One worker process, as the event loop sees it. One that owes an answer for too long is hung."""

import asyncio
import contextlib
import math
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
_UNKILLABLE_SECONDS = 5


class WorkerProcess:
    def __init__(
        self,
        process: asyncio.subprocess.Process,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self._process, self._reader, self._writer = process, reader, writer
        self._deadline: asyncio.TimerHandle | None = None
        self._hung = False
        self._killed_at = math.inf

    @classmethod
    async def start(cls) -> Self:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            process = await asyncio.create_subprocess_exec(
                *WORKER,
                str(theirs.fileno()),
                pass_fds=[theirs.fileno()],
                stdin=asyncio.subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT,
            )
            return cls(process, *await asyncio.open_unix_connection(sock=ours.dup()))

    @property
    def stuck(self) -> bool:
        """It will not even die, as in a wedged GPU driver."""
        return time.monotonic() - self._killed_at > _UNKILLABLE_SECONDS

    def send(self, message: Message) -> None:
        if not self._writer.is_closing():
            self._writer.write(message.encode())

    def expect_answer(self, seconds: float) -> None:
        """Any answer will do. Until one comes, an earlier deadline stands."""
        if self._deadline is None:
            self._deadline = asyncio.get_running_loop().call_later(seconds, self._give_up)

    async def receive(self) -> Answer | None:
        """None once the worker has gone, or has hung."""
        try:
            [length] = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
            answer: Answer = _DECODER.decode(await self._reader.readexactly(length))
        except asyncio.IncompleteReadError, ConnectionError:
            return None
        finally:
            if self._deadline:
                self._deadline.cancel()
            self._deadline = None
        return answer

    async def end(self) -> str:
        """Kill it, if it still runs, and say how it ended."""
        self._killed_at = time.monotonic()
        self._writer.transport.abort()
        if self._process.returncode is None:
            # Not `kill()`, which reaps a dead child behind the back of asyncio's own watcher.
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._process.pid, signal.SIGKILL)
        code = await self._process.wait()
        if self._hung:
            return "the worker hung"
        signals = {-known.value: known.name for known in signal.Signals}
        return f"the worker ended with {signals.get(code, f'status {code}')}"

    def _give_up(self) -> None:
        self._hung = True
        self._writer.transport.abort()
