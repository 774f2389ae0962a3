"""The tray icon, as a StatusNotifierItem. D-Bus dictates the names of its members."""
# ruff: noqa: N802

from collections.abc import Callable
from typing import Annotated, Any

from dbus_fast import PropertyAccess
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import DBusBool, DBusInt32, DBusObjectPath, DBusSignature, DBusStr
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property, dbus_signal

import granited
from granited_plugins.feedback import icon
from granited_plugins.feedback.bus import Service
from granited_plugins.feedback.menu import MENU_PATH, Menu

WATCHER = "org.kde.StatusNotifierWatcher"
# Greys that show on light and dark panels alike.
LOOKS = {
    "loading": ("6c6c6c", "Loading the model"),
    "idle": ("9a9a9a", "Ready to dictate"),
    "listening": ("ed333b", "Listening"),
    "finishing": ("f5a623", "Finishing"),
}
readable = dbus_property(access=PropertyAccess.READ)


class Tray:
    def __init__(self, bus: MessageBus, host: granited.Host) -> None:
        self._bus = bus
        self._watcher = Service(bus, WATCHER, "/StatusNotifierWatcher")
        self._item = Item(lambda: host.control("toggle"))
        bus.export("/StatusNotifierItem", self._item)
        bus.export(MENU_PATH, Menu(host))

    async def register(self) -> None:
        await self._watcher.call("RegisterStatusNotifierItem", "s", self._bus.unique_name)

    async def is_visible(self) -> bool:
        """A watcher may run with no panel to show its items."""
        shown = await self._watcher.call(
            "Get", "ss", WATCHER, "IsStatusNotifierHostRegistered",
            interface="org.freedesktop.DBus.Properties",
        )  # fmt: skip
        return bool(shown and shown.value)

    def show(self, state: str) -> None:
        if self._item.look != LOOKS[state]:
            self._item.look = LOOKS[state]
            self._item.NewIcon()
            self._item.NewToolTip()


class Item(ServiceInterface):
    def __init__(self, on_click: Callable[[], None]) -> None:
        super().__init__("org.kde.StatusNotifierItem")
        self._on_click = on_click
        self.look = LOOKS["idle"]

    @readable
    def Id(self) -> DBusStr:
        return "granited"

    @readable
    def Title(self) -> DBusStr:
        return "granited"

    @readable
    def Category(self) -> DBusStr:
        return "ApplicationStatus"

    @readable
    def Status(self) -> DBusStr:
        return "Active"

    @readable
    def IconName(self) -> DBusStr:
        return ""

    @readable
    def IconPixmap(self) -> Annotated[list[Any], DBusSignature("a(iiay)")]:
        return [(icon.SIZE, icon.SIZE, icon.microphone(self.look[0]))]

    @readable
    def ToolTip(self) -> Annotated[tuple[Any, ...], DBusSignature("(sa(iiay)ss)")]:
        return ("", [], "granited", self.look[1])

    @readable
    def ItemIsMenu(self) -> DBusBool:
        return False

    @readable
    def Menu(self) -> DBusObjectPath:
        return MENU_PATH

    @dbus_method()
    def Activate(self, x: DBusInt32, y: DBusInt32) -> None:
        self._on_click()

    @dbus_signal()
    def NewIcon(self) -> None: ...

    @dbus_signal()
    def NewToolTip(self) -> None: ...
