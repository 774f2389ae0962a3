"""The user's replacements and snippets, and the removal of "um" and "uh"."""

import functools
from dataclasses import dataclass, field

import granited
from granited_plugins.language.phrases import Phrases
from granited_plugins.replacements.fillers import Fillers
from granited_plugins.replacements.snippets import Replacements


@dataclass(frozen=True)
class ReplacementSettings:
    remove_fillers: bool = True
    words: dict[str, str] = field(default_factory=dict)


@granited.hookimpl
def make_processors(
    dictation: granited.Dictation, settings: granited.Settings
) -> list[granited.Processor]:
    chosen = settings.read(ReplacementSettings)
    processors: list[granited.Processor] = []
    if chosen.remove_fillers:
        processors.append(Fillers(dictation.languages))
    if chosen.words:
        processors.append(Replacements(_table(tuple(chosen.words.items()))))
    return processors


@functools.lru_cache(maxsize=8)
def _table(words: tuple[tuple[str, str], ...]) -> Phrases[str]:
    return Phrases((phrase.strip(" .,?!。"), text) for phrase, text in words)
