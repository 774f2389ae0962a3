"""The sound in an audio or video file, decoded a few seconds at a time."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from io import BufferedRandom, BufferedReader
from pathlib import Path

import av
import numpy as np

from granited.audio.endings import ends_early, exact_seconds
from granited.audio.resampling import mono_frame, resampled
from granited.audio.samples import SAMPLE_RATE, Samples
from granited.errors import AudioFileError

STANDARD_INPUT = "-"
# FFmpeg is handed an open file and no protocol, so neither a name nor a playlist can make it open
# another file or the network.
NO_PROTOCOLS = {"protocol_whitelist": "none"}
# WAV is otherwise read 4 KB at a time, after a slow search for other codecs hidden in it.
WAV_OPTIONS = {"max_size": "65536", "max_probe_packets": "1"}
# Many good MP3 files have a tag or a broken frame at one end.
HARMLESS_LOSS_SECONDS = 0.25
# Less is jitter, and more is a broadcast's clock being reset.
SHORTEST_GAP_SECONDS, LONGEST_GAP_SECONDS = 0.1, 600
# A GPU waits for decoding, whose cost is mostly by the block. But a pipe may be live.
FILE_BLOCK_SECONDS, PIPE_BLOCK_SECONDS = 8, 1


class AudioFile:
    """Iterate over it for blocks of samples. Only the string "-" means standard input.

    A file that is only partly damaged gives all that it holds before it raises AudioFileError.
    """

    def __init__(self, path: str | Path) -> None:
        self._path = path
        self.name = "standard input" if path == STANDARD_INPUT else os.fspath(path)
        self.seconds: float | None = None
        """The length that the file claims, once reading has begun."""
        self._seconds_read = self._seconds_lost = 0.0
        self._broke_off = False

    def __iter__(self) -> Iterator[Samples]:
        try:
            with self._open() as file:
                yield from self._decode(file)
        except av.FFmpegError:
            raise self._error("not audio or video that can be decoded") from None
        except OSError as error:
            raise self._error(str(error.strerror)) from None

    @contextlib.contextmanager
    def _open(self) -> Iterator[BufferedReader | BufferedRandom]:
        piped = self._path == STANDARD_INPUT
        with open(sys.stdin.fileno() if piped else self._path, "rb", closefd=not piped) as file:
            if file.isatty():
                raise self._error("is a terminal; pipe audio into it, or name a file")
            if not file.peek():
                raise self._error("is empty")
            if file.seekable() or file.peek()[4:8] != b"ftyp":
                yield file
                return
            # An MP4 file usually ends with its index, so it cannot be decoded as it arrives.
            with tempfile.TemporaryFile(dir="/dev/shm") as whole:
                shutil.copyfileobj(file, whole)
                whole.seek(0)
                yield whole

    def _decode(self, file: BufferedReader | BufferedRandom) -> Iterator[Samples]:
        options = NO_PROTOCOLS | (WAV_OPTIONS if file.peek()[8:12] == b"WAVE" else {})
        with av.open(file, "r", container_options=options) as media:
            stream = media.streams.best("audio")
            if not isinstance(stream, av.AudioStream):
                raise self._error("has no sound track")
            self.seconds = media.duration / av.time_base if media.duration else None
            origin = (media.start_time or 0) / av.time_base
            frames = _with_gaps(self._frames(media.demux(stream)), origin)
            block_seconds = FILE_BLOCK_SECONDS if file.seekable() else PIPE_BLOCK_SECONDS
            for block in resampled(frames, block_seconds):
                self._seconds_read += len(block) / SAMPLE_RATE
                yield block
            if not self._seconds_read:
                raise self._error("holds no sound")
            lost = max(self._seconds_lost, exact_seconds(media, stream) - self._seconds_read)
            if lost > HARMLESS_LOSS_SECONDS:
                raise self._error(f"{lost:.1f} s of it are damaged or missing")
            if self._broke_off or (file.seekable() and ends_early(file)):
                raise self._error(f"is cut short after {self._seconds_read:.1f} s")

    def _frames(self, packets: Iterator[av.Packet[av.AudioStream]]) -> Iterator[av.AudioFrame]:
        try:
            for packet in packets:
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self._seconds_lost += float((packet.duration or 0) * (packet.time_base or 0))
        except av.FFmpegError:
            # To raise here would lose the sound that the resampler holds.
            self._broke_off = True

    def _error(self, problem: str) -> AudioFileError:
        name = self.name if self.name.isprintable() else repr(self.name)
        return AudioFileError(f"{name}: {problem}")


def _with_gaps(frames: Iterator[av.AudioFrame], due: float) -> Iterator[av.AudioFrame]:
    """Silence where a track starts late or skips, so that subtitles stay with the picture."""
    for frame in frames:
        start = due if frame.time is None else frame.time
        if SHORTEST_GAP_SECONDS < start - due < LONGEST_GAP_SECONDS:
            yield mono_frame(np.zeros(int((start - due) * SAMPLE_RATE), np.float32), SAMPLE_RATE)
        due = start + frame.samples / frame.sample_rate
        yield frame


def read_samples(path: str | Path) -> Samples:
    return np.concatenate(list(AudioFile(path)))
