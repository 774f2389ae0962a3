"""A stand-in for systemd-logind, which needs a booted system. See org.freedesktop.login1(5)."""

import asyncio
import os
import select
import socket
from typing import Annotated

from dbus_fast import BusType, PropertyAccess
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import DBusBool, DBusSignature, DBusStr, DBusUInt32, DBusUnixFd
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal

# ruff: noqa: N802
NAME = "org.freedesktop.login1"
ROOT = "/org/freedesktop/login1"


class Manager(ServiceInterface):
    def __init__(self):
        super().__init__(f"{NAME}.Manager")
        self.inhibitors = []

    @dbus_method()
    def Inhibit(self, what: DBusStr, who: DBusStr, why: DBusStr, mode: DBusStr) -> DBusUnixFd:
        assert (what, mode) == ("sleep", "delay")
        ours, theirs = socket.socketpair()
        self.inhibitors.append(ours)
        asyncio.get_running_loop().call_soon(theirs.close)
        return theirs.fileno()

    @dbus_method()
    def CountInhibitors(self) -> DBusUInt32:
        return len(self.inhibitors) - len(select.select(self.inhibitors, [], [], 0)[0])

    @dbus_method()
    def SetSleeping(self, sleeping: DBusBool):
        self.PrepareForSleep(sleeping)

    @dbus_signal()
    def PrepareForSleep(self, sleeping) -> DBusBool:
        return sleeping


class User(ServiceInterface):
    @dbus_property(PropertyAccess.READ)
    def Display(self) -> Annotated[tuple, DBusSignature("(so)")]:
        return ("own", f"{ROOT}/session/own")


class Session(ServiceInterface):
    hint = False

    @dbus_property(PropertyAccess.READ)
    def LockedHint(self) -> DBusBool:
        return self.hint

    @dbus_method()
    def SetLockedHint(self, locked: DBusBool):
        self.hint = locked
        self.emit_properties_changed({"LockedHint": locked})

    @dbus_method()
    def Request(self, lock: DBusBool):
        self.Lock() if lock else self.Unlock()

    @dbus_signal()
    def Lock(self):
        pass

    @dbus_signal()
    def Unlock(self):
        pass


async def main():
    bus = await MessageBus(bus_type=BusType.SYSTEM, negotiate_unix_fd=True).connect()
    bus.export(ROOT, Manager())
    bus.export(f"{ROOT}/user/_{os.getuid()}", User(f"{NAME}.User"))
    for session in ("own", "other"):
        bus.export(f"{ROOT}/session/{session}", Session(f"{NAME}.Session"))
    await bus.request_name(NAME)
    await bus.wait_for_disconnect()


if __name__ == "__main__":
    asyncio.run(main())
