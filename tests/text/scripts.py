"""Speaking a script in a synthetic voice, and telling whether its commands acted.

In what is said, `|` is a pause of one second. In what should be written, `¶` is a line break, `⏎`
the Enter key, and braces hold the result of each command.
"""

import difflib
import re

import numpy as np

from tests.support.speech import spoken

_TOKEN = re.compile(r"[\w']+|\.\.\.|¶+|\S")


def _part(text, voice):
    """Given only a word or two, Piper babbles: "Send." can last for over two seconds."""
    return spoken(text, voice, "And then we heard" if len(text.split()) <= 2 else "")


def recording(said, voice):
    second = np.zeros(16000, np.float32)
    parts = [part for text in said.split(" | ") for part in (second, _part(text, voice))]
    return np.concatenate([*parts[1:], second[:4000]])


def acted(expected, written):
    """For each command, whether its result is in its place with no stray word beside it."""
    wanted, commands = [], []
    for index, part in enumerate(re.split("[{}]", expected)):
        tokens = _TOKEN.findall(part)
        if index % 2:
            commands.append((len(wanted), tokens))
        wanted += tokens
    got = _TOKEN.findall(written.replace("\n", "¶"))
    lowered = [[token.lower() for token in tokens] for tokens in (wanted, got)]
    place, strays = {}, set()
    for kind, start, end, got_start, got_end in difflib.SequenceMatcher(
        None, *lowered, autojunk=False
    ).get_opcodes():
        if kind == "equal":
            place |= dict(zip(range(start, end), got[got_start:got_end], strict=True))
        elif _letters(got[got_start:got_end]) > _letters(wanted[start:end]) + 2:
            strays |= set(range(start, end + 1))
    return [
        [place.get(start + offset) for offset in range(len(tokens))] == tokens
        and strays.isdisjoint(range(start - (not tokens), start + len(tokens) + 1))
        for start, tokens in commands
    ]


def _letters(tokens):
    return sum(map(str.isalnum, "".join(tokens)))
