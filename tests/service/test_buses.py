import asyncio
import signal

import pytest
from dbus_fast import BusType, Message

from granited.service import buses


@pytest.fixture
def broker(session, monkeypatch):
    broker = session.start_bus()
    session.enter_here(monkeypatch)
    return broker


def send_signal(bus):
    return bus.send(Message.new_signal("/test", "org.granited.Test", "Test"))


async def test_a_bus_that_is_slow_to_read_keeps_the_connection(broker):
    bus = await buses.connect(BusType.SESSION)
    broker.send_signal(signal.SIGSTOP)
    sent = [send_signal(bus) for _ in range(2000)]
    assert not sent[-1].done()
    broker.send_signal(signal.SIGCONT)
    await asyncio.gather(*sent)
    assert bus.connected
    bus.disconnect()


async def test_sending_to_a_bus_that_has_just_died_does_not_raise(broker):
    bus = await buses.connect(BusType.SESSION)
    broker.kill()
    broker.wait()
    await send_signal(bus)
    with pytest.raises(buses.BUS_FAULTS):
        await bus.wait_for_disconnect()
