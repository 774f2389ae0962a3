"""Desktop notifications: errors, and a quiet one that stands in for the tray icon."""

import html

from dbus_fast import Variant
from dbus_fast.aio import MessageBus

import granited
from granited_plugins.feedback.bus import Service

UNTIL_CLOSED, SERVER_DEFAULT = 0, -1
# Not low urgency, for which GNOME shows no banner.
QUIET = {"suppress-sound": Variant("b", True), "transient": Variant("b", True)}


class Notifications:
    def __init__(self, bus: MessageBus) -> None:
        self._server = Service(bus, "org.freedesktop.Notifications")
        self._listening_id = 0
        self._last_error = ("", 0)

    async def show_listening(self) -> None:
        if not self._listening_id:
            self._listening_id = await self._notify(
                0, "audio-input-microphone", "Listening", "", QUIET, UNTIL_CLOSED
            )

    async def hide_listening(self) -> None:
        if self._listening_id:
            await self._server.call("CloseNotification", "u", self._listening_id)
            self._listening_id = 0

    async def show_error(self, message: str) -> None:
        capabilities = await self._server.call("GetCapabilities") or []
        body = html.escape(message, quote=False) if "body-markup" in capabilities else message
        # The same error again takes the place of its notification, and does not pile up.
        last_message, last_id = self._last_error
        replaces = last_id if message == last_message else 0
        shown = await self._notify(
            replaces, "dialog-warning", "Dictation", body, {}, SERVER_DEFAULT
        )
        self._last_error = (message, shown)

    async def _notify(
        self, replaces: int, icon: str, title: str, body: str, hints: dict[str, Variant], ms: int
    ) -> int:
        hints = hints | {"desktop-entry": Variant("s", granited.APP_ID)}
        arguments = ("granited", replaces, icon, title, body, list[str](), hints, ms)
        return await self._server.call("Notify", "susssasa{sv}i", *arguments) or 0
