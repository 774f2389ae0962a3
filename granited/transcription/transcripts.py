"""Files in, words out. All files share one run of windows, so a GPU can batch short ones."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from queue import Queue
from threading import Thread

from granited.audio.files import AudioFile
from granited.audio.samples import SAMPLE_RATE, Samples
from granited.errors import AudioFileError
from granited.model.model import Model
from granited.model.vocabulary import Vocabulary
from granited.model.words import Word
from granited.transcription.joins import joined
from granited.transcription.noise import without_noise
from granited.transcription.windows import Window, windows

# More than a GPU takes in one batch.
_WINDOWS_AHEAD = 16


@dataclass(eq=False)
class Transcript:
    """Once its words have been read, `error` says whether that was all of the file."""

    file: AudioFile
    has_sound: bool = False
    error: AudioFileError | None = None

    def blocks(self) -> Iterator[Samples]:
        try:
            for block in self.file:
                self.has_sound = True
                yield block
        except AudioFileError as error:
            self.error = error


def transcribe_files(
    model: Model,
    files: Iterable[AudioFile],
    vocabulary: Vocabulary | None = None,
    progress: Callable[[AudioFile, float], object] = lambda *_: None,
) -> Iterator[tuple[Transcript, Iterator[Word]]]:
    """A file's words last until the next file is asked for. `progress` gets the seconds done."""
    work = ((each, window) for each in map(Transcript, files) for window in windows(each.blocks()))
    asked: deque[tuple[Transcript, Window]] = deque()

    def clips() -> Iterator[Samples]:
        for transcript, window in _in_advance(work):
            asked.append((transcript, window))
            yield window.samples

    def rest_of_file(words: list[Word]) -> Iterator[tuple[float, list[Word]]]:
        while True:
            transcript, window = asked.popleft()
            if transcript.has_sound:
                progress(transcript.file, window.start + len(window.samples) / SAMPLE_RATE)
            yield window.seam, _placed(without_noise(model, words, window.samples), window.start)
            if window.last:
                return
            words = next(readings)

    readings = model.transcribe(clips(), vocabulary)
    for first in readings:
        words = joined(rest_of_file(first))
        yield asked[0][0], words
        deque(words, maxlen=0)  # whatever the caller left unread


def _placed(words: list[Word], start: float) -> list[Word]:
    return [replace(word, start=start + word.start, end=start + word.end) for word in words]


def _in_advance[T](items: Iterator[T]) -> Iterator[T]:
    """Decode on another thread while the model runs."""
    ready: Queue[T | Exception | None] = Queue(_WINDOWS_AHEAD)

    def fill() -> None:
        try:
            for item in items:
                ready.put(item)
            ready.put(None)
        except Exception as error:
            ready.put(error)

    # Not an executor: Ctrl+C would wait for its thread, which may be waiting on a pipe.
    Thread(target=fill, name="decoder", daemon=True).start()
    while (item := ready.get()) is not None:
        if isinstance(item, Exception):
            raise item
        yield item
