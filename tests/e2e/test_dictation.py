"""How a dictation starts and ends."""

import os
import pty
import signal
import time

import pytest

from granited.audio.samples import SAMPLE_RATE
from granited.errors import RefusedError
from tests.e2e.workplace import SHORT, speech
from tests.support.session import GRANITED, wait_for
from tests.support.speech import words

SENTENCE = "Yellow flowers grow in the garden."


@pytest.fixture
def reconfigure(place):
    yield place.reconfigure
    place.reconfigure("")


def test_speech_that_begins_before_the_start_is_whole(place):
    with place.sound_heard(speech(SENTENCE), 0.15) as player:
        place.daemon.request("start", outputs=False)
        player.wait()
    assert words(place.daemon.request("stop")["text"]) == words(SENTENCE)


@pytest.mark.parametrize("early", [0, 0.15])
def test_a_stop_at_the_end_of_speech_or_just_before_keeps_the_last_word(place, early):
    samples = speech(SENTENCE)
    place.daemon.request("start", outputs=False)
    with place.sound_heard(samples, len(samples) / SAMPLE_RATE - early):
        assert words(place.daemon.request("stop")["text"]) == words(SENTENCE)
    assert words(place.dictate(SHORT, outputs=False)) == words(SHORT)


def test_commands_that_the_model_leaves_out_are_listened_for(place):
    said = "My sister open parenthesis the doctor close parenthesis will join us"
    assert "(the doctor)" in place.dictate(said, outputs=False).lower()


def test_the_pre_roll_holds_nothing_from_long_before(place):
    place.say(SHORT)
    time.sleep(0.8)
    place.daemon.request("start", outputs=False)
    assert place.daemon.request("stop")["text"] == ""


def test_a_release_that_overtakes_its_press_is_a_tap(place):
    place.daemon.request("release")
    assert place.daemon.request("press")["state"] == "listening"
    assert place.daemon.request("press")["state"] == "finishing"
    place.daemon.request("release")


def test_silence_ends_it_if_the_config_says_so(place, reconfigure):
    reconfigure("[dictation]\nend_after_silence_seconds = 0.8")
    place.daemon.request("start", outputs=False)
    place.say(SHORT)
    done = place.daemon.wait_event("done")
    assert (words(done["text"]), done["reason"]) == (words(SHORT), "silence")


def test_a_lost_release_meets_the_cap_and_the_user_is_told(place, reconfigure):
    reconfigure("[dictation]\nmax_minutes = 0.05")
    place.daemon.request("press", outputs=False)
    place.say(SHORT)
    done = place.daemon.wait_event("done")
    assert (words(done["text"]), done["reason"]) == (words(SHORT), "limit")
    assert place.daemon.wait_error("limit of 0.05 minutes")["id"] == done["id"]


def test_a_reload_waits_for_the_running_dictation(place, reconfigure):
    place.daemon.request("start", outputs=False)
    reconfigure('[plugins.punctuator]\nstyle = "raw"')
    place.say(SHORT)
    assert place.daemon.request("stop")["text"].startswith("Good morning")
    assert place.dictate(SHORT, outputs=False) == "good morning"


def test_a_cancelled_or_empty_dictation_leaves_the_last_one(place):
    text = place.dictate(SHORT, outputs=False)
    for ending in ("cancel", "stop"):
        place.daemon.request("start", outputs=False)
        place.daemon.request(ending)
    assert place.daemon.request("last")["text"] == text


def test_retyping_is_refused_during_a_dictation(place):
    place.daemon.request("start", outputs=False)
    with pytest.raises(RefusedError, match="a dictation is running"):
        place.daemon.request("retype")


def test_speech_during_loading_is_kept(place):
    place.daemon.end()
    daemon = place.start_daemon(ready=False)
    [worker] = daemon.workers()
    worker.suspend()
    assert daemon.state == "loading"
    assert daemon.request("start", outputs=False)["state"] == "listening"
    place.say(SHORT)
    assert daemon.request("toggle")["state"] == "finishing"
    worker.resume()
    assert words(daemon.wait_event("done")["text"]) == words(SHORT)


def test_show_with_no_display_draws_the_text_says_why_it_cannot_type_and_ends_on_hangup(place):
    place.daemon.end()
    screen, terminal = pty.openpty()
    options = {"stdout": terminal, "stderr": terminal, "env": {"TERM": "xterm", "DISPLAY": ""}}
    daemon = place.start_daemon(command=(GRANITED, "serve", "--show"), **options)
    os.close(terminal)
    shown = place.spawn("cat", stdin=screen).log
    os.close(screen)
    text = place.reset().dictate(SHORT)
    assert words(text) == words(SHORT)
    daemon.wait_error("there is no display")
    wait_for(lambda: text in shown.read_text(errors="replace"))
    daemon.process.send_signal(signal.SIGHUP)
    assert daemon.process.wait(30) == 0
    assert "the model is ready on" in shown.read_text()
