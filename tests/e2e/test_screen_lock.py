"""Locking and sleep, announced by a stand-in for logind and by signals sent in a locker's name."""

import sys

import pytest

from granited.errors import RefusedError
from tests.e2e import logind
from tests.e2e.workplace import LONG, SHORT, Workplace
from tests.support.session import wait_for
from tests.support.speech import words


def ask_logind(place, session, *call):
    path, interface = (f"/session/{session}", "Session") if session else ("", "Manager")
    target = (logind.NAME, logind.ROOT + path, f"{logind.NAME}.{interface}")
    return place.run("busctl", "--system", "call", *target, *call).stdout.strip()


def inhibitors(place):
    return ask_logind(place, None, "CountInhibitors")


def screen_saver(name):
    target = ("/" + name.replace(".", "/"), name, "ActiveChanged")
    return lambda place, on: place.run("busctl", "--user", "emit", *target, "b", on)


SWITCHES = {
    "hint": lambda place, on: ask_logind(place, "own", "SetLockedHint", "b", on),
    "request": lambda place, on: ask_logind(place, "own", "Request", "b", on),
    "sleep": lambda place, on: ask_logind(place, None, "SetSleeping", "b", on),
    "kde": screen_saver("org.freedesktop.ScreenSaver"),
    "gnome": screen_saver("org.gnome.ScreenSaver"),
}


def switch(place, source, on, locked=None):
    SWITCHES[source](place, str(on).lower())
    wanted = on if locked is None else locked
    wait_for(lambda: place.daemon.request("status")["locked"] is wanted)


@pytest.fixture(scope="module")
def shared_workplace():
    with Workplace() as place:
        place.open_display()
        place.start_bus("system_bus")
        place.spawn(sys.executable, logind.__file__)
        wait_for(lambda: inhibitors(place))
        switch_on = SWITCHES["hint"]
        switch_on(place, "true")
        place.start_daemon()
        # A daemon that starts behind a locked screen knows it.
        switch(place, "hint", True)
        switch(place, "hint", False)
        yield place


@pytest.mark.parametrize("source", SWITCHES)
def test_while_locked_the_microphone_is_released_and_nothing_starts(shared_workplace, source):
    place = shared_workplace
    switch(place, source, True)
    for command in ("start", "toggle", "retype"):
        with pytest.raises(RefusedError, match="the screen is locked"):
            place.daemon.request(command)
    wait_for(lambda: not place.sound.recorded_sources())
    switch(place, source, False)
    wait_for(place.sound.recorded_sources)


@pytest.mark.parametrize("source", ["hint", "sleep"])
def test_what_was_not_typed_before_the_lock_is_kept_and_never_typed(place, source):
    player = place.begin_long_dictation()
    wait_for(lambda: place.field.text)
    # The worker is held, so that words are still on their way when the lock has come and gone.
    [worker] = place.daemon.workers()
    worker.suspend()
    player.wait()
    typed = place.field.text
    switch(place, source, True)
    switch(place, source, False)
    worker.resume()

    done = place.daemon.wait_event("done")
    assert (done["reason"], words(done["text"])) == ("lock", words(LONG))
    assert place.daemon.request("last")["text"] == done["text"] != typed
    following = place.dictate(SHORT)
    assert words(following) == words(SHORT)
    place.field.expect(typed + following)


def test_sleep_waits_for_the_daemon_and_a_wake_does_not_unlock(shared_workplace):
    place = shared_workplace
    wait_for(lambda: inhibitors(place) == "u 1")
    switch(place, "hint", True)
    switch(place, "sleep", True)
    wait_for(lambda: inhibitors(place) == "u 0")
    SWITCHES["sleep"](place, "false")
    wait_for(lambda: inhibitors(place) == "u 1")
    assert place.daemon.request("status")["locked"]
    switch(place, "hint", False)


def test_the_lock_of_another_session_does_not_count(shared_workplace):
    place = shared_workplace
    ask_logind(place, "other", "SetLockedHint", "b", "true")
    switch(place, "sleep", True)
    switch(place, "sleep", False)


def test_a_locker_that_never_reports_its_end_does_not_block_for_ever(shared_workplace):
    switch(shared_workplace, "request", True)
    wait_for(lambda: not shared_workplace.daemon.request("status")["locked"])
