"""What a trial of a GPU showed. It is remembered until the driver, runtime or model changes."""

import contextlib
from pathlib import Path

import msgspec
import onnxruntime

from granited import paths
from granited.model.settings import Provider


class Verdict(msgspec.Struct, frozen=True):
    card: str = ""
    fault: str = ""
    lasting: bool = True
    """False for a fault that may be gone at the next start, such as memory that a game holds."""
    speed: float = 0
    """As a multiple of the CPU's, on a whole clip or a live step, whichever is the less."""
    step_seconds: float = 0


class Memory:
    """A verdict that cannot be stored costs only another trial."""

    def __init__(self, provider: Provider, *circumstances: object) -> None:
        self._file: Path = paths.state_dir() / f"verdict-{provider}.json"
        self._subject = " ".join(map(str, (onnxruntime.__version__, *circumstances)))

    def recall(self) -> Verdict | None:
        try:
            subject, verdict = msgspec.json.decode(
                self._file.read_bytes(), type=tuple[str, Verdict]
            )
        except OSError, msgspec.DecodeError:
            return None
        return verdict if subject == self._subject else None

    def keep(self, verdict: Verdict) -> None:
        with contextlib.suppress(OSError):
            self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._file.write_bytes(msgspec.json.encode((self._subject, verdict)))

    def forget(self) -> None:
        with contextlib.suppress(OSError):
            self._file.unlink()
