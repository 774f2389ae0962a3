"""The recognizer in use, which a reload may replace."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Callable

from granited.errors import ModelError
from granited.inference.recognizer import ModelStatus, Recognizer
from granited.model.settings import ModelSettings

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 3
"""The progress of a download is logged this often."""


class Model:
    settings: ModelSettings
    recognizer: Recognizer
    loading: bool

    def __init__(self, settings: ModelSettings, report: Callable[[str], None]) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._report = report
        self._known_good = settings
        self._logged_phase, self._logged_at = "", 0.0
        self._use(settings)

    @property
    def hindrance(self) -> str:
        """Why dictation has to wait, if that will take more than a few seconds."""
        return self.summary if self.recognizer.status.phase in ("downloading", "building") else ""

    @property
    def summary(self) -> str:
        status = self.recognizer.status
        phase = f"ready on {status.provider}" if status.phase == "ready" else status.phase
        return f"the model is {phase}" + (status.detail and f" ({status.detail})")

    @contextlib.asynccontextmanager
    async def head_start(self) -> AsyncIterator[None]:
        """The worker starts during this block. `load` still gives the outcome."""
        waiting = asyncio.create_task(self.recognizer.load())
        yield
        waiting.cancel()
        await asyncio.gather(waiting, return_exceptions=True)

    async def load(self) -> None:
        await self.recognizer.load()
        self.loading, self._known_good = False, self.settings
        self.on_change()

    async def replace(self, settings: ModelSettings) -> None:
        """Call `load_or_restore` next. The old model goes first, as two may not fit in memory."""
        old = self.recognizer
        self._use(settings)
        self.on_change()
        await asyncio.shield(old.close())

    async def load_or_restore(self) -> None:
        try:
            await self.load()
        except ModelError as error:
            self._report(f"{error}; going back to the model that was in use")
            await self.replace(self._known_good)
            await self.load()

    def _use(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.loading = True
        self.recognizer = Recognizer(settings, self._on_status, self._report)

    def _on_status(self, status: ModelStatus) -> None:
        now = time.monotonic()
        if status.phase != self._logged_phase or now - self._logged_at >= PROGRESS_SECONDS:
            self._logged_phase, self._logged_at = status.phase, now
            log.info("%s", self.summary)
        self.on_change()
