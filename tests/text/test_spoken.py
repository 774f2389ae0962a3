"""Commands in synthetic speech, through the real model's live path."""

import pytest

from granited.streaming.replay import replay
from granited.testing import dictate
from tests.support.speech import VOICES, words
from tests.text.scripts import acted, recording
from tests.text.typed import PHRASES, PLUGINS, on_screen


def written(model, said, voice):
    heard = replay(model, recording(said, voice), phrases=PHRASES)
    return on_screen(dictate(*heard, plugins=PLUGINS).events)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Hello Peter comma how are you question mark", "Hello Peter{,} how are you{?}"),
        ("First item | new line | second item", "First item{¶}Second item."),
        ("It is on Monday. | Bring your lunch. | Scratch that.", "It is on Monday.{}"),
    ],
)
def test_spoken_commands_act(model, said, expected):
    text = written(model, said, VOICES[0])
    assert all(acted(expected, text)), text


@pytest.mark.parametrize(
    "said",
    [
        "For a long period of time we sold a new line of products.",
        "He drank a nightcap before bed.",
    ],
)
def test_spoken_prose_stays_prose(model, said):
    assert words(written(model, said, VOICES[1])) == words(said)


@pytest.mark.parametrize(
    ("expected", "text", "verdicts"),
    [
        ("Hi Ann{,} bye{.}", "Hi Anne, bye.", [True, True]),
        ("Hi{,} bye{.}", "Hi, calmer, bye", [False, False]),
        ("Hi{¶}Bye", "Hi new line bye", [False]),
        ("Hi.{}", "Hi. Bye. Scratch it.", [False]),
        ("Go {NOW}", "Go now", [False]),
    ],
)
def test_the_scoring_counts_a_miss_as_a_miss(expected, text, verdicts):
    assert acted(expected, text) == verdicts
