"""One dictation, on the daemon's side. It keeps what a new worker would need to take it over."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable

from granited.audio.samples import Samples
from granited.errors import ModelError
from granited.inference import messages as say
from granited.streaming.bookmark import Bookmark
from granited.streaming.heard import Heard


class Recognition:
    """Iterating ends after `finish`, `abort` or a long enough silence, or raises ModelError."""

    def __init__(
        self,
        id: int,
        end_after_silence: float,
        send: Callable[[say.Message], None],
        on_end: Callable[[], None],
    ) -> None:
        self._id, self._end_after_silence = id, end_after_silence
        self._send, self._on_end = send, on_end
        self._results: asyncio.Queue[Heard | ModelError | None] = asyncio.Queue()
        self._bookmark = Bookmark()
        self._audio: deque[Samples] = deque()
        self._audio_from = 0
        self._orders: dict[type, say.Message] = {}
        self.over = False

    def feed(self, samples: Samples) -> None:
        if not self.over:
            self._audio.append(samples)
            self._send(say.Audio(samples.tobytes()))

    def configure(self, *, patient: bool = False, phrases: tuple[str, ...] = ()) -> None:
        self._order(say.Configure(patient, phrases))

    def finish(self) -> None:
        """The key came up. Go on feeding: the engine listens on while it hears a word."""
        if say.Finish not in self._orders:
            self._order(say.Finish(more_audio=True))

    def close_audio(self) -> None:
        """Finish with the audio fed so far."""
        self._order(say.Finish(more_audio=False))

    def abort(self) -> None:
        self._order(say.Abort())
        self.end()

    async def __aiter__(self) -> AsyncIterator[Heard]:
        while (result := await self._results.get()) is not None:
            if isinstance(result, ModelError):
                raise result
            yield result

    def hand_over(self) -> None:
        """Bring a worker that knows nothing of this dictation up to date."""
        self._send(say.Begin(self._id, self._end_after_silence, self._bookmark))
        orders = dict(self._orders)
        if configuration := orders.pop(say.Configure, None):
            self._send(configuration)
        audio = b"".join(samples.tobytes() for samples in self._audio)
        self._send(say.Audio(audio[4 * (self._bookmark.position - self._audio_from) :]))
        for order in orders.values():
            self._send(order)

    def take(self, update: say.Update) -> None:
        if update.id != self._id or self.over:
            return
        self._results.put_nowait(update.heard)
        if update.bookmark is None:
            self.end()
            return
        self._bookmark = update.bookmark
        while self._audio and self._audio_from + len(self._audio[0]) <= self._bookmark.position:
            self._audio_from += len(self._audio.popleft())

    def end(self, error: ModelError | None = None) -> None:
        if not self.over:
            self.over = True
            self._audio.clear()
            self._results.put_nowait(error)
            self._on_end()

    def _order(self, order: say.Message) -> None:
        if not self.over:
            self._orders[type(order)] = order
            self._send(order)
