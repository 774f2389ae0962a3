"""What the loader needs of each kind of GPU."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from granited.errors import ModelError
from granited.model.encoder import Encoder
from granited.model.settings import Precision

_OUT_OF_MEMORY = re.compile(
    r"out.?of.?(device.?|host.?)?memory|failed to allocate|ALLOC_FAILED", re.I
)
OUT_OF_MEMORY = "out of memory"


class UnavailableError(ModelError):
    """The GPU cannot be used now, which says nothing of later."""


class Device(Protocol):
    precision: Precision

    def fingerprint(self) -> str:
        """Changes with the card or its driver. It is quick and runs none of the driver's code.

        Raises UnavailableError on a machine that plainly has no such GPU.
        """

    def card(self) -> str:
        """Its name. From here on the driver's code runs, and may hang or abort the process."""

    def load(self, folder: Path) -> Encoder:
        """Warm, from the folder of its graph."""


def versions(files: Iterable[Path]) -> str:
    """An upgrade changes a file's time or size."""
    states = {file: file.stat() for file in sorted(files) if file.exists()}
    return str([(str(file), state.st_mtime, state.st_size) for file, state in states.items()])


def summary(error: Exception) -> str:
    """The runtime's messages run to pages, and the cause comes after its source locations."""
    if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error)):
        return OUT_OF_MEMORY
    line = str(error).strip().partition("\n")[0] or type(error).__name__
    return line if len(line) <= 200 else f"…{line[-200:]}"
