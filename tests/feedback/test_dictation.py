"""The real daemon, with loudspeakers that play straight into its microphone."""

import time

from granited.service.run import PAUSE_SECONDS
from tests.e2e.workplace import SHORT, Workplace
from tests.support.session import wait_for
from tests.support.speech import words


def test_a_cue_that_the_microphone_hears_is_not_typed_and_is_no_utterance():
    with Workplace() as place:
        place.sound.pactl("set-default-sink", "mic_in")
        daemon = place.start_daemon()
        place.reset()
        daemon.request("start", outputs=False, end_at_pause=True)
        wait_for(lambda: any(level["db"] > -40 for level in daemon.seen("level")), what="the cue")
        time.sleep(2 * PAUSE_SECONDS)
        assert daemon.state == "listening"
        place.say(SHORT)
        assert words(daemon.wait_event("done")["text"]) == words(SHORT)
