"""The shape of a language's file. Lists of words are strings, with spaces between the words."""

import functools
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from granited import Shared, read_toml

CODES = ("en", "fr", "de", "es", "pt", "it", "ja")
Phrase = Annotated[str, msgspec.Meta(pattern=r"\w")]


class Command(msgspec.Struct, Shared, frozen=True):
    say: tuple[Phrase, ...]
    write: str = ""
    attach: Literal["left", "right", "both", "neither"] = "left"
    """The sides of what it writes that take no space."""
    do: Literal["write", "capital", "upper", "literal", "send", "undo", "nothing"] = "write"
    not_after: str = ""
    not_before: str = ""
    modifiers: str = ""
    """Patterns for the word between a determiner and the phrase, as in "a trial period"."""
    ends_sentence: bool = False
    """It is prose unless a new sentence could start after it."""
    misheard: bool = False
    """What the model makes of another command. It never acts amid another language."""


class PhraseFile(msgspec.Struct, frozen=True):
    command: tuple[Command, ...] = ()


class Numbers(msgspec.Struct, frozen=True):
    joiners: str = ""
    """Words within a number: "and", "point"."""
    never: str = ""
    """Words that the number parser knows and that are better left as words."""
    thousands: str = ""
    units: dict[str, str] = {}
    cents: str = ""
    months: str = ""


class Addresses(msgspec.Struct, frozen=True):
    signs: dict[str, str] = {}
    cues: str = ""
    """Words that announce an e-mail address."""
    leads: str = ""
    """Words that stand right before one."""


class Language(PhraseFile, Shared, frozen=True):
    common: str = ""
    """Frequent words that are never names. They also tell which language is being spoken."""
    determiners: str = ""
    """A noun follows these, so a command cannot."""
    pointers: str = ""
    """Determiners that can also end a clause, such as "that"."""
    links: str = ""
    """Words that no noun phrase reaches across."""
    fillers: str = ""
    abbreviations: str = ""
    numbers: Numbers | None = None
    addresses: Addresses = Addresses()


@functools.cache
def language(code: str) -> Language:
    return read_toml(Path(__file__).with_name(f"{code}.toml")).read(Language)


@functools.cache
def listed(words: str) -> frozenset[str]:
    return frozenset(words.lower().split())


def is_common(word: str, codes: tuple[str, ...]) -> bool:
    return any(word.lower() in listed(language(code).common) for code in codes)
