"""From the microphone to the field on each desktop, with the real daemon and the real model."""

import pytest

from tests.support.daemon import Daemon
from tests.support.pipewire import PipeWire
from tests.support.session import wait_for
from tests.support.speech import spoken

SENTENCE = "The children were playing in the garden."


@pytest.mark.parametrize("name", ["x11", "ibus", "sway", "gnome"])
def test_speech_reaches_the_field_and_a_second_dictation_follows_it(desktops, cleanup, name):
    desktop = desktops(name)
    sound = getattr(desktop, "pipewire", None) or PipeWire(desktop.session)
    daemon = Daemon(desktop.session)
    cleanup.callback(daemon.end)
    field = desktop.open()
    cleanup.callback(field.close)
    wait_for(sound.recorded_sources, what="a warm microphone")
    written = ""
    for sentence in (SENTENCE, "Good morning."):
        daemon.request("start")
        sound.play(spoken(sentence))
        written += daemon.request("stop")["text"]
    field.expect(written, preedit="")
    assert (
        written.lower().replace(".", "") == "the children were playing in the garden good morning"
    )
    showed_preedit = any(state["preedit"] for state in field.history())
    assert showed_preedit == (name != "x11")
    assert "children" not in daemon.log
