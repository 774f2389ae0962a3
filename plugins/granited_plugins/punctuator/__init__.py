"""Spacing, capitals and sentence ends, so that dictated text reads as typed."""

from dataclasses import dataclass

import granited
from granited_plugins.punctuator.sentences import Punctuator, Style
from granited_plugins.punctuator.spelling import EnglishSpelling


@dataclass(frozen=True)
class PunctuatorSettings:
    style: Style = "prose"


@granited.hookimpl
def make_processors(
    dictation: granited.Dictation, settings: granited.Settings
) -> list[granited.Processor]:
    style = _style(settings.read(PunctuatorSettings).style, dictation)
    punctuator = Punctuator(style, dictation.languages, dictation.target.text_before or "")
    if style == "raw" or "en" not in dictation.languages:
        return [punctuator]
    return [EnglishSpelling(), punctuator]


def _style(chosen: Style, dictation: granited.Dictation) -> Style:
    if chosen == "raw":
        return chosen
    if (dictation.profile or dictation.target.purpose) == "terminal":
        return "terminal"
    return "search" if dictation.target.purpose == "search" else chosen
