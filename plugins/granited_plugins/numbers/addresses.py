"""E-mail and web addresses, of which the model joins some parts and spells out others."""

import functools
import re

from granited import Mark, Word
from granited_plugins.language.phrases import Phrases
from granited_plugins.language.rewriter import Ahead, Rewrite, Rewriter, word_of
from granited_plugins.language.rules import is_common, is_determiner, language, listed

_ENDINGS = "com|org|net|edu|gov|io|dev|info|co|uk|de|fr|es|pt|br|jp|eu|ca|au|ch"
_DOMAIN = re.compile(rf"([\w-]+\.)+({_ENDINGS}|it|ai|app|me|us)")
_WEB_ADDRESS = re.compile(rf"(\S*\.({_ENDINGS})|/[\w.-]+)(/\S*)?")
_MAILBOXES = re.compile(r"(gmail|outlook|hotmail|yahoo|icloud|proton(mail)?|fastmail|gmx)\.")
_FULL_NAME = re.compile(r"[a-z]+[._](?!(py|js|ts|md|txt|html|json|yaml|toml|pdf)$)[a-z]+\d*")
_MOST_PARTS = 6


class Addresses(Rewriter):
    order = 20

    def __init__(self, languages: tuple[str, ...]) -> None:
        super().__init__()
        self._languages = languages
        self._signs = _signs(languages)
        rules = [language(code).addresses for code in languages]
        self._cues = " ".join(rule.cues for rule in rules)
        self._leads = " ".join(rule.leads for rule in rules)
        self._never = " ".join(rule.never for rule in rules)

    def rewrite(self, first: Word | Mark, ahead: Ahead) -> Rewrite | None:
        if not isinstance(first, Word):
            return None
        if self._is_announced() and self._could_be_name(word_of(first)):
            end, name = self._dotted(ahead, 0, stops_are_dots=True)
            # The model's full stop may well be one: "Write to John. Look at example.com".
            last_is_name = self._could_be_name(ahead.word(end - 1))
            if last_is_name and (host := self._host(ahead, end)):
                return host[0], [Word(f"{name}@{host[1]}", first.spaced, exact=True)]
        if word_of(first) in ("http", "https"):
            return self._with_scheme(first, ahead)
        if found := self._continuation(ahead):
            return found[0], [Word(found[1], spaced=False, exact=True)]
        return None

    def _is_announced(self) -> bool:
        """Any word might begin an address. Holding each one back would slow all dictation."""
        words = [word.lower() for word in self.behind.clause()]
        cued = not listed(self._cues).isdisjoint(words)
        return cued and words[0] in listed(self._leads)

    def _continuation(self, ahead: Ahead) -> tuple[int, str] | None:
        """More of an address whose beginning is already written."""
        previous = word_of(self.behind.last)
        if not self._could_be_name(previous):
            return None
        if host := self._host(ahead, 0):
            is_mailbox = _MAILBOXES.match(host[1]) and not self._follows_noun()
            is_mail = is_mailbox or _FULL_NAME.fullmatch(previous)
            return (host[0], f"@{host[1]}") if is_mail and not _DOMAIN.match(previous) else None
        match self._signs.find(ahead):
            case end, ".com":
                return end, ".com"
            case end, "." if previous == "www" or re.fullmatch(_ENDINGS, ahead.word(end)):
                last, rest = self._dotted(ahead, end)
                # "de" and "es" are words too, so they need more to go by.
                sure = _DOMAIN.fullmatch(f"{previous}.{rest}") and not is_common(
                    rest, self._languages
                )
                return (last, f".{rest}") if sure else None
            case end, "/" if _WEB_ADDRESS.fullmatch(previous) and ahead.word(end):
                return end + 1, f"/{ahead.word(end)}"
        return None

    def _follows_noun(self) -> bool:
        """As in "an account at gmail.com"."""
        before = self.behind.clause()[1:2]
        return any(is_determiner(word, code) for word in before for code in self._languages)

    def _with_scheme(self, scheme: Word, ahead: Ahead) -> Rewrite | None:
        start = 1
        while (sign := self._signs.find(ahead, start)) and sign[1] in ":/":
            start = sign[0]
        # The model may run the spoken signs into the host: "colon/example.com".
        end, address = self._dotted(ahead, start)
        address = re.sub(r"^(colon|slash|[:/])+", "", address)
        spelt = start > 1 or address != ahead.word(1)
        if spelt and _DOMAIN.match(address):
            return end, [Word(f"{word_of(scheme)}://{address}", scheme.spaced, exact=True)]
        return None

    def _host(self, ahead: Ahead, start: int) -> tuple[int, str] | None:
        sign = self._signs.find(ahead, start)
        if sign and sign[1] == "@" and self._could_be_name(ahead.word(sign[0])):
            end, host = self._dotted(ahead, sign[0])
            return (end, host) if _DOMAIN.fullmatch(host) else None
        return None

    def _dotted(self, ahead: Ahead, start: int, stops_are_dots: bool = False) -> tuple[int, str]:
        """Words with spoken signs between them, joined."""
        end, text = start + 1, ahead.word(start)
        for _ in range(_MOST_PARTS):
            found = self._signs.find(ahead, end) if text else None
            if stops_are_dots and ahead[end] == Mark("."):
                found = end + 1, "."
            if found and found[1] == ".com":
                end, text = found[0], text + ".com"
            elif found and found[1] in "._-" and (word := ahead.word(found[0])):
                end, text = found[0] + 1, text + found[1] + word
            else:
                break
        return end, text

    def _could_be_name(self, word: str) -> bool:
        ordinary = is_common(word, self._languages) or word in listed(self._never)
        return bool(word) and word.isascii() and not ordinary


@functools.cache
def _signs(languages: tuple[str, ...]) -> Phrases[str]:
    return Phrases(sign for code in languages for sign in language(code).addresses.signs.items())
