"""English habits that the model has from old books: "mister Smith", "to morrow"."""

from dataclasses import replace

from granited import Mark, Word
from granited_plugins.language.rewriter import Ahead, Rewrite, Rewriter, word_of
from granited_plugins.language.rules import is_common, is_determiner, matches

_TITLES = {"mister": "Mr.", "mr": "Mr.", "missus": "Mrs.", "mrs": "Mrs.", "doctor": "Dr."}
_DAYS = ("day", "night", "morrow")
_LEADS_TO = "from day night morning dawn dusk noon turn* switch* chang* set"


class EnglishSpelling(Rewriter):
    order = 80

    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        word = word_of(first)
        if word in _TITLES and not first.exact and self._before_name(ahead):
            return 1, [replace(first, text=_TITLES[word])]
        if word in _DAYS and word_of(self.behind.last) == "to" and self._is_one_word(ahead):
            shouts = (
                isinstance(last := self.behind.last, Word) and last.exact and last.text.isupper()
            )
            return 1, [Word(word.upper() if shouts else word, spaced=False)]
        return None

    def _before_name(self, ahead: Ahead) -> bool:
        previous = word_of(self.behind.last)
        if is_determiner(previous, "en") or previous in ("his", "her"):
            return False
        name = ahead[1]
        return (
            isinstance(name, Word) and name.text[0].isupper() and not is_common(name.text, ("en",))
        )

    def _is_one_word(self, ahead: Ahead) -> bool:
        """Not in "day to day", "from dusk to night" or "go to night school"."""
        if ahead.word(0) == "morrow":
            return True
        earlier = [word.lower() for word in self.behind.clause()[1:4]]
        following = ahead.word(1)
        goes_on = following in ("one", "two", "three") or not is_common(following or "a", ("en",))
        return not goes_on and not any(matches(word, _LEADS_TO) for word in earlier)
