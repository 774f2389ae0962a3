"""The recognizer in use, which a reload may replace."""

import asyncio
from collections.abc import Callable

from granited.errors import ModelError
from granited.inference.recognizer import Recognizer
from granited.model.settings import ModelSettings


class Model:
    settings: ModelSettings
    recognizer: Recognizer
    loading: bool

    def __init__(
        self, settings: ModelSettings, on_change: Callable[[], None], report: Callable[[str], None]
    ) -> None:
        self._on_change = on_change
        self._report = report
        self._known_good = settings
        self._use(settings)

    @property
    def hindrance(self) -> str:
        """Why dictation has to wait, if that will take more than a few seconds."""
        status = self.recognizer.status
        if status.phase not in ("downloading", "building"):
            return ""
        return f"the model is still {status.phase}" + (status.detail and f": {status.detail}")

    async def load(self) -> None:
        await self.recognizer.load()
        self.loading, self._known_good = False, self.settings
        self._on_change()

    async def replace(self, settings: ModelSettings) -> None:
        """Call `load_or_restore` next. The old model goes first, as two may not fit in memory."""
        old = self.recognizer
        self._use(settings)
        self._on_change()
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
        self.recognizer = Recognizer(settings, lambda _: self._on_change(), self._report)
