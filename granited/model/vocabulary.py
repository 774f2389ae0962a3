"""The user's own words: a text file with a name or term on each line."""

import functools
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Indel

from granited import paths
from granited.config import read_text
from granited.errors import ConfigError
from granited.model.allowance import UNSURE, outline
from granited.model.lexicon import Lexicon, sound_of
from granited.model.words import Word, join

MOST_ENTRIES = 50_000
LONGEST_ENTRY = 100
LONGEST_NAME = 3
"""In words, as the model writes them."""
_LEAST_LIKENESS = 0.75
_SHORTEST_BEGINNING = 2


def is_verbatim(entry: str) -> bool:
    """One in plain lower case is not: it still gets a capital to start a sentence."""
    return not (entry.isalpha() and entry.islower())


class Vocabulary(Lexicon):
    def __init__(self, entries: Iterable[str] = ()) -> None:
        super().__init__(entries)
        self._sounds = list(self.spellings)
        self._outlines = [outline(sound) for sound in self._sounds]
        self._beginnings = {
            whole[:end]
            for whole, entry in zip(self._outlines, self.spellings.values(), strict=True)
            if is_verbatim(entry)
            for end in range(_SHORTEST_BEGINNING, len(whole))
        }
        self.nearest = functools.lru_cache(maxsize=256)(self._nearest)

    def count_unfinished(self, words: list[Word]) -> int:
        """How many of the last words may be the start of an entry with a spelling of its own."""
        # An unsure last word may be the rest of the entry, however it is spelt.
        ends = (None, -1) if words and words[-1].confidence < UNSURE else (None,)
        for count in range(min(len(words), LONGEST_NAME), 0, -1):
            if any(outline(sound_of(join(words[-count:end]))) in self._beginnings for end in ends):
                return count
        return 0

    def _nearest(self, sound: str) -> str | None:
        """The entry that sounds most like this, unless only an ending sets them apart."""
        near = process.extract(
            outline(sound),
            self._outlines,
            scorer=Indel.normalized_similarity,
            score_cutoff=_LEAST_LIKENESS,
        )
        if not near:
            return None
        best = (self._sounds[index] for _, score, index in near if score == near[0][1])
        found = min(best, key=lambda entry: Indel.distance(entry, sound))
        return None if found.rstrip("'s") == sound.rstrip("'s") else found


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
