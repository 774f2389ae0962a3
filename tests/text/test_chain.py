import pytest

from granited import Commit, Erase, Mark, Partial, Target, Word
from granited.testing import PAUSE, Heard, dictate
from granited.text.split import split
from tests.text.typed import PLUGINS


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        (" Node.js, C++ and .NET.", ["Node.js", ",", "C++", "and", ".NET", "."]),
        (" $3,000.50 at 10:30...", ["$3,000.50", "at", "10:30", "..."]),
        (' ¿Qué? "It\'s well-known"', ["¿", "Qué", "?", '"', "It's", "well-known", '"']),
        ("これはPCです。", ["こ", "れ", "は", "PC", "で", "す", "。"]),
        (" https://example.com/a?b=1.", ["https://example.com/a?b=1", "."]),
    ],
)
def test_text_is_cut_into_words_and_marks_and_nothing_is_lost(text, pieces):
    assert [piece.text for piece in split(text)] == pieces
    assert "".join(map(str, split(text))) == text


def test_the_users_spellings_stay_whole_and_are_marked():
    assert list(split(" Yahoo! gopher go.", ["Yahoo!", "go"])) == [
        Word("Yahoo!", exact=True),
        Word("gopher"),
        Word("go", exact=True),
        Mark("."),
    ]


def test_without_processors_only_the_first_space_is_dropped():
    result = dictate(Heard("", " ask"), Heard(" ask", " not"), " not", PAUSE, ". then", plugins=[])
    assert result.text == "ask not. then"
    assert result.events[:3] == [Partial("ask", id=1), Commit("ask", id=1), Partial(" not", id=1)]


def test_a_partial_shows_held_words_and_leaves_the_processors_alone():
    said = [Heard(" Done new", " line"), Heard("", " ideas"), Heard(" ideas")]
    assert dictate(*said, plugins=PLUGINS).events[:-1] == [
        Commit("Done", id=1),
        Partial("\n", id=1),
        Partial(" new ideas", id=1),
        Commit(" new ideas", id=1),
    ]


def test_a_partial_that_came_to_nothing_is_cleared():
    assert dictate(Heard("", " hey"), plugins=PLUGINS).events[-2] == Partial("", id=1)


def test_a_tentative_undo_erases_nothing():
    result = dictate("Hello", PAUSE, Heard("", ". Scratch that"), ". Scratch the", plugins=PLUGINS)
    assert result.text == "Hello. Scratch the"


def test_cancel_takes_back_this_dictation_alone():
    result = dictate("Hi there", plugins=PLUGINS, target=Target(text_before="A."), reason="cancel")
    assert result.events[:-1] == [Commit(" Hi there", id=1), Erase(9, id=1)]


def test_cancel_does_not_reach_past_what_was_sent():
    said = ["Hello", PAUSE, ". Send", PAUSE, ". Bye"]
    result = dictate(*said, plugins=PLUGINS, config="plugins.commands.send = true", reason="cancel")
    assert result.events[-2] == Erase(3, id=1)
    assert result.text == "Hello."
