"""Speech into a virtual microphone ends up in a real text field."""

import itertools
import json

import pytest

from granited.errors import RefusedError
from tests.e2e.workplace import LONG, SHORT
from tests.support.session import GRANITED, wait_for
from tests.support.speech import words

pytestmark = pytest.mark.usefixtures("field")


def expect_typed(place, said):
    done = place.daemon.wait_event("done")
    assert words(done["text"]) == words(said)
    place.field.expect(done["text"])
    return done


def test_a_held_hotkey_types_while_it_is_down(place):
    wait_for(lambda: not place.daemon.request("status")["hotkey_remedy"])
    place.x11.xdotool("keydown", "F9")
    place.daemon.wait_state("listening")
    place.say(LONG)
    wait_for(lambda: "garden" in place.field.text, what="text during the hold")
    assert place.daemon.state == "listening"
    place.x11.xdotool("keyup", "F9")

    done = expect_typed(place, LONG)
    assert done["text"][0] + done["text"][-1] == "T."
    assert "".join(event["text"] for event in place.daemon.seen("commit")) == done["text"]
    place.daemon.wait_event("state", state="idle")
    states = [event["state"] for event in place.daemon.seen("state")]
    assert states == ["listening", "finishing", "idle"]
    assert place.daemon.seen("partial", id=done["id"])
    levels = [event["db"] for event in place.daemon.seen("level", id=done["id"])]
    assert -30 < max(levels) < 0


def test_a_tapped_hotkey_toggles(place):
    place.x11.press("F9")
    place.daemon.wait_state("listening")
    place.say(SHORT)
    assert place.daemon.state == "listening"
    place.x11.press("F9")
    expect_typed(place, SHORT)


def test_escape_takes_the_dictation_back(place):
    place.begin_long_dictation()
    wait_for(lambda: place.field.text)
    place.x11.press("Escape")
    done = place.daemon.wait_event("done")
    assert (done["text"], done["reason"]) == ("", "cancel")
    place.field.expect("")


def test_busctl_starts_and_stops(place):
    place.call("Start")
    assert json.loads(place.busctl("get-property", "State").stdout)["data"] == "listening"
    place.say(SHORT)
    assert place.call("Stop") == expect_typed(place, SHORT)["text"] == place.call("Last")


def test_the_commands_print_the_text_and_type_it_again(place):
    assert place.granited("start").stdout == ""
    place.say(SHORT)
    printed = place.granited("stop").stdout
    text = expect_typed(place, SHORT)["text"]
    assert printed == place.granited("last").stdout == text + "\n"
    place.reset().open_field()
    assert place.granited("last", "--type").returncode == 0
    place.field.expect(text)


def test_a_start_during_the_finish_loses_and_repeats_nothing(place):
    place.daemon.request("start")
    place.say(SHORT)
    assert place.daemon.request("toggle")["state"] == "finishing"
    place.dictate("Thank you very much.")
    first, second = wait_for(lambda: place.daemon.seen("done")[1:] and place.daemon.seen("done"))
    assert words(first["text"]) == words(SHORT)
    assert second["text"].startswith(" Thank you very much")
    place.field.expect(first["text"] + second["text"])
    ids = [event["id"] for event in place.daemon.events if "id" in event]
    assert [id for id, _ in itertools.groupby(ids)] == [first["id"], second["id"]]


def test_listen_prints_one_utterance_and_types_nothing(place):
    listening = place.spawn(GRANITED, "listen")
    place.daemon.wait_state("listening")
    with pytest.raises(RefusedError, match="already running"):
        place.daemon.client.listen()
    place.say(SHORT)
    assert listening.wait(60) == 0
    assert words(listening.log.read_text()) == words(SHORT)
    assert place.daemon.wait_event("done")["reason"] == "silence"
    assert place.field.text == ""


def test_a_listen_that_is_interrupted_switches_the_microphone_off(place):
    listening = place.spawn(GRANITED, "listen")
    place.daemon.wait_event("level")
    listening.terminate()
    assert place.daemon.wait_event("done")["reason"] == "cancel"
