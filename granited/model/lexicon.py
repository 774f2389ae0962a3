"""Words to listen for, indexed by their letters."""

import re
import unicodedata
from collections.abc import Iterable

# The signs of "C++" and "C#" stay, or they would match any "c". So do Japanese voicing marks.
_UNSPOKEN = re.compile(r"[^\w'+#\u3099\u309a]|_")
_BREAK = re.compile(r"[\s._/-]|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])")


def sound_of(text: str) -> str:
    """What an entry and the model's own spelling of it share: no capitals, accents or spaces."""
    return _UNSPOKEN.sub("", unicodedata.normalize("NFD", text.lower().replace("’", "'")))


class Lexicon:
    def __init__(self, entries: Iterable[str] = ()) -> None:
        entries = list(entries)
        self.spellings = {sound: entry for entry in entries if (sound := sound_of(entry))}
        self.prefixes = {key[:end] for key in self.spellings for end in range(1, len(key) + 1)}
        self.breaks = {
            sound_of(entry[: gap.start()]) for entry in entries for gap in _BREAK.finditer(entry)
        }
        """Prefixes that a space may follow: the "ada" of "Ada King", the "git" of "GitHub"."""

    def __bool__(self) -> bool:
        return bool(self.spellings)
