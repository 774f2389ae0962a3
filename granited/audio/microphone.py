"""The daemon's microphone: open when the mode says so, and opened again after any fault."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor

from granited.audio.capture import Capture
from granited.audio.line import Line
from granited.audio.settings import MicrophoneSettings
from granited.audio.sources import Source
from granited.audio.tap import Tap
from granited.errors import MicrophoneError

# Changes come in bursts, and a stream that ends as soon as it opens must not spin the loop.
SETTLE_SECONDS = 0.05
FIRST_RETRY_SECONDS = 0.25
LAST_RETRY_SECONDS = 60


class Microphone:
    def __init__(self, settings: MicrophoneSettings, warn: Callable[[str], object]) -> None:
        self.status = "not opened yet"
        """The name of the source that was last found, or why none was."""
        self._settings = settings
        self._warn = warn
        self._line = Line(lambda: self._loop.call_soon_threadsafe(self._changed.set))
        self._thread = ThreadPoolExecutor(1, "microphone")
        self._changed = asyncio.Event()
        self._locked = False
        self._listening = False
        self._capture: Capture | None = None
        self._lingering: asyncio.TimerHandle | None = None

    def start(self) -> None:
        """Warm up in the background. With no microphone, keep looking for one."""
        self._loop = asyncio.get_running_loop()
        self._keeper = asyncio.create_task(self._keep())

    async def close(self) -> None:
        self._keeper.cancel()
        await self._off_loop(self._line.close)
        self._thread.shutdown()

    def configure(self, settings: MicrophoneSettings) -> None:
        """A dictation that is under way keeps its microphone."""
        self._settings = settings
        self._changed.set()

    def set_locked(self, locked: bool) -> None:
        """While the screen is locked or the machine sleeps, nothing is recorded or held."""
        self._locked = locked
        if locked:
            self._stop_lingering()
            if self._capture:
                self._capture.finish(0)
            self._thread.submit(self._line.release)
        self._changed.set()

    async def check(self) -> str:
        """The name of the source that a dictation would use."""
        return (await self._off_loop(self._find)).name

    @contextlib.asynccontextmanager
    async def listen(self) -> AsyncIterator[Capture]:
        """Entering returns once samples flow. It and the iteration raise MicrophoneError."""
        self._listening = True
        try:
            source, tap = await self._off_loop(self._open_to_listen)
            self._capture = Capture(source.name, tap, self._warn)
            try:
                await self._capture.begin()
                yield self._capture
            finally:
                tap.detach()
        finally:
            self._listening = False
            self._capture = None
            self._linger()

    def _linger(self) -> None:
        self._stop_lingering()
        if self._settings.mode == "linger" and not self._locked:
            seconds = self._settings.linger_seconds
            self._lingering = self._loop.call_later(seconds, self._stop_lingering)

    def _stop_lingering(self) -> None:
        if self._lingering:
            self._lingering.cancel()
        self._lingering = None
        self._changed.set()

    async def _keep(self) -> None:
        delay = FIRST_RETRY_SECONDS
        while True:
            self._changed.clear()
            try:
                await self._off_loop(self._settle)
                delay, patience = FIRST_RETRY_SECONDS, None
            except MicrophoneError:
                # Nothing announces a server that comes back, or a card that ALSA finds.
                delay, patience = min(2 * delay, LAST_RETRY_SECONDS), delay
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), patience)
            await asyncio.sleep(SETTLE_SECONDS)

    async def _off_loop[T](self, call: Callable[[], T]) -> T:
        try:
            return await self._loop.run_in_executor(self._thread, call)
        except MicrophoneError as error:
            self.status = str(error)
            raise

    # The methods below run on the microphone's thread, which alone touches the line.

    def _find(self) -> Source:
        source = self._line.find(self._settings.name)
        self.status = source.name
        return source

    def _open_to_listen(self) -> tuple[Source, Tap]:
        if self._locked:
            raise MicrophoneError("the microphone is off while the screen is locked")
        source = self._find()
        return source, self._line.open(source, listening=True)

    def _settle(self) -> None:
        """Open or release the idle microphone, as the mode asks."""
        if self._listening:
            return
        mode = self._settings.mode
        with contextlib.ExitStack() as unless_wanted:
            unless_wanted.callback(self._line.release)
            if self._locked or not (mode in ("auto", "warm") or self._lingering):
                return
            source = self._find()
            # An open Bluetooth microphone holds the headset in its telephone-quality profile.
            if not (mode == "auto" and source.bluetooth):
                self._line.open(source, listening=False)
                unless_wanted.pop_all()
