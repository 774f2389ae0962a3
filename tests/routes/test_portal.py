"""Pasting through the RemoteDesktop portal: GNOME's real one, and a stand-in for KDE's."""

import asyncio

import pytest
from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus
from granited_plugins.keystrokes.wayland import protocols

from tests.support.gnome import Gnome
from tests.support.keystrokes import TEXT, Keystrokes
from tests.support.session import wait_for

PATH = "/org/freedesktop/portal/desktop"


@pytest.mark.parametrize("xwayland", [True, False])
def test_gnome_asks_once_and_pastes_where_there_is_no_input_method(session, xwayland):
    gnome = Gnome(session, xwayland)
    field = gnome.open("qt")
    gnome.copy(b"old")
    field.expect(focused=True)
    with Keystrokes(session) as keys:
        assert not keys.dictate(TEXT).types_live  # It stops with the dialog still open.
        gnome.allow_remote_control(field)
        field.expect(TEXT)
        keys.dictate(" Again.")
        field.expect(f"{TEXT} Again.")
        if not xwayland:
            keys.close()  # Gives it back now. A wl-paste meanwhile would take wl-copy's focus.
        wait_for(lambda: gnome.clipboard() == b"old")
        assert keys.reports == []


class KdePortal:
    """RemoteDesktop version 2, from its specification. It passes Shift+Insert on to sway."""

    def __init__(self, session):
        self.session = session
        self.dialogs, self.answer, self.keys = 0, 0, []
        self._issued = self._given = None
        self._count = 0
        self.answers_at_once, self._unanswered = True, None

    async def serve(self):
        self.bus = await MessageBus(self.session.env["DBUS_SESSION_BUS_ADDRESS"]).connect()
        self.bus.add_message_handler(self._on_call)
        await self.bus.request_name("org.freedesktop.portal.Desktop")

    def _on_call(self, call):
        if call.interface != "org.freedesktop.portal.RemoteDesktop":
            return None
        match call.member, call.signature:
            case "CreateSession", "a{sv}":
                return self._respond(call, 0, session_handle=Variant("s", f"{PATH}/session/one"))
            case "SelectDevices", "oa{sv}":
                options = {name: variant.value for name, variant in call.body[1].items()}
                self._persists = options["persist_mode"] == 2
                self._given = options.get("restore_token", "")
                return self._respond(call, 0)
            case "Start", "osa{sv}":
                self.dialogs += self._given != self._issued
                self._count += 1
                self._issued = f"token-{self._count}" if self._persists else None
                results = {"devices": Variant("u", 1), "restore_token": Variant("s", self._issued)}
                return self._respond(call, self.answer, **results)
            case "NotifyKeyboardKeycode", "oa{sv}iu":
                self.keys.append(tuple(call.body[2:]))
                if self.keys[-4:] == [(42, 1), (110, 1), (110, 0), (42, 0)]:
                    self.session.spawn("wtype", "-M", "shift", "-k", "Insert")
                return Message.new_method_return(call)
        return None

    def _respond(self, call, code, **results):
        sender = call.sender[1:].replace(".", "_")
        request = f"{PATH}/request/{sender}/{call.body[-1]['handle_token'].value}"
        response = Message(
            call.sender, request, "org.freedesktop.portal.Request", "Response", MessageType.SIGNAL,
            signature="ua{sv}", body=[code, results],
        )  # fmt: skip
        self._unanswered = response
        if self.answers_at_once or call.member != "Start":
            self.answer_now()
        return Message.new_method_return(call, "o", [request])

    def answer_now(self):
        self.bus.send(self._unanswered)


def hide_what_kwin_lacks(monkeypatch):
    for hidden in (protocols.INPUT_METHODS, protocols.KEYBOARDS, protocols.TOPLEVELS):
        monkeypatch.setattr(hidden, "name", "hidden")


@pytest.fixture
async def kde(session, sway, monkeypatch):
    """sway, with only those of its protocols that KWin lets any program use."""
    hide_what_kwin_lacks(monkeypatch)
    session.start_bus()
    portal = KdePortal(session)
    await portal.serve()
    yield portal
    portal.bus.disconnect()


async def test_kde_remembers_consent_across_restarts(session, sway, kde):
    field, written = sway.open("qt"), ""
    for _ in range(2):
        with Keystrokes(session) as keys:
            for text in (TEXT, "."):
                written += text
                await asyncio.to_thread(keys.dictate, text)
                await asyncio.to_thread(field.expect, written)
    assert kde.dialogs == 1
    assert (keys.state_dir / "remote-desktop-token").stat().st_mode & 0o777 == 0o600


async def test_a_refusal_leaves_the_text_on_the_clipboard_and_is_not_asked_again(
    session, sway, kde
):
    kde.answer = 1
    with Keystrokes(session) as keys:
        for text in ("First.", "Second."):
            await asyncio.to_thread(keys.dictate, text)
            await asyncio.to_thread(keys.wait_report, "declined")
            keys.reports.clear()
            assert sway.clipboard() == text.encode()
    assert (kde.dialogs, kde.keys) == (1, [])


async def test_a_dialog_that_is_left_open_holds_up_no_dictation(session, sway, kde):
    kde.answers_at_once = False
    field = sway.open("qt")
    with Keystrokes(session) as keys:
        for text in ("First.", "Second."):
            await asyncio.to_thread(keys.dictate, text)
        keys.wait_report("remote control was not granted. It is on the clipboard")
        await asyncio.to_thread(wait_for, lambda: kde.dialogs)
        kde.answer_now()
        await asyncio.to_thread(field.expect, "Second.")
        wait_for(lambda: sway.clipboard() == b"First.")
    assert kde.dialogs == 1


def test_with_no_session_bus_the_text_is_left_on_the_clipboard(session, sway, monkeypatch):
    hide_what_kwin_lacks(monkeypatch)
    with Keystrokes(session) as keys:
        keys.dictate("Kept.")
        keys.wait_report("no remote control")
        assert sway.clipboard() == b"Kept."
