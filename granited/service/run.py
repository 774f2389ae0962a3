"""One dictation, from the microphone to its Done event."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator

from granited.audio.capture import Capture
from granited.errors import GranitedError
from granited.events import Done, Event, Level, Reason
from granited.host.plugins import PluginHost, Writing
from granited.inference.recognizer import Recognition, Recognizer
from granited.service.logs import log_fault
from granited.service.publisher import Publisher
from granited.service.recording import Recording
from granited.service.requests import StartOptions
from granited.streaming.settings import DictationSettings

PAUSE_SECONDS = 1.2
"""The silence that ends a dictation which was started with `end_at_pause`."""
_OVERRULING: dict[Reason | None, int] = {None: -1, "error": 1, "lock": 2, "cancel": 3}


class Run:
    def __init__(
        self,
        id: int,
        options: StartOptions,
        settings: DictationSettings,
        events: Publisher,
        on_ending: Callable[[], None],
    ) -> None:
        self.id = id
        self.reason: Reason | None = None
        """Why it is ending. None while it listens."""
        self.text = ""
        self.refusal: GranitedError | None = None
        self.answered = asyncio.Event()
        """It is listening, or has a refusal."""
        self.over = asyncio.Event()
        self._options = options
        self._settings = settings
        self._events = events
        self._on_ending = on_ending
        self._recording = Recording()
        self._recognition: Recognition | None = None

    def end(self, reason: Reason) -> None:
        """A graver reason replaces an earlier one: Escape still works while it finishes."""
        if self.reason is None:
            self._recording.finish()
        if _OVERRULING.get(reason, 0) > _OVERRULING.get(self.reason, 0):
            self.reason = reason
        if reason == "cancel" and self._recognition:
            self._recognition.abort()
        self._on_ending()

    async def record(self, capture: Capture) -> None:
        cap = asyncio.get_running_loop().call_later(self._settings.max_minutes * 60, self._cap)
        try:
            with self._surviving_faults():
                await self._recording.record(capture)
        finally:
            cap.cancel()

    def begin_writing(self, host: PluginHost) -> Writing:
        # What was ended like this before its turn came must not be typed after an unlock.
        outputs = self._options.outputs and self.reason not in ("lock", "cancel")
        return host.begin(self.id, self._options.profile, outputs)

    async def write(self, recognizer: Recognizer, writing: Writing) -> None:
        """Whatever fails, the text so far is delivered and Done is published."""
        with self._surviving_faults():
            if self.reason != "cancel":
                await self._recognize(recognizer, writing)
        self.end("silence")
        self._recording.cut()
        reason = self.reason or "silence"
        with self._surviving_faults():
            *events, _ = await writing.finish(reason)
            self._publish(writing, events)
        self.text = writing.text
        self._events.publish(Done("" if writing.concealed else self.text, reason, id=self.id))

    @contextlib.contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        try:
            yield
        except GranitedError as error:
            self._fail(str(error))
        except Exception as error:
            log_fault(error)
            self._fail(f"the dictation ended on an internal {type(error).__name__}; see the log")

    async def _recognize(self, recognizer: Recognizer, writing: Writing) -> None:
        usual = self._settings.end_after_silence_seconds
        silence = PAUSE_SECONDS if self._options.end_at_pause else usual
        recognition = self._recognition = recognizer.begin(end_after_silence=silence)
        feeding = None
        try:
            target = (await writing.dictation()).target
            recognition.configure(
                patient=target.shows_preedit or not target.types_live, phrases=writing.listens_for
            )
            # Only now, or the first words could be decoded without the phrases.
            playing = self._recording.play_into(recognition, self._publish_level)
            feeding = asyncio.create_task(playing)
            async for heard in recognition:
                if self.reason != "cancel":
                    self._publish(writing, await writing.write(heard))
        except BaseException:
            recognition.abort()
            raise
        finally:
            if feeding:
                feeding.cancel()
            self._recognition = None

    def _publish(self, writing: Writing, events: list[Event]) -> None:
        if not writing.concealed:
            self._events.publish(*events)

    def _publish_level(self, db: float) -> None:
        if self.reason is None:
            self._events.publish(Level(db, id=self.id))

    def _cap(self) -> None:
        if self.reason is None:
            self._events.report(
                f"the dictation was stopped at its limit of {self._settings.max_minutes:g} minutes"
                " (dictation.max_minutes)",
                self.id,
            )
            self.end("limit")

    def _fail(self, message: str) -> None:
        self._events.report(message, self.id)
        self.end("error")
