"""The sound in an audio or video file, decoded a second at a time."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from granited.audio.resampling import resampled
from granited.audio.samples import Samples
from granited.errors import AudioFileError

STANDARD_INPUT = "-"
# FFmpeg is handed an open file and no protocol, so neither a name nor a playlist can make it open
# another file or the network.
NO_PROTOCOLS = {"protocol_whitelist": "none"}


class AudioFile:
    """Iterate over it for blocks of samples. Only the string "-" means standard input."""

    def __init__(self, path: str | Path) -> None:
        self._path = path
        self.name = "standard input" if path == STANDARD_INPUT else os.fspath(path)
        self.seconds: float | None = None
        """The length that the file claims, once reading has begun."""
        self.damaged_packets = 0

    def __iter__(self) -> Iterator[Samples]:
        try:
            with self._open() as file:
                yield from self._decode(file)
        except av.FFmpegError:
            raise self._error("not audio or video that can be decoded") from None
        except OSError as error:
            raise self._error(str(error.strerror)) from None

    @contextlib.contextmanager
    def _open(self) -> Iterator[BinaryIO]:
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
            with os.fdopen(os.memfd_create("mp4"), "w+b") as whole:
                shutil.copyfileobj(file, whole)
                whole.seek(0)
                yield whole

    def _decode(self, file: BinaryIO) -> Iterator[Samples]:
        with av.open(file, "r", container_options=NO_PROTOCOLS, metadata_errors="ignore") as media:
            stream = media.streams.best("audio")
            if not isinstance(stream, av.AudioStream):
                raise self._error("has no sound track")
            self.seconds = media.duration / av.time_base if media.duration else None
            block = None
            for block in resampled(self._frames(media.demux(stream))):
                yield block
            if block is None:
                raise self._error("holds no sound")

    def _frames(self, packets: Iterator["av.Packet[av.AudioStream]"]) -> Iterator[av.AudioFrame]:
        for packet in packets:
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                self.damaged_packets += 1

    def _error(self, problem: str) -> AudioFileError:
        name = self.name if self.name.isprintable() else repr(self.name)
        return AudioFileError(f"{name}: {problem}")


def read_samples(path: str | Path) -> Samples:
    return np.concatenate(list(AudioFile(path)))
