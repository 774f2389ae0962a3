"""The state machine: loading → idle → listening → finishing → idle.

A dictation may be started while earlier ones finish. It is recorded at once, and waits for its turn
to be written, so the states and the events of two dictations never mix.
"""

import asyncio
import itertools
import time
from collections import deque

from granited.audio.microphone import Microphone
from granited.config import Config
from granited.errors import GranitedError, RefusedError
from granited.events import State, StateChanged
from granited.host.plugins import PluginHost
from granited.host.profiles import check_profile
from granited.service.hold import HoldKey
from granited.service.logs import log_fault
from granited.service.model import Model
from granited.service.publisher import Publisher
from granited.service.requests import StartOptions
from granited.service.run import Run

MAX_UNFINISHED = 4


class Machine:
    def __init__(
        self,
        config: Config,
        microphone: Microphone,
        model: Model,
        host: PluginHost,
        events: Publisher,
    ) -> None:
        self.config = config
        self.state: State = "loading"
        self.locked = False
        self.turn = asyncio.Lock()
        """Held while a dictation is written, or the plugins load."""
        self._microphone, self._model, self._host, self._events = microphone, model, host, events
        self._microphone_turn = asyncio.Lock()
        self._ids = itertools.count(1)
        self._runs: deque[Run] = deque()
        self._tasks: set[asyncio.Task[None]] = set()
        self._writing: Run | None = None
        self._key = HoldKey()
        self._held: Run | None = None
        self._last_text = ""

    @property
    def dictating(self) -> bool:
        return bool(self._runs)

    async def start(self, options: StartOptions) -> int:
        run = self._listening()
        if run and options != StartOptions():
            raise RefusedError("a dictation is already running")
        return await self._await_listening(run or self._begin(options))

    async def stop(self) -> str:
        if not self._runs:
            return ""
        run = self._runs[-1]
        run.end("stop")
        await run.over.wait()
        return run.text

    async def cancel(self) -> None:
        if self._runs:
            run = self._runs[-1]
            run.end("cancel")
            await run.over.wait()

    async def toggle(self, options: StartOptions) -> None:
        if run := self._listening():
            run.end("stop")
        else:
            await self._await_listening(self._begin(options))

    async def press(self, options: StartOptions) -> None:
        if not self._key.press(time.monotonic()):
            return
        self._held = None
        if run := self._listening():
            run.end("stop")
        else:
            self._held = self._begin(options)
            await self._await_listening(self._held)

    async def release(self) -> None:
        if self._key.release(time.monotonic()) and self._held:
            self._held.end("stop")
        self._held = None

    async def last(self) -> str:
        return self._last_text

    async def retype(self) -> None:
        self._refuse_if_locked()
        if self._runs:
            raise RefusedError("a dictation is running")
        if not self._last_text:
            raise RefusedError("nothing has been dictated yet")
        await self._host.repeat(self._last_text)

    def set_locked(self, locked: bool) -> None:
        self.locked = locked
        self._host.set_locked(locked)
        self._microphone.set_locked(locked)
        for run in self._runs if locked else ():
            run.end("lock")

    def on_model_change(self) -> None:
        if self._model.loading and self._model.hindrance and self._runs:
            self._events.report(self._model.hindrance)
            for run in self._runs:
                run.end("cancel")
        self._update_state()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _listening(self) -> Run | None:
        return self._runs[-1] if self._runs and self._runs[-1].reason is None else None

    def _refuse_if_locked(self) -> None:
        if self.locked:
            raise RefusedError("the screen is locked")

    def _begin(self, options: StartOptions) -> Run:
        self._refuse_if_locked()
        try:
            check_profile(self.config, options.profile)
            if self._model.hindrance:
                raise RefusedError(self._model.hindrance)
            if len(self._runs) >= MAX_UNFINISHED:
                raise RefusedError(f"{MAX_UNFINISHED} dictations are still finishing")
        except RefusedError as refusal:
            # Nobody reads what a key binding prints.
            self._events.report(str(refusal))
            raise
        run = Run(next(self._ids), options, self.config.dictation, self._events, self._update_state)
        self._runs.append(run)
        task = asyncio.create_task(self._conduct(run))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return run

    async def _await_listening(self, run: Run) -> int:
        await run.answered.wait()
        if run.refusal:
            raise RefusedError(str(run.refusal))
        return run.id

    async def _conduct(self, run: Run) -> None:
        try:
            async with (
                asyncio.TaskGroup() as tasks,
                self._microphone_turn,
                self._microphone.listen() as capture,
            ):
                tasks.create_task(self._write(run))
                await run.record(capture)
        except* GranitedError as refusals:
            run.refusal = RefusedError(str(refusals.exceptions[0]))
            self._events.report(str(run.refusal))
        except* Exception as faults:
            log_fault(faults)
            run.refusal = RefusedError("an internal error occurred; see the log")
        finally:
            self._retire(run)

    async def _write(self, run: Run) -> None:
        async with self.turn:
            writing = run.begin_writing(self._host)
            self._writing = run
            self._set_state("listening")
            self._update_state()
            run.answered.set()
            await run.write(self._model.recognizer, writing)
            self._last_text = run.text or self._last_text
            # Before the turn passes on, so that `idle` comes between two dictations.
            self._retire(run)

    def _retire(self, run: Run) -> None:
        if run in self._runs:
            self._runs.remove(run)
        if run is self._writing:
            self._writing = None
        self._update_state()
        run.answered.set()
        run.over.set()

    def _update_state(self) -> None:
        if self._writing:
            self._set_state("finishing" if self._writing.reason else "listening")
        else:
            self._set_state("loading" if self._model.loading else "idle")

    def _set_state(self, state: State) -> None:
        if state != self.state:
            self.state = state
            dictation = self._writing.id if self._writing else None
            self._events.publish(StateChanged(state, id=dictation))
