"""What the text so far asks of the next word."""

import re

from granited_plugins.language.phrases import JAPANESE
from granited_plugins.language.rules import language, listed

OPENERS = "([{¿¡«“„「『（"
_AROUND_A_SENTENCE = OPENERS + ")]}»”」』）\"'*_ \t\u00a0\u202f"
_INITIALS = re.compile(r"(\w\.)+|\d+\.|.*\.\.\.")
_ONLY_A_BULLET = re.compile(r"(^|\n)\s*([-*•>#]+|\d+[.)])?\s*$")
_OPENING_QUOTE = re.compile(r"""(^|[\s(\[])["']$""")
_JAPANESE = re.compile(f"[{JAPANESE}]")


def starts_sentence(before: str, languages: tuple[str, ...]) -> bool | None:
    """None where the text leaves it open, as after an abbreviation."""
    text = before.rstrip(_AROUND_A_SENTENCE)
    if not text or _ONLY_A_BULLET.search(text):
        return True
    if text[-1] in "?!":
        return None if before.rstrip()[-1] in '"”»)' else True
    if text[-1] != ".":
        return None if text[-1] in "…。？！" or before[-1] in '"“„«' else False
    word = text.split()[-1].lstrip(_AROUND_A_SENTENCE).lower()
    known = any(word[:-1] in listed(language(code).abbreviations) for code in languages)
    return None if known or _INITIALS.fullmatch(word) else True


def needs_space(before: str, text: str) -> bool:
    """Between earlier text and the first word of a dictation."""
    if not before or before[-1].isspace() or before[-1] in OPENERS + "/@":
        return False
    return not (_OPENING_QUOTE.search(before) or is_japanese(before[-1]) or is_japanese(text[0]))


def is_japanese(character: str) -> bool:
    return bool(_JAPANESE.match(character))
