import contextlib
import socket

from tests.e2e import stress
from tests.e2e.workplace import SHORT
from tests.support.speech import words


def test_a_dictation_goes_on_beside_clients_that_misbehave(place, field):
    place.daemon.request("start")
    player = place.say(SHORT, wait=False)
    with contextlib.ExitStack() as stack:
        for junk in (b"x" * 100_000, b"{\n" * 50_000, b'{"cmd": "status"}\n' * 5_000):
            client = stack.enter_context(socket.socket(socket.AF_UNIX))
            client.connect(str(place.daemon.socket))
            with contextlib.suppress(ConnectionError):
                client.sendall(junk)
        player.wait()
        text = place.daemon.request("stop")["text"]
    assert words(text) == words(SHORT)
    field.expect(text)


def test_random_calls_reach_no_impossible_state_and_leave_nothing_behind(place, field):
    place.keep_talking(120)
    stress.call_at_random(place.daemon, clients=10, calls_each=10)
    before = stress.footprint(place.daemon)
    stress.dictate_often(place.daemon, 10)
    stress.call_at_random(place.daemon, clients=10, calls_each=20)

    assert stress.check_events(place.daemon) > 10
    after = stress.footprint(place.daemon)
    assert after.megabytes < 1.05 * before.megabytes
    # A thread pool may still grow towards its bound. A leak would add one for each dictation.
    assert after.threads <= before.threads + 3
    assert after.descriptors <= before.descriptors
