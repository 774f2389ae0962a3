"""Telling "it is over period" from "a long period of time"."""

from granited import Mark, Word
from granited_plugins.language.rewriter import (
    SENTENCE_ENDS,
    STOPS,
    Ahead,
    Behind,
    is_rest_of_word,
    is_stop,
    word_of,
)
from granited_plugins.language.rules import (
    Command,
    is_common,
    is_determiner,
    language,
    listed,
    matches,
)


def follows_determiner(code: str, behind: Behind, ahead: Ahead) -> bool:
    """The "A" of "plan A period" is none, but that of "Building A New Line" is."""
    words = behind.clause()
    if len(words) > 1 and words[0] == "A" and not is_name(ahead[0]):
        return False
    return bool(words) and is_determiner(words[0], code)


def follows_prose(command: Command, code: str, behind: Behind, ahead: Ahead) -> bool:
    """Whether the words before make the phrase a part of their sentence."""
    # After a pause only a determiner counts, so that a pause is the sure way to give a command.
    words = behind.clause()
    if not words or follows_determiner(code, behind, ahead):
        return bool(words)
    if not isinstance(behind.last, Word):
        return False
    if word_of(behind.last) in listed(command.not_after):
        return True
    return _cuts_clause_short(command, code, behind) or (
        _in_noun_phrase(words, code) and matches(words[0], command.modifiers)
    )


def lacks_its_word(command: Command, behind: Behind, ahead: Ahead, end: int) -> bool:
    """ "Cap" and "no space" act on the next word. After a pause, they may wait through another."""
    if command.write:
        return False
    if isinstance(following := ahead[end], Word):
        return is_rest_of_word(following)
    nothing_follows = following is None or following.text in SENTENCE_ENDS
    return command.do == "capital" or (nothing_follows and isinstance(behind.last, Word | Mark))


def precedes_prose(command: Command, code: str, ahead: Ahead, end: int) -> bool:
    """Whether the word after the phrase, which ends at `end`, shows it to be prose."""
    if not (command.not_before or command.ends_sentence):
        return False
    if command.do == "upper" and is_stop(ahead[end]):
        # The "so" of "it was all caps, so I ignored it" opens a clause.
        word = ahead.word(ahead.after_stops(end))
        return word in listed(language(code).links) or is_determiner(word, code)
    if not isinstance(following := ahead[end], Word):
        return False
    if is_rest_of_word(following) or matches(following.text, command.not_before):
        return True
    opens_sentence = following.text[0].isupper() or is_common(following.text, (code,))
    return command.ends_sentence and not opens_sentence


def may_be_misheard(command: Command, behind: Behind, ahead: Ahead, end: int) -> bool:
    """Real words are given up amid running words, but seldom beside a pause or a mark."""
    start, last = ahead.after_stops(), behind.last
    if command.only_before and not matches(ahead.word(end), command.only_before):
        return False
    if command.write in SENTENCE_ENDS and ahead[ahead.after_stops(end)] is None:
        return True  # By itself, "Exclamation." is no sentence.
    breaks_after_a_mark = "\n" in command.write and isinstance(last, Mark) and last.text in STOPS
    if not (isinstance(last, Word) or breaks_after_a_mark):
        return False
    # The model may have taken the hint itself: "my glasses? Question. Mark".
    if any(stop.text in SENTENCE_ENDS - {command.write} for stop in ahead.pieces[:start]):
        return False
    return command.write in SENTENCE_ENDS or isinstance(ahead[ahead.after_stops(end)], Word)


def is_name(piece: Word | Mark | None) -> bool:
    return isinstance(piece, Word) and piece.text[0].isupper() and piece.text[1:2].islower()


def _cuts_clause_short(command: Command, code: str, behind: Behind) -> bool:
    """As in "use comma" and "during the exam period". Between spoken marks, anything may stand."""
    if not command.write or command.attach == "right":
        return False
    if behind.spoken_marks():
        return False
    words = [word.lower() for word in behind.clause()]
    if command.ends_sentence and len(words) > 1 and is_determiner(words[1], code):
        words = words[2:]
    return listed(language(code).unfinished).issuperset(words)


def _in_noun_phrase(words: list[str], code: str) -> bool:
    for word in words[1:4]:
        is_owner = word.endswith("'s") and not is_common(word, (code,))
        if is_owner or is_determiner(word, code) or word.lower() in listed(language(code).pointers):
            return True
        if word.lower() in listed(language(code).links):
            break
    return False
