"""Which window has the focus, and whether the user has touched anything since granited wrote."""

import asyncio
import itertools
from array import array
from typing import Any

from granited_plugins.keystrokes.route import Watch, Window
from granited_plugins.keystrokes.wayland import protocols
from granited_plugins.keystrokes.wayland.connection import Connection

ACTIVATED = 2
IDLE_MILLISECONDS = 1
_numbers = itertools.count(1)


class Focus:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._windows: dict[Any, Window] = {}
        self._active: Any = None
        self._watch = Watch()
        self._notification: Any = None
        self._idle = connection.bind(protocols.IDLE)
        self._kde_idle = connection.bind(protocols.KDE_IDLE)
        self._toplevels = connection.bind(protocols.TOPLEVELS)
        if self._toplevels:
            self._toplevels.dispatcher["toplevel"] = self._on_toplevel

    @property
    def window(self) -> Window | None:
        return self._windows.get(self._active) if self._toplevels else Window()

    def watch(self) -> Watch:
        """A client is told of input only as the end of an idle time, and not what input it was."""
        self.pause()
        if not (self._toplevels and (self._idle or self._kde_idle)):
            return Watch(doubtful=True)
        watch = self._watch = Watch()

        def doubt(*_: object) -> None:
            if self._notification is notification:
                watch.doubtful = True
                self.pause()

        seat = self._connection.seat
        notification = self._notification = (
            self._idle.notify(IDLE_MILLISECONDS, seat)
            if self._idle
            else self._kde_idle.notify(seat, IDLE_MILLISECONDS)
        )
        # While a video plays, the idle time never begins.
        never_idle = asyncio.get_running_loop().call_later(0.5, doubt)
        notification.dispatcher["idled"] = lambda _: never_idle.cancel()
        notification.dispatcher["resumed"] = doubt
        self._connection.flush()
        return watch

    def pause(self) -> None:
        """granited's own keys count as input too."""
        notification, self._notification = self._notification, None
        if notification:
            notification.destroy()

    def _on_toplevel(self, _: object, handle: Any) -> None:
        self._windows[handle] = Window(str(next(_numbers)))
        handle.dispatcher["app_id"] = self._on_app_id
        handle.dispatcher["state"] = self._on_state
        handle.dispatcher["closed"] = self._on_closed

    def _on_app_id(self, handle: Any, name: str) -> None:
        self._windows[handle] = Window(self._windows[handle].id, name.lower())

    def _on_state(self, handle: Any, states: bytes) -> None:
        if (ACTIVATED in array("I", states)) != (handle is self._active):
            self._active = None if handle is self._active else handle
            self._watch.doubtful = True

    def _on_closed(self, handle: Any) -> None:
        del self._windows[handle]
        handle.destroy()
