"""The user's own words: a text file with a name or term on each line."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from granited import paths
from granited.config import read_text
from granited.errors import ConfigError

MOST_ENTRIES = 50_000
LONGEST_ENTRY = 100
# The signs of "C++" and "C#" stay, or they would match any "c". So do Japanese voicing marks.
_UNSPOKEN = re.compile(r"[^\w'+#\u3099\u309a]|_")
_BREAK = re.compile(r"[\s._/-]|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])")
_LEAST_LIKENESS = 0.8


def sound_of(text: str) -> str:
    """What an entry and the model's own spelling of it share: no capitals, accents or spaces."""
    return _UNSPOKEN.sub("", unicodedata.normalize("NFD", text.lower().replace("’", "'")))


class Vocabulary:
    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.spellings = {sound: entry for entry in entries if (sound := sound_of(entry))}
        self.prefixes = {key[:end] for key in self.spellings for end in range(1, len(key) + 1)}
        self.breaks = {
            sound_of(entry[: gap.start()])
            for entry in self.spellings.values()
            for gap in _BREAK.finditer(entry)
        }
        """Prefixes that a space may follow: the "ada" of "Ada King", the "git" of "GitHub"."""
        self._sounds = list(self.spellings)
        self.nearest = functools.lru_cache(maxsize=256)(self._nearest)

    def __bool__(self) -> bool:
        return bool(self.spellings)

    def _nearest(self, sound: str) -> str | None:
        """The entry that is spelt almost like this, unless it is a plural or possessive of it."""
        found = process.extractOne(
            sound,
            self._sounds,
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=_LEAST_LIKENESS,
        )
        if not found or found[0].rstrip("'s") == sound.rstrip("'s"):
            return None
        return self.spellings[found[0]]


def tidy(entry: str) -> str:
    return unicodedata.normalize("NFC", " ".join(entry.split()))


def entries_in(text: str, file: Path) -> list[str]:
    entries = []
    for number, line in enumerate(map(tidy, text.splitlines()), start=1):
        if "\0" in line:
            raise ConfigError(f"{file}: not UTF-8 text; save it as UTF-8")
        if line and not line.startswith("#"):
            if len(line) > LONGEST_ENTRY:
                raise ConfigError(
                    f"{file}: line {number} is over {LONGEST_ENTRY} characters; "
                    "put each word or name on its own line"
                )
            entries.append(line)
    if len(entries) > MOST_ENTRIES:
        raise ConfigError(f"{file}: more than {MOST_ENTRIES} entries")
    return entries


def load_entries() -> list[str]:
    file = paths.vocabulary_file()
    return entries_in(read_text(file), file)


def load_vocabulary() -> Vocabulary:
    """As the file is now. Each dictation calls this, so an unchanged file is not indexed again."""
    file = paths.vocabulary_file()
    return _indexed(read_text(file), file)


@functools.lru_cache(maxsize=1)
def _indexed(text: str, file: Path) -> Vocabulary:
    return Vocabulary(entries_in(text, file))
