"""Fetches and opens the language model. Dictation goes on without it."""

import functools
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from granited.dictation import LanguageModel
from granited.model.cache import Progress, graph_folder, is_built, prepare
from granited.model.settings import ModelSettings

log = logging.getLogger(__name__)


def prepare_language_model(
    settings: ModelSettings, progress: Progress, warn: Callable[[str], None]
) -> None:
    source = settings.language_source
    if source and not is_built(source):
        from granited.language_model.graph import write_graph

        try:
            prepare(source, "int8", progress, write_graph)
        except Exception as error:  # A folder can be damaged in many ways.
            warn(f"fewer voice commands will act without model.language_model: {error}")


def open_language_model(settings: ModelSettings) -> LanguageModel | None:
    source = settings.language_source
    if not (source and is_built(source)):
        return None
    folder = graph_folder(source, "int8")
    try:
        return _open(folder)
    except Exception as error:
        log.warning("the language model is damaged, and the next start rebuilds it: %s", error)
        shutil.rmtree(folder, ignore_errors=True)
        return None


@functools.lru_cache(maxsize=1)
def _open(folder: Path) -> LanguageModel:
    from granited.language_model.scorer import Scorer

    return Scorer(folder)
