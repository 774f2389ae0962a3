"""Amounts, dates, times and addresses that the model spelt out, written as a typist would."""

from dataclasses import dataclass

import granited
from granited_plugins.numbers.addresses import Addresses
from granited_plugins.numbers.figures import Figures


@dataclass(frozen=True)
class NumberSettings:
    """There are none, and a key that is given anyway is refused."""


@granited.hookimpl
def make_processors(
    dictation: granited.Dictation, settings: granited.Settings
) -> list[granited.Processor]:
    settings.read(NumberSettings)
    return [Addresses(dictation.languages), Figures(dictation.languages)]
