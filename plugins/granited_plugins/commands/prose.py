"""Telling "it is over period" from "a long period of time"."""

from fnmatch import fnmatchcase

from granited import Word
from granited_plugins.language.rewriter import Ahead, Behind
from granited_plugins.language.rules import Command, is_common, language, listed


def is_determiner(word: str, code: str) -> bool:
    return word.lower() in listed(language(code).determiners)


def follows_prose(command: Command, code: str, behind: Behind) -> bool:
    """Whether the words before make the phrase a part of their sentence."""
    # After a pause only a determiner counts, so that a pause is the sure way to give a command.
    words = behind.clause()
    if not words or is_determiner(words[0], code):
        return bool(words)
    if not isinstance(behind.last, Word):
        return False
    if words[0].lower() in listed(command.not_after):
        return True
    return _in_noun_phrase(words, code) and any(
        fnmatchcase(words[0], pattern) for pattern in command.modifiers.split()
    )


def precedes_prose(command: Command, code: str, ahead: Ahead, end: int) -> bool:
    """Whether the word after the phrase, which ends at `end`, carries its sentence on."""
    changes_next_word = command.do in ("capital", "upper")
    if not (command.not_before or command.ends_sentence or changes_next_word):
        return False
    following = ahead[end]
    if not isinstance(following, Word):
        return command.do == "capital"
    if following.text in listed(command.not_before):
        return True
    opens_sentence = following.text[0].isupper() or is_common(following.text, (code,))
    return command.ends_sentence and not opens_sentence


def _in_noun_phrase(words: list[str], code: str) -> bool:
    for word in words[1:4]:
        if is_determiner(word, code) or word.lower() in listed(language(code).pointers):
            return True
        if word.lower() in listed(language(code).links):
            break
    return False
