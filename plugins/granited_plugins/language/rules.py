"""The shape of a language's file. Lists of words are strings, with spaces between the words."""

import functools
from fnmatch import fnmatchcase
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
    """Patterns, like those of `modifiers`."""
    only_before: str = ""
    """For a mishearing with a margin: patterns, one of which the next word must match."""
    modifiers: str = ""
    """Patterns for the word between a determiner and the phrase, as in "a trial period"."""
    ends_sentence: bool = False
    """It is prose unless a new sentence could start after it."""
    margin: float | None = None
    """If set, the language model decides: the command must be likelier by so many nats."""
    sounds_like: str = ""
    """Words that the model may have taken for the phrase. One is put back if it fits as well."""
    echo: str = ""
    """Words that the model makes of its last sound before a line break: "comma a new line"."""
    misheard: bool = False
    """What the model makes of another command. It never acts amid another language."""
    garbled: str = ""
    """A regular expression for the non-words that the model writes for the first phrase."""
    not_glued: str = ""
    """If set, the next word may stick to it, unless that matches: the "ship" of "no spaceship"."""
    terminal: bool = False
    """It is in force only in terminals."""

    @property
    def leads_a_word(self) -> bool:
        """It belongs to the word after it, like "cap" or an opening quote."""
        return self.do in ("capital", "upper") or self.attach == "right"

    @property
    def is_real_word(self) -> bool:
        """A mishearing that is mostly prose, so only the language model can let it act."""
        return self.misheard and self.margin is not None


class PhraseFile(msgspec.Struct, frozen=True):
    command: tuple[Command, ...] = ()


class Numbers(msgspec.Struct, frozen=True):
    joiners: str = ""
    """Words within a number: "and", "point"."""
    never: str = ""
    """Words that are better left as words, with any number that follows them."""
    scales: str = ""
    """Words that cannot begin a figure: "a few hundred dollars" is not $100."""
    ranges: str = ""
    """After "five" and one of these, "ten" stays a word too."""
    before_years: str = ""
    """Only after these, or a month, is "nineteen thirty" a year and not a time or a price."""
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
    never: str = ""
    """Words that come before a web site: "available at example.com"."""


class Language(PhraseFile, Shared, frozen=True):
    common: str = ""
    """Frequent words that are never names. They also tell which language is being spoken."""
    determiners: str = ""
    """A noun follows these, so a command cannot."""
    twins: dict[str, str] = {}
    """For a determiner, the word with its sound that can end a clause."""
    pointers: str = ""
    """Determiners that can also end a clause, such as "that"."""
    links: str = ""
    """Words that no noun phrase reaches across."""
    unfinished: str = ""
    """Words that make no clause by themselves, so "use comma" is about the comma."""
    fillers: str = ""
    interjections: str = ""
    """Common words that keep their comma when a filler after them goes."""
    abbreviations: str = ""
    numbers: Numbers | None = None
    addresses: Addresses = Addresses()


@functools.cache
def language(code: str) -> Language:
    return read_toml(Path(__file__).with_name(f"{code}.toml")).read(Language)


@functools.cache
def listed(words: str) -> frozenset[str]:
    return frozenset(words.lower().split())


def matches(word: str, patterns: str) -> bool:
    return any(fnmatchcase(word, pattern) for pattern in patterns.split())


def is_common(word: str, codes: tuple[str, ...]) -> bool:
    return any(word.lower() in listed(language(code).common) for code in codes)


def is_determiner(word: str, code: str) -> bool:
    return word.lower() in listed(language(code).determiners)
