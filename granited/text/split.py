"""The model's text, cut into words and marks."""

import re
from collections.abc import Collection, Iterator

from granited.text.pieces import Mark, Word

# Japanese has no spaces, so a character is the only unit that commits never cut in two.
_JAPANESE = "\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f"
_ALWAYS_MARKS = '"“”„«»()\\[\\]¿¡…、。「」『』（）！？：\n'
# These are part of a word when more of it follows: Node.js, 3,000, 10:30, .NET.
_MARKS_AT_THE_END = ".,;:!?"
_LETTER = f"[^\\s{_JAPANESE}{_ALWAYS_MARKS}{_MARKS_AT_THE_END}]"
_WORD = f"[{_JAPANESE}]|(?:(?<= )\\.)?{_LETTER}+(?:[{_MARKS_AT_THE_END}]{_LETTER}+)*"  # fmt: skip
_PIECE = f"(?P<word>{_WORD})|(?P<mark>\\.\\.\\.|\\S|\n)"


def split(text: str, verbatim: Collection[str] = ()) -> Iterator[Word | Mark]:
    """`verbatim` are the user's own spellings: their words come out whole and `exact`."""
    words = sorted({word for entry in verbatim for word in entry.split()}, key=len, reverse=True)
    own = "|".join(map(_whole, words)) or "(?!)"
    for found in re.finditer(f"( *)(?:(?P<own>{own})|{_PIECE})", text):
        if found["mark"]:
            yield Mark(found["mark"], bool(found[1]))
        else:
            yield Word(found["own"] or found["word"], bool(found[1]), exact=bool(found["own"]))


def _whole(word: str) -> str:
    if re.match(f"[{_JAPANESE}]", word[-1]):
        return re.escape(word)
    return f"{re.escape(word)}(?:['’]s)?(?![{_MARKS_AT_THE_END}]?{_LETTER})"
