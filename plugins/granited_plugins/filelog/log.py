"""The history file: one JSON object a line, oldest first."""

import codecs
import contextlib
import fcntl
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec


class Entry(msgspec.Struct, frozen=True):
    version: Literal[1]
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    text: str
    application: str | None = None


_decoder = msgspec.json.Decoder(Entry)


class Log:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "history.jsonl"
        self._draft = folder / "history.jsonl.draft"

    def read(self) -> tuple[list[Entry], int]:
        """The entries, and how many lines are damaged or of a later version."""
        parsed = list(map(_parse, self._lines()))
        entries = list(filter(None, parsed))
        return entries, len(parsed) - len(entries)

    def append(self, entry: Entry) -> None:
        with self._locked(), open(self.file, "a+b", opener=_private) as file:
            size = file.tell()
            # A crash or a full disk may have cut the last line short.
            cut_short = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
            file.write((b"\n" if cut_short else b"") + msgspec.json.encode(entry) + b"\n")

    def prune(self, keep: int, since: datetime | None) -> None:
        """A line that cannot be read has no date, and goes when a later one does."""
        with self._locked():
            lines = self._lines()
            first = max(0, len(lines) - keep)
            for index in range(first, len(lines)):
                if entry := _parse(lines[index]):
                    if since is None or entry.time >= since:
                        break
                    first = index + 1
            if first:
                self._replace(lines[first:])

    def clear(self) -> None:
        with self._locked():
            self.file.unlink(missing_ok=True)
            self._draft.unlink(missing_ok=True)

    def _lines(self) -> list[bytes]:
        try:
            content = self.file.read_bytes().removeprefix(codecs.BOM_UTF8)
        except FileNotFoundError:
            return []
        return [line for line in content.splitlines() if line.strip()]

    def _replace(self, lines: list[bytes]) -> None:
        try:
            with open(self._draft, "wb", opener=_private) as file:
                file.write(b"\n".join([*lines, b""]))
                file.flush()
                os.fsync(file.fileno())
            self._draft.replace(self.file)
        finally:
            self._draft.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Or a prune could bring back what `granited history clear` has just removed."""
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = os.open(self.file.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)


def _parse(line: bytes) -> Entry | None:
    try:
        return _decoder.decode(line)
    except msgspec.DecodeError, UnicodeDecodeError:
        return None


def _private(path: str, flags: int) -> int:
    descriptor = os.open(path, flags, 0o600)
    os.fchmod(descriptor, 0o600)  # a file restored from a backup may have come back wider
    return descriptor
