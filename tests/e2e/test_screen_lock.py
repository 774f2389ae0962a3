"""Locking and sleep, announced by a stand-in for logind and by signals sent in a locker's name."""

import asyncio
import sys

import pytest
from dbus_fast.aio import MessageBus

from granited.errors import RefusedError
from granited.service import screen_lock
from tests.e2e import logind
from tests.e2e.workplace import LONG, SHORT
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


@pytest.fixture(scope="module", autouse=True)
def system_bus(workplace):
    workplace.daemon.end()
    bus = workplace.start_bus("system_bus")
    workplace.spawn(sys.executable, logind.__file__)
    wait_for(lambda: inhibitors(workplace))
    SWITCHES["hint"](workplace, "true")
    daemon = workplace.start_daemon()
    wait_for(lambda: daemon.request("status")["locked"], what="the lock from before the start")
    switch(workplace, "hint", False)
    yield
    workplace.end(bus)


@pytest.mark.parametrize("source", SWITCHES)
def test_while_locked_the_microphone_is_released_and_nothing_starts(place, source):
    switch(place, source, True)
    for command in ("start", "toggle", "retype"):
        with pytest.raises(RefusedError, match="the screen is locked"):
            place.daemon.request(command)
    wait_for(lambda: not place.sound.recorded_sources())
    switch(place, source, False)
    wait_for(place.sound.recorded_sources)


@pytest.mark.parametrize("source", ["hint", "sleep"])
def test_what_was_not_typed_before_the_lock_is_kept_and_never_typed(place, field, source):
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


def test_sleep_waits_for_the_daemon_and_a_wake_does_not_unlock(place):
    wait_for(lambda: inhibitors(place) == "u 1")
    switch(place, "hint", True)
    switch(place, "sleep", True)
    wait_for(lambda: inhibitors(place) == "u 0")
    SWITCHES["sleep"](place, "false")
    wait_for(lambda: inhibitors(place) == "u 1")
    assert place.daemon.request("status")["locked"]
    switch(place, "hint", False)


def test_the_lock_of_another_session_does_not_count(place):
    ask_logind(place, "other", "SetLockedHint", "b", "true")
    switch(place, "sleep", True)
    switch(place, "sleep", False)


async def test_a_locker_that_never_reports_its_end_does_not_block_for_ever(place, monkeypatch):
    monkeypatch.setattr(screen_lock, "LOCK_REQUEST_SECONDS", 0.1)
    bus = await MessageBus(place.env["DBUS_SYSTEM_BUS_ADDRESS"], negotiate_unix_fd=True).connect()
    changes = asyncio.Queue()
    following = asyncio.create_task(screen_lock.ScreenLock(changes.put_nowait).follow_logind(bus))
    while changes.empty():
        await asyncio.to_thread(SWITCHES["request"], place, "true")
    assert [await changes.get(), await changes.get()] == [True, False]
    following.cancel()
    bus.disconnect()
    switch(place, "request", False)
