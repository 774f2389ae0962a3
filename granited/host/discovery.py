"""Finds plugins, in installed packages and as drop-in files, without running any of them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from granited import paths


@dataclass(frozen=True)
class Source:
    name: str
    origin: str
    load: Callable[[], object]


def installed() -> list[Source]:
    return [
        Source(
            entry.name,
            f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value,
            entry.load,
        )
        for entry in entry_points(group="granited")
    ]


def discover() -> list[Source]:
    """Every plugin, by name. A drop-in file takes the place of an installed one of its name."""
    dropped_in = [
        Source(file.stem, str(file), partial(_run_file, file))
        for file in (paths.config_dir() / "plugins").glob("[!._]*.py")
    ]
    by_name = {source.name: source for source in installed() + dropped_in}
    return [by_name[name] for name in sorted(by_name)]


def _run_file(file: Path) -> ModuleType:
    # Not through the import system, whose caches would hide an edit from a reload.
    module = ModuleType(f"granited_drop_in_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses and msgspec look a class's module up here
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module
