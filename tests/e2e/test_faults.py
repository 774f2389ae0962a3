"""Parts die in mid-dictation. No committed text is lost or repeated, and the next one works."""

import signal

import pytest

from tests.e2e.workplace import LONG, SHORT
from tests.support.session import wait_for
from tests.support.speech import words

pytestmark = pytest.mark.usefixtures("field")


def committed(place):
    return "".join(event["text"] for event in place.daemon.seen("commit"))


def assert_begins_long(text):
    """Its last word may have been cut in two."""
    heard = words(text)
    assert heard[0] == "the"
    assert heard[:-1] == words(LONG)[: len(heard) - 1]


def assert_the_next_dictation_works(place):
    place.reset().open_field()
    text = place.dictate(SHORT)
    assert words(text) == words(SHORT)
    place.field.expect(text)


@pytest.mark.parametrize("fault", ["server", "unplug"])
def test_the_microphone_goes(place, fault):
    player = place.begin_long_dictation()
    place.sound.stop() if fault == "server" else place.sound.unplug()
    done = place.daemon.wait_event("done")
    assert (done["reason"], done["text"]) == ("error", committed(place))
    assert_begins_long(done["text"])
    place.field.expect(done["text"])
    place.daemon.wait_error("microphone")
    place.end(player)
    place.sound.start() if fault == "server" else place.sound.plug()
    assert_the_next_dictation_works(place)


def test_the_worker_is_killed(place):
    player = place.begin_long_dictation()
    [worker] = place.daemon.workers()
    worker.kill()
    player.wait()
    text = place.daemon.request("stop")["text"]
    assert words(text) == words(LONG)
    place.field.expect(text)
    assert place.daemon.workers() != [worker]


def test_the_display_dies(place):
    player = place.begin_long_dictation()
    place.x11.server.kill()
    place.x11.server.wait()
    player.wait()
    assert words(place.daemon.request("stop")["text"]) == words(LONG)
    assert words(place.daemon.request("last")["text"]) == words(LONG)
    place.daemon.wait_event("error")
    place.open_display()
    assert_the_next_dictation_works(place)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda ending: ending.name)
def test_the_daemon_is_ended(place, ending):
    player = place.begin_long_dictation()
    wait_for(lambda: place.field.text)
    [worker] = place.daemon.workers()
    place.daemon.process.send_signal(ending)
    assert place.daemon.process.wait(30) == (0 if ending == signal.SIGTERM else -ending)
    if ending == signal.SIGTERM:
        place.field.expect(place.daemon.wait_event("done")["text"])
        assert not place.daemon.socket.exists()
    wait_for(lambda: not worker.is_running() or worker.status() == "zombie", what="no worker")
    assert place.keys_down() == 0
    place.end(player)
    typed = place.field.text
    assert_begins_long(typed)
    place.start_daemon()
    assert place.field.text == typed
    assert_the_next_dictation_works(place)


def test_the_bus_dies(place):
    player = place.begin_long_dictation()
    place.bus.kill()
    player.wait()
    text = place.daemon.request("stop")["text"]
    assert words(text) == words(LONG)
    place.field.expect(text)
    place.bus = place.start_bus()
    wait_for(lambda: place.busctl("call", "Last").returncode == 0, what="the name on the new bus")
    assert place.call("Last") == text
