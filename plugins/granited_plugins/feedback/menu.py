"""The tray icon's menu. GNOME's tray extension shows no icon that lacks one."""
# ruff: noqa: N802

from typing import Annotated, Any, Literal

from dbus_fast import PropertyAccess, Variant
from dbus_fast.annotations import (
    DBusBool,
    DBusInt32,
    DBusSignature,
    DBusStr,
    DBusUInt32,
    DBusVariant,
)
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property

import granited

MENU_PATH = "/MenuBar"
ROOT = 0
COMMANDS: dict[int, Literal["toggle", "cancel"]] = {1: "toggle", 2: "cancel"}
PROPERTIES = {
    ROOT: {"children-display": Variant("s", "submenu")},
    1: {"label": Variant("s", "Start or stop dictating")},
    2: {"label": Variant("s", "Cancel the dictation")},
}

Ids = Annotated[list[int], DBusSignature("ai")]
Names = Annotated[list[str], DBusSignature("as")]
Layout = Annotated[tuple[Any, ...], DBusSignature("u(ia{sv}av)")]
Group = Annotated[list[Any], DBusSignature("a(ia{sv})")]


class Menu(ServiceInterface):
    def __init__(self, host: granited.Host) -> None:
        super().__init__("com.canonical.dbusmenu")
        self._host = host

    @dbus_property(access=PropertyAccess.READ)
    def Version(self) -> DBusUInt32:
        """From version 3, hosts may send events in groups."""
        return 2

    @dbus_method()
    def GetLayout(self, parent: DBusInt32, depth: DBusInt32, names: Names) -> Layout:
        children = COMMANDS if parent == ROOT and depth != 0 else {}
        entries = [Variant("(ia{sv}av)", (item, PROPERTIES[item], [])) for item in children]
        return 1, (parent, PROPERTIES.get(parent, {}), entries)

    @dbus_method()
    def GetGroupProperties(self, items: Ids, names: Names) -> Group:
        return [entry for entry in PROPERTIES.items() if entry[0] in items or not items]

    @dbus_method()
    def AboutToShow(self, item: DBusInt32) -> DBusBool:
        return False

    @dbus_method()
    def Event(self, item: DBusInt32, event: DBusStr, data: DBusVariant, time: DBusUInt32) -> None:
        if event == "clicked" and item in COMMANDS:
            self._host.control(COMMANDS[item])
