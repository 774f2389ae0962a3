import copy
import itertools

import pytest
from granited_plugins import commands, numbers, punctuator, replacements
from hypothesis import given, settings
from hypothesis import strategies as st

from granited import Dictation, Pause, Settings
from granited.testing import PAUSE, Desk, Heard
from granited.text.split import split
from tests.text.typed import PLUGINS, on_screen

CONFIG = """
plugins.commands.send = true
plugins.replacements.words = { "my address" = "1 Main St\\nTown", "my" = "mine", "住所" = "港区" }
"""
PHRASES = (
    "new line", "new", "comma", "period", "of", "the long", "Scratch that", "open quote", "cap",
    "their", "periods", "see", "all caps", "exclamation",
    "close quote", "no space", "literal", "Send", "um", "twenty five", "and", "dollars", "six p m",
    "mister", "Smith", "to day", "my address", "write to anna", "at gmail", "dot com", "virgule",
    "à la ligne", "hello", "I", "calmer", "come or", "coal in", "dash", "question mark",
)  # fmt: skip
UNITS = [[f" {word}" for word in phrase.split()] for phrase in PHRASES]
UNITS += [list(text) for text in ("改行", "住所", "を", "。", ".", ",", "?", "|", "|", "|")]


@pytest.fixture(scope="module")
def desk():
    with Desk(PLUGINS, CONFIG, ("en", "fr", "ja")) as desk:
        yield desk


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(UNITS), max_size=12), st.randoms())
def test_however_the_text_is_split_into_commits_the_result_is_the_same(desk, units, random):
    whole, cut = [], []
    for paused, run in itertools.groupby(itertools.chain(*units), "|".__eq__):
        words = list(run)
        whole.append(PAUSE if paused else Heard("".join(words)))
        cut += [PAUSE] if paused else []
        while words and not paused:
            count = random.randint(1, 3)
            cut.append(Heard("".join(words[:count]), "".join(random.choice(UNITS)).strip("|")))
            del words[:count]
    at_once, in_parts = desk.dictate(*whole), desk.dictate(*cut)
    assert on_screen(in_parts.events) == on_screen(at_once.events)
    assert in_parts.text == at_once.text


def test_what_a_partial_copies_does_not_grow_with_the_dictation(desk):
    def copied_objects(processor):
        copy.deepcopy(processor, memo := {})
        return len(memo)

    for plugin in (commands, numbers, punctuator, replacements):
        for processor in plugin.make_processors(Dictation(1), Settings()):
            sizes = []
            for _ in range(500):
                for piece in (*split(". Um, twenty five new ideas comma mister Smith"), Pause()):
                    list(processor.feed(piece))
                sizes.append(copied_objects(processor))
            assert sizes[-1] == sizes[30] < 20
