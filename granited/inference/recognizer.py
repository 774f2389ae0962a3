"""Keeps a worker running. One that dies or hangs is replaced, and the dictation goes on."""

import asyncio
import itertools
import logging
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
"""The same, for one that is starting or loading a graph. A download or a build has no limit."""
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
        self._timer: asyncio.TimerHandle | None = None
        """For the next ping during a dictation, and for the unload after it."""
        self._settled = asyncio.Event()
        self._error: ModelError | None = None
        self._recognition: Recognition | None = None
        self._ids = itertools.count()
        self._provider: Provider = "cpu"
        self._failed: dict[Provider, str] = {}
        self._cpu_failures = 0
        self._is_fetching = False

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
        return self._worker is not None and self._worker.stuck

    async def close(self) -> None:
        if self._recognition:
            self._recognition.abort()
        self._stop_timer()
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
            self._provider = "cpu"  # No GPU is to blame until the worker tries one.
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
        try:
            self._worker = worker = await WorkerProcess.start()
        except OSError as error:
            return say.Failure(f"cannot start the model's process: {error}", final=True)
        try:
            self._is_fetching = True
            worker.send(say.Load(self._settings, self._failed))
            worker.expect_answer(LOAD_SECONDS)
            while answer := await worker.receive():
                if isinstance(answer, say.Failure):
                    return answer
                self._take(answer, worker)
        finally:
            ending = await worker.end()
            self._worker = None
        return say.Failure(ending, final=False)

    def _take(self, answer: say.Answer, worker: WorkerProcess) -> None:
        match answer:
            case say.Trying():
                self._provider = answer.provider
                worker.expect_answer(LOAD_SECONDS)
            case say.Notice():
                self._report(answer.text)
            case say.Fetched():
                self._is_fetching = False
            case say.Status():
                self._set_status(answer.status)
                if answer.status.provider:
                    self._provider = answer.status.provider
                    self._get_to_work()
            case say.Update() if self._recognition:
                self._recognition.take(answer)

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
        if self._worker and self.status.phase == "ready":
            self._worker.send(say.Ping())
            self._worker.expect_answer(HUNG_SECONDS)
        self._set_timer(PING_SECONDS, self._ping)

    def _rest(self) -> None:
        self._recognition = None
        self._stop_timer()
        if idle := self._settings.unload_after_seconds:
            self._set_timer(idle, self._unload)

    def _unload(self) -> None:
        if self._worker and self._is_fetching:
            self._rest()  # The download would start from nothing each time.
        elif self._supervision and self.status.phase == "ready":
            self._supervision.cancel()
            self._set_status(ModelStatus("unloaded", "idle, until the next dictation"))

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        self._stop_timer()
        self._timer = asyncio.get_running_loop().call_later(seconds, action)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _set_status(self, status: ModelStatus) -> None:
        if status != self.status:
            self.status = status
            self._on_status(status)
