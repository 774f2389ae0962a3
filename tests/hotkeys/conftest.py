import asyncio

import pytest
from dbus_fast import MessageType
from dbus_fast.aio import MessageBus

from granited.hotkeys.listener import Hotkeys
from granited.hotkeys.settings import HotkeySettings
from tests.support.session import wait_for


class Listener:
    """The daemon's hotkey object, run in the test's process, with all that it has told."""

    def __init__(self, **settings):
        self.calls, self.reports = [], []
        self.hotkeys = Hotkeys(
            HotkeySettings(**settings),
            press=lambda: self.calls.append("press"),
            release=lambda: self.calls.append("release"),
            cancel=lambda: self.calls.append("cancel"),
            report=self.reports.append,
        )

    async def until(self, probe):
        try:
            return await asyncio.to_thread(wait_for, probe)
        except AssertionError:
            pytest.fail(f"calls: {self.calls}, status: {self.hotkeys.status}")

    async def expect(self, *calls):
        await self.until(lambda: len(self.calls) >= len(calls))
        assert self.calls == list(calls)

    async def expect_status(self, part):
        await self.until(lambda: part in self.hotkeys.status)


@pytest.fixture
async def listen(session, monkeypatch):
    """Join the session, start listening with these settings, and wait for this status."""
    started = []

    async def start(status, **settings):
        session.enter_here(monkeypatch)
        started.append(listener := Listener(**settings))
        await listener.hotkeys.start()
        await listener.expect_status(status)
        return listener

    yield start
    for listener in started:
        await listener.hotkeys.close()


@pytest.fixture
async def serve(session):
    """Own a name on the session's bus. `answer(bus, call)` gives a reply, or None for unknown."""
    session.start_bus()
    buses = []

    async def start(name, answer):
        bus = await MessageBus(session.env["DBUS_SESSION_BUS_ADDRESS"]).connect()
        bus.add_message_handler(
            lambda call: answer(bus, call) if call.message_type is MessageType.METHOD_CALL else None
        )
        await bus.request_name(name)
        buses.append(bus)
        return bus

    yield start
    for bus in buses:
        bus.disconnect()
        await bus.wait_for_disconnect()
