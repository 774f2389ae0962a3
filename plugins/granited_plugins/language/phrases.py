"""Finding the longest of many phrases, at a cost that does not depend on how many there are."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from granited import Shared
from granited_plugins.language.rewriter import Ahead

JAPANESE = "\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f"
_TOKEN = re.compile(f"(?:[^\\W{JAPANESE}]|')+|[^\\s-]")


def tokens(text: str) -> tuple[str, ...]:
    """Capitals, hyphens and the shape of an apostrophe make no difference."""
    return tuple(_TOKEN.findall(unicodedata.normalize("NFC", text).lower().replace("’", "'")))


class Phrases[T](Shared):
    def __init__(self, entries: Iterable[tuple[str, T]], mend: Callable[[str], str] = str) -> None:
        """`mend` gives the word that a token of the text should be taken for."""
        self._mend = mend
        self._meanings = {tokens(phrase): meaning for phrase, meaning in entries}
        self._beginnings = {key[:end] for key in self._meanings for end in range(1, len(key))}

    def find(self, ahead: Ahead, start: int = 0) -> tuple[int, T] | None:
        """Where the longest phrase at `start` ends, and what it means."""
        found = None
        key: tuple[str, ...] = ()
        end = start
        while (piece := ahead[end]) and (more := tokens(piece.text)):
            key, end = (*key, *map(self._mend, more)), end + 1
            if key in self._meanings:
                found = end, self._meanings[key]
            if key not in self._beginnings:
                break
        return found
