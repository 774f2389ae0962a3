"""The hotkey through the GlobalShortcuts portal: KDE, and GNOME from 48."""

import asyncio
from typing import Any

from dbus_fast import DBusError, InvalidAddressError, Message, Variant, unpack_variants

from granited.hotkeys import gnome
from granited.hotkeys.switch import HotkeyError, Switch
from granited.portal import Portal, PortalDeclinedError

INTERFACE = "GlobalShortcuts"
DICTATE, CANCEL = "dictate", "cancel"


async def listen(switch: Switch) -> None:
    """Return when the portal has been replaced, or has closed the session."""
    if switch.chord.passive:
        remedy = 'set backend = "evdev" under [hotkey]'
        raise HotkeyError(f"the desktop cannot bind {switch.chord}", remedy)
    shortcuts = Shortcuts(switch)
    try:
        async with shortcuts.portal as portal:
            try:
                await shortcuts.bind()
            except PortalDeclinedError:
                remedy = "systemctl --user restart granited, and accept it"
                switch.on_status(HotkeyError("the shortcut was declined", remedy))
            except DBusError as error:
                switch.on_status(await _explain(error))
            # Nothing is tried again until then, since each try could show a dialog.
            await portal.gone.wait()
    except OSError, EOFError, InvalidAddressError:
        if not shortcuts.portal.gone.is_set():
            remedy = "run granited inside the desktop session"
            raise HotkeyError("no session bus to ask for a shortcut", remedy) from None


async def _explain(error: DBusError) -> str | HotkeyError:
    if await asyncio.to_thread(gnome.has_shortcut):
        return "GNOME's custom shortcut, which toggles"
    if "app id" in error.text:
        return HotkeyError("the desktop does not know granited yet", "granited setup")
    return HotkeyError(
        f"the desktop offers no global shortcuts ({error.type.rpartition('.')[2]})",
        'run `granited setup`, or bind a key to `granited press` and set backend = "none"'
        " under [hotkey]",
    )


class Shortcuts:
    def __init__(self, switch: Switch) -> None:
        self._switch = switch
        self._session = ""
        self.portal = Portal(self._on_signal)

    async def bind(self) -> None:
        parts = self._switch.chord.spell(ctrl="CTRL", alt="ALT", shift="SHIFT", super="LOGO")
        dictate = {
            "description": Variant("s", "Dictate: hold to talk, tap to toggle"),
            "preferred_trigger": Variant("s", "+".join(parts)),
        }
        # A shortcut is bound for good, so Escape would be lost to every application.
        cancel = {"description": Variant("s", "Cancel the dictation")}
        self._session = await self.portal.create_session(INTERFACE)
        self._switch.on_status("waiting for the desktop to grant the shortcut")
        wanted = [(DICTATE, dictate), (CANCEL, cancel)]
        results = await self.portal.request(
            INTERFACE, "BindShortcuts", "oa(sa{sv})s", self._session, wanted, ""
        )
        if "shortcuts" not in results:  # as from KDE, after its dialog
            results = await self.portal.request(INTERFACE, "ListShortcuts", "o", self._session)
        self._tell_status(results.get("shortcuts", []))

    def _on_signal(self, signal: Message) -> None:
        match signal.member, signal.body:
            case "Activated", [self._session, name, *_]:
                (self._switch.press if name == DICTATE else self._switch.cancel)()
            case "Deactivated", [self._session, name, *_] if name == DICTATE:
                self._switch.release()
            case "ShortcutsChanged", [self._session, shortcuts]:
                self._tell_status(unpack_variants(shortcuts))
            case "Closed", _ if signal.path == self._session:
                self.portal.gone.set()

    def _tell_status(self, shortcuts: list[Any]) -> None:
        # The user has the last word on the key, in the desktop's dialog or its settings.
        if trigger := dict(shortcuts).get(DICTATE, {}).get("trigger_description"):
            self._switch.on_status(f"{trigger} (GlobalShortcuts portal)")
        else:
            remedy = "give granited a key in the desktop's shortcut settings"
            self._switch.on_status(HotkeyError("the shortcut has no key", remedy))
