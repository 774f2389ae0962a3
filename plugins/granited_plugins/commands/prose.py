"""Telling "it is over period" from "a long period of time"."""

from granited import Mark, Word
from granited_plugins.language.rewriter import SENTENCE_ENDS, Ahead, Behind, word_of
from granited_plugins.language.rules import (
    Command,
    is_common,
    is_determiner,
    language,
    listed,
    matches,
)


def follows_determiner(code: str, behind: Behind) -> bool:
    """The "A" of "plan A" is none."""
    words = behind.clause()
    return bool(words) and is_determiner(words[0], code) and (words[0] != "A" or len(words) == 1)


def follows_prose(command: Command, code: str, behind: Behind, ahead: Ahead, end: int) -> bool:
    """Whether the words before make the phrase, which ends at `end`, a part of their sentence."""
    # After a pause only a determiner counts, so that a pause is the sure way to give a command.
    words = behind.clause()
    if not words or follows_determiner(code, behind):
        return bool(words)
    if not isinstance(behind.last, Word):
        return False
    if command.do == "capital" and _is_name(ahead[end]):
        # The model often takes the hint, and writes "to Cap Reading" or "runs cap Android".
        if _is_name(ahead[0]) and word_of(behind.last) in listed(language(code).links):
            return False
        words = words[:2]
    if word_of(behind.last) in listed(command.not_after):
        return True
    return _cuts_clause_short(command, code, behind) or (
        _in_noun_phrase(words, code, command.modifiers) and matches(words[0], command.modifiers)
    )


def precedes_prose(command: Command, code: str, ahead: Ahead, end: int, set_off: bool) -> bool:
    """Whether what follows the phrase, which ends at `end`, shows it to be prose.

    A phrase that is `set_off` by a pause before it may wait through another for its word.
    """
    needs_word = not command.write
    if not (command.not_before or command.ends_sentence or needs_word):
        return False
    following = ahead[end]
    if not isinstance(following, Word):
        nothing_follows = following is None or following.text in SENTENCE_ENDS
        return command.do == "capital" or (needs_word and nothing_follows and not set_off)
    is_rest_of_word = not following.spaced and following.text.islower()
    if is_rest_of_word or matches(following.text, command.not_before):
        return True
    opens_sentence = following.text[0].isupper() or is_common(following.text, (code,))
    return command.ends_sentence and not opens_sentence


def is_aside(command: Command, behind: Behind, ahead: Ahead, start: int, end: int) -> bool:
    """Set off by marks or pauses, and no item in a list such as "older, calmer, wiser"."""
    before = behind.clause()[:1]
    if not before or matches(before[0], command.modifiers):
        return False
    if (not start and isinstance(behind.last, Word)) or isinstance(ahead[end], Word):
        return False
    return not matches(ahead.word(ahead.after_stops(end)), command.not_before)


def _is_name(piece: Word | Mark | None) -> bool:
    return isinstance(piece, Word) and piece.text[0].isupper() and piece.text[1:2].islower()


def _cuts_clause_short(command: Command, code: str, behind: Behind) -> bool:
    """As in "use comma" and "during the exam period". Between spoken marks, anything may stand."""
    if not command.write or command.attach == "right":
        return False
    if any(isinstance(piece, Mark) and piece.exact for piece in behind.pieces):
        return False
    words = [word.lower() for word in behind.clause()]
    if command.ends_sentence and len(words) > 1 and is_determiner(words[1], code):
        words = words[2:]
    return listed(language(code).unfinished).issuperset(words)


def _in_noun_phrase(words: list[str], code: str, modifiers: str) -> bool:
    """As in "a very long period", but not in "the meeting ran long period"."""
    for index, word in enumerate(words[1:4], start=1):
        if is_determiner(word, code) or word.lower() in listed(language(code).pointers):
            between = words[1:index]
            return len(between) < 2 or any(matches(each, modifiers) for each in between)
        if word.lower() in listed(language(code).links):
            break
    return False
