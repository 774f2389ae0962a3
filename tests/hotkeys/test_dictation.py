"""Each kind of X11 hotkey, from speech to a field that uses IBus, with the real daemon.

A grab takes the focus for an instant, and an input method must not mistake that for a move.
"""

import pytest

from tests.e2e.workplace import SHORT, Workplace
from tests.support.session import wait_for
from tests.support.speech import words

CONTROL_R = "105"  # Given the name, xdotool would press the left one too.


@pytest.fixture(scope="module")
def place():
    with Workplace() as place:
        place.x11.start_ibus()
        place.start_daemon()
        yield place


def use(place, key):
    place.reset().reconfigure(f'[hotkey]\nkey = "{key}"')
    wait_for(lambda: place.daemon.request("status")["hotkey"].startswith(f"{key} ("))
    place.open_field()


def shows_the_sentence(field):
    return words(field.text + field.state["preedit"]) == words(SHORT)


@pytest.mark.parametrize(
    "key, keys", [("F9", ["F9"]), ("ctrl+space", ["ctrl", "space"]), ("Control_R", [CONTROL_R])]
)
def test_words_appear_while_the_key_is_held(place, key, keys):
    use(place, key)
    place.x11.xdotool("keydown", "--delay", "100", *keys)
    place.daemon.wait_state("listening")
    place.say(SHORT)
    wait_for(lambda: shows_the_sentence(place.field))
    place.x11.xdotool("keyup", *keys)
    text = place.daemon.wait_event("done")["text"]
    assert words(text) == words(SHORT)
    place.field.expect(text, preedit="")
    assert place.daemon.seen("error") == []


def test_the_tap_that_stops_loses_and_doubles_nothing(place):
    use(place, "F9")
    place.x11.press("F9")
    place.daemon.wait_state("listening")
    place.say(SHORT)
    wait_for(lambda: shows_the_sentence(place.field))
    place.x11.press("F9")
    text = place.daemon.wait_event("done")["text"]
    assert words(text) == words(SHORT)
    place.field.expect(text, preedit="")
    assert place.daemon.seen("error") == []
