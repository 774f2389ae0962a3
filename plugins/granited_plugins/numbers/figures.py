"""Numbers. The model writes most as figures already, and small or round ones read well as words."""

import functools
import re

from text_to_num import alpha2digit

from granited import Mark, Piece, Word
from granited_plugins.language.guess import Guess
from granited_plugins.language.phrases import Phrases
from granited_plugins.language.rewriter import Ahead, Rewrite, Rewriter, word_of
from granited_plugins.language.rules import Numbers, is_common, is_determiner, language, listed

_LONGEST = 24
_NUMBER = re.compile(r"\d+([.,]\d+)*")
_TIME = re.compile(r"(1[0-2]|[1-9])(?:[ .:]([0-5]\d))?")
_YEAR = re.compile(r"(1[5-9]|20) \d\d")
_DAY = re.compile(r"([12]?\d|3[01])(st|nd|rd|th)( (19|20) \d\d)?")
_SPELT_DIGITS = re.compile(r"0*\d( 0*\d)*")
_FEWEST_SPELT_DIGITS = 5
"""Fewer are as likely to be counting aloud."""


class Figures(Rewriter):
    order = 30

    def __init__(self, languages: tuple[str, ...]) -> None:
        super().__init__()
        self._languages = languages
        self._guess = Guess()

    def notice(self, piece: Piece) -> None:
        super().notice(piece)
        self._guess = self._guess.after(piece)

    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        if not isinstance(first, Word):
            return None
        best = self._guess.best(self._languages)
        for code in (best, *(c for c in self._languages if c != best)):
            rules = language(code).numbers
            plausible = self._guess.lead(code, self._languages) == 0
            if rules and plausible and (end := _number_end(ahead, code, rules)):
                if found := self._written(ahead, end, code, rules):
                    return found[0], [Word(found[1], first.spaced)]
                return end, ahead.pieces[:end]
        return None

    def _written(self, ahead: Ahead, end: int, code: str, rules: Numbers) -> tuple[int, str] | None:
        previous = self.behind.last
        before = [word.lower() for word in self.behind.clause()] if word_of(previous) else []
        if ahead.word(0) in listed(rules.scales) or _began_earlier(before, code, rules):
            return None
        figures = _figures(ahead, 0, end, code)
        if unit := _units(code).find(ahead, end):
            return _amount(figures, ahead, *unit, code, rules)
        is_idiom = before[:1] == ["at"] and figures.startswith("1.")  # "at one point two left"
        if is_idiom or any(map(str.isdigit, ahead.word(0))):
            return None
        if day := _DAY.fullmatch(figures):
            if _is_month(previous, rules) or (
                ahead.word(end) == "of" and _is_month(ahead[end + 1], rules)
            ):
                year = f", {day[3].replace(' ', '')}" if day[3] else ""
                return end, day[1] + day[2] + year
            return None
        digits = figures.replace(" ", "")
        if _YEAR.fullmatch(figures) and (figures[:2] in ("19", "20") or int(figures[3:]) > 20):
            return (end, digits) if _fits_a_year(before, ahead.word(end), code, rules) else None
        if " " in figures:
            spelt = _SPELT_DIGITS.fullmatch(figures) and len(digits) >= _FEWEST_SPELT_DIGITS
            return (end, digits) if spelt else None
        if not _NUMBER.fullmatch(figures):
            return None
        reads_well = figures.isdigit() and (
            int(figures) <= 20 or (end == 1 and len(figures.rstrip("0")) == 1)
        )
        return None if reads_well else (end, _grouped(figures, rules))


def _amount(
    figures: str, ahead: Ahead, end: int, pattern: str, code: str, rules: Numbers
) -> tuple[int, str] | None:
    if pattern.endswith(("m.", "m")):
        time = _TIME.fullmatch(figures)
        return (end, pattern.format(":".join(filter(None, time.groups())))) if time else None
    if not _NUMBER.fullmatch(figures):
        return None
    figures = _grouped(figures, rules)
    point = "." if rules.thousands == "," else ","
    if "%" not in pattern and point not in figures:
        start = end + (ahead.word(end) in listed(rules.joiners))
        last = _number_end(ahead, code, rules, start)
        if re.fullmatch(r"\d\d?", cents := _figures(ahead, start, last, code)):
            if ahead.word(last) in listed(rules.cents):
                return last + 1, pattern.format(f"{figures}{point}{cents:0>2}")
            # "Two euros fifty" may or may not be one price.
            if start == end and not is_determiner(ahead.word(end), code):
                return None
    return end, pattern.format(figures)


def _number_end(ahead: Ahead, code: str, rules: Numbers, start: int = 0) -> int:
    """Where the run of number words at `start` ends."""
    end = start
    while end < start + _LONGEST:
        joined = int(end > start and ahead.word(end) in listed(rules.joiners))
        if joined and ahead.word(end) == "and" and ahead.word(end - 1) not in listed(rules.scales):
            break
        joined += joined and ahead.word(end + 1) == "oh"
        piece = ahead[end + joined]
        if not isinstance(piece, Word) or piece.exact or not _is_number(word_of(piece), code):
            break
        end += 1 + joined
    return end


def _figures(ahead: Ahead, start: int, end: int, code: str) -> str:
    words = ("zero" if word == "oh" else word for word in map(word_of, ahead.pieces[start:end]))
    return str(alpha2digit(" ".join(words), code, 0))


def _is_number(word: str, code: str) -> bool:
    rules = language(code).numbers
    if rules is None or word in listed(rules.never):
        return False
    return bool(_NUMBER.fullmatch(word)) or alpha2digit(word, code, 0) != word


def _began_earlier(before: list[str], code: str, rules: Numbers) -> bool:
    """Whether words before it, nearest first, belong to it: "two million six", "five to ten"."""
    last, earlier = [*before, "", ""][:2]
    if last in listed(rules.ranges) and earlier.isalpha() and _is_number(earlier, code):
        return True
    words = (last, earlier) if last in listed(rules.joiners) else (last,)
    return any(word in listed(rules.never) and not is_determiner(word, code) for word in words)


def _fits_a_year(before: list[str], following: str, code: str, rules: Numbers) -> bool:
    """Not "at nineteen thirty", nor "in twenty thirty minutes"."""
    if not before:
        return not following
    dated = before[0] in listed(rules.before_years) or listed(rules.months) & set(before[:2])
    plural = following == "days" or (following.endswith("s") and not is_common(following, (code,)))
    return bool(dated) and not plural


def _is_month(piece: Piece | None, rules: Numbers) -> bool:
    return isinstance(piece, Word) and piece.text in rules.months.split()


def _grouped(figures: str, rules: Numbers) -> str:
    if figures.isdigit() and len(figures) > 4:
        return f"{int(figures):,}".replace(",", rules.thousands)
    return figures


@functools.cache
def _units(code: str) -> Phrases[str]:
    rules = language(code).numbers
    return Phrases(rules.units.items() if rules else ())
