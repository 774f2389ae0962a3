"""Built graphs, each in a folder that appears whole or not at all. Using one needs no network."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from granited import paths
from granited.errors import ModelError
from granited.model.settings import ModelSettings, Precision

Progress = Callable[[Literal["downloading", "building"], str], None]
Builder = Callable[[Path, Path, Precision], None]

GRAPH = "graph.onnx"
_SIZES = "sizes.json"
# Raise this whenever the builder writes a different graph.
_FORMAT = 3


def graph_folder(settings: ModelSettings, precision: Precision) -> Path:
    origin = f"{settings.id} {settings.pinned_revision}"
    if folder := settings.folder:
        origin += str(sorted((file.name, file.stat().st_mtime) for file in folder.glob("*.*")))
    name = f"{Path(settings.id).name}-{hashlib.sha256(origin.encode()).hexdigest()[:8]}"
    return paths.cache_dir() / "models" / name / f"{precision}-{_FORMAT}"


def is_built(settings: ModelSettings, precision: Precision = "int8") -> bool:
    try:
        folder = graph_folder(settings, precision)
        return bool(json.loads((folder / _SIZES).read_bytes()) == _sizes(folder))
    except OSError, ValueError:
        return False


def _write_speech_graph(checkpoint: Path, file: Path, precision: Precision) -> None:
    from granited.model.graph import write_graph

    write_graph(checkpoint, file, precision)


def prepare(
    settings: ModelSettings,
    precision: Precision = "int8",
    progress: Progress = lambda *_: None,
    write: Builder = _write_speech_graph,
) -> Path:
    """The folder of the graph, which is downloaded and built first if need be."""
    folder = graph_folder(settings, precision)
    if is_built(settings, precision):
        return folder
    from filelock import FileLock, Timeout

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.parent / "lock")
        try:
            holding = lock.acquire(blocking=False)
        except Timeout:
            progress("building", "in another process")
            holding = lock.acquire()
        with holding:
            if not is_built(settings, precision):
                _build(settings, precision, folder, progress, write)
    except OSError as error:
        raise ModelError(
            f"cannot store the model under {paths.cache_dir().parent}: {error.strerror} "
            "(it needs 1.8 GB)"
        ) from None
    return folder


def _build(
    settings: ModelSettings, precision: Precision, folder: Path, progress: Progress, write: Builder
) -> None:
    from granited.model.checkpoint import find_checkpoint

    checkpoint = find_checkpoint(settings, lambda detail: progress("downloading", detail))
    progress("building", f"the {precision} graph")
    for outdated in folder.parent.glob(f"{precision}-*"):
        shutil.rmtree(outdated)
    draft = folder.with_suffix(".draft")
    draft.mkdir()
    try:
        write(checkpoint, draft / GRAPH, precision)
        for name in ("config.json", "tokenizer.json"):
            shutil.copyfile(checkpoint / name, draft / name)
        (draft / _SIZES).write_text(json.dumps(_sizes(draft)))
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.iterdir() if file.name != _SIZES}
