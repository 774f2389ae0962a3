"""Finds the model's files, and downloads them if they are not here yet."""

import errno
import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub
import msgspec
from huggingface_hub import errors
from safetensors import SafetensorError, safe_open
from tqdm import tqdm

from granited.errors import ModelError
from granited.model.settings import ModelSettings

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)


def find_checkpoint(settings: ModelSettings, progress: Callable[[str], None]) -> Path:
    if folder := settings.folder:
        if problem := _problem(folder):
            raise ModelError(f"the model in {folder} cannot be used: {problem}")
        return folder
    try:
        cached = _fetch(settings, local_files_only=True)
    except errors.LocalEntryNotFoundError:
        cached = None
    except errors.HFValidationError:
        raise ModelError(
            f"the model {settings.id!r} is neither a Hugging Face id nor a path from /, ~ or ."
        ) from None
    if cached and not _problem(cached):
        return cached
    progress("0%")
    # The hub's own warnings would say, at length, what the error below says in a line.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        folder = _fetch(settings, force_download=bool(cached), tqdm_class=_reporting_to(progress))
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            raise
        raise ModelError(f"cannot download {settings.id}: {_explain(error)}") from None
    if problem := _problem(folder):
        raise ModelError(f"the download of {settings.id} cannot be used: {problem}")
    _remove_stopped_tries(folder.parents[1] / "blobs")
    return folder


def _remove_stopped_tries(blobs: Path) -> None:
    """The hub never resumes one. That of a file which is still missing may be another program's."""
    for partial in blobs.glob("*.incomplete"):
        if (blobs / partial.name.partition(".")[0]).exists():
            partial.unlink(missing_ok=True)


def _explain(error: BaseException) -> str:
    for cause in error, error.__cause__:
        if isinstance(cause, errors.HfHubHTTPError):
            return f"HTTP {cause.response.status_code}; check its name and revision under [model]"
    return "the first start needs a network connection"


def _fetch(settings: ModelSettings, **options: Any) -> Path:
    files = [
        huggingface_hub.hf_hub_download(
            settings.id, name, revision=settings.pinned_revision, **options
        )
        for name in FILES
    ]
    return Path(files[0]).parent


def _problem(folder: Path) -> str | None:
    for name in FILES:
        if not (folder / name).is_file():
            return f"{name} is missing"
    try:
        for name in FILES[:2]:
            msgspec.json.decode((folder / name).read_bytes(), type=msgspec.Raw)
        with safe_open(folder / FILES[2], "numpy"):
            return None
    except msgspec.DecodeError, SafetensorError:
        return "a file is cut short or damaged"


def _reporting_to(progress: Callable[[str], None]) -> Callable[..., object]:
    class Bar(tqdm):  # type: ignore[type-arg]
        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if self.total and self.total > 10**7:
                progress(f"{self.n / self.total:.0%} of {self.total // 10**6} MB")

    # tqdm's own lock is a semaphore, which Python warns of when the worker is killed.
    Bar.set_lock(threading.RLock())
    always: dict[str, Any] = {"disable": False, "leave": False, "mininterval": 1}
    return lambda **options: Bar(**options | always)
