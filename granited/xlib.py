"""python-xlib's `Display`, made safe to open on one server after another.

The library keeps the numbers of extensions in tables that all connections share. They differ from
server to server, as from Xwayland to Xorg, and the second connection then fails for good.
"""

from typing import Any

from Xlib.display import Display
from Xlib.error import xerror_class
from Xlib.protocol import display, event

__all__ = ["Display"]

_connect = display.Display.__init__


def _connect_with_own_tables(connection: Any, address: str | None = None) -> None:
    connection.extension_major_opcodes = {}
    connection.error_classes = xerror_class.copy()
    connection.event_classes = event.event_class.copy()
    _connect(connection, address)


# On the class, so that the connections which pynput opens are mended too.
display.Display.__init__ = _connect_with_own_tables  # type: ignore[method-assign,assignment]
