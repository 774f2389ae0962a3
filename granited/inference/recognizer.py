"""Keeps a worker running. One that dies or hangs is replaced, and the dictation goes on."""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable

from granited.errors import ModelError
from granited.inference import messages as say
from granited.inference.messages import ModelStatus
from granited.inference.process import WorkerProcess
from granited.inference.recognition import Recognition
from granited.model.settings import ModelSettings, Provider

__all__ = ["ModelStatus", "Recognition", "Recognizer"]

log = logging.getLogger(__name__)

PING_SECONDS = 2.0
HUNG_SECONDS = 15.0
"""A worker in mid-dictation that is silent for this long is killed."""
LOAD_SECONDS = 120.0
"""The same, for one that is loading a graph."""
_UNKILLABLE_SECONDS = 5
_CPU_FAILURES = 3


class Recognizer:
    def __init__(
        self,
        settings: ModelSettings,
        on_status: Callable[[ModelStatus], None],
        report: Callable[[str], None],
    ) -> None:
        self.status = ModelStatus()
        self._settings, self._on_status, self._report = settings, on_status, report
        self._worker: WorkerProcess | None = None
        self._supervision: asyncio.Task[None] | None = None
        self._deadline: asyncio.Timeout | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._settled = asyncio.Event()
        self._error: ModelError | None = None
        self._recognition: Recognition | None = None
        self._ids = itertools.count()
        self._provider: Provider = "cpu"
        self._failed: dict[Provider, str] = {}
        self._cpu_failures = 0

    async def load(self) -> None:
        """Start the worker and wait until it is ready, or raise ModelError."""
        self._wake()
        await self._settled.wait()
        if self._error:
            raise self._error

    def begin(self, *, end_after_silence: float = 0) -> Recognition:
        """Also while the model is loading or unloaded: the audio is kept for it."""
        if self._recognition:
            self._recognition.abort()
        self._cpu_failures = 0
        recognition = Recognition(next(self._ids), end_after_silence, self._send, self._rest)
        self._recognition = recognition
        recognition.hand_over()
        self._wake()
        self._ping()
        return recognition

    @property
    def stuck(self) -> bool:
        """A hung worker will not even die, as in a wedged GPU driver."""
        killed_at = self._worker.killed_at if self._worker else None
        return killed_at is not None and time.monotonic() - killed_at > _UNKILLABLE_SECONDS

    async def close(self) -> None:
        if self._recognition:
            self._recognition.abort()
        self._schedule(0, None)
        if self._supervision:
            self._supervision.cancel()
            await asyncio.wait([self._supervision])

    def _wake(self) -> None:
        if not self._supervision or self._supervision.done() or self._supervision.cancelling():
            self._error = None
            self._settled.clear()
            self._supervision = asyncio.create_task(self._supervise(after=self._supervision))

    async def _supervise(self, after: asyncio.Task[None] | None) -> None:
        if after:
            await asyncio.wait([after])
        while True:
            self._set_status(ModelStatus("loading"))
            failure = await self._run_worker()
            if self._provider != "cpu" and self._provider not in self._failed:
                self._failed[self._provider] = failure.text
                self._report(f"the model failed on {self._provider}: {failure.text}")
                continue
            self._cpu_failures += 1
            if failure.final or self._cpu_failures >= _CPU_FAILURES:
                break
            log.warning("starting the model again: %s", failure.text)
        self._error = ModelError(
            failure.text if failure.final else f"the model fails: {failure.text}"
        )
        self._set_status(ModelStatus("unloaded", str(self._error)))
        self._settled.set()
        if self._recognition:
            self._recognition.end(self._error)

    async def _run_worker(self) -> say.Failure:
        self._worker = worker = await WorkerProcess.start()
        failure = None
        try:
            worker.send(say.Load(self._settings, self._failed))
            async with asyncio.timeout(None) as self._deadline:
                while not failure and (answer := await worker.receive()):
                    failure = self._take(answer)
        except TimeoutError:
            failure = say.Failure("the worker hung", final=False)
        finally:
            self._deadline = None
            ending = await worker.end()
            self._worker = None
        return failure or say.Failure(ending, final=False)

    def _take(self, answer: say.Answer) -> say.Failure | None:
        self._expect_answer(within=None)
        match answer:
            case say.Failure():
                return answer
            case say.Trying():
                self._provider = answer.provider
                self._expect_answer(within=LOAD_SECONDS)
            case say.Notice():
                self._report(answer.text)
            case say.Status():
                self._set_status(answer.status)
                if answer.status.provider:
                    self._provider = answer.status.provider
                    self._get_to_work()
            case say.Update() if self._recognition:
                self._recognition.take(answer)
        return None

    def _get_to_work(self) -> None:
        self._settled.set()
        if self._recognition:
            self._recognition.hand_over()
        else:
            self._rest()

    def _send(self, message: say.Message) -> None:
        if self._worker and self.status.phase == "ready":
            self._worker.send(message)

    def _ping(self) -> None:
        self._send(say.Ping())
        if self.status.phase == "ready" and self._deadline and self._deadline.when() is None:
            self._expect_answer(within=HUNG_SECONDS)
        self._schedule(PING_SECONDS, self._ping)

    def _expect_answer(self, within: float | None) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(within and asyncio.get_running_loop().time() + within)

    def _rest(self) -> None:
        self._recognition = None
        idle = self._settings.unload_after_seconds
        self._schedule(idle, self._unload if idle else None)

    def _unload(self) -> None:
        if self._supervision and self.status.phase == "ready":
            self._supervision.cancel()
            self._set_status(ModelStatus("unloaded", "idle, until the next dictation"))

    def _schedule(self, delay: float, action: Callable[[], None] | None) -> None:
        """There is one timer: for pings during a dictation, and for the unload after it."""
        if self._timer:
            self._timer.cancel()
        self._timer = action and asyncio.get_running_loop().call_later(delay, action)

    def _set_status(self, status: ModelStatus) -> None:
        if status != self.status:
            self.status = status
            self._on_status(status)
