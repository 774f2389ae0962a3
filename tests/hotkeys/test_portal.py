"""GlobalShortcuts. No desktop that has it runs headless, so there are two stand-ins: one for a
current portal as a whole, and one for the desktop's half behind the real xdg-desktop-portal.
"""

import asyncio

import pytest
from dbus_fast import Message, MessageType, Variant

from granited.desktop import APP_ID
from granited.hotkeys.listener import FIRST_RETRY_SECONDS

NAME = "org.freedesktop.portal.Desktop"
PATH = "/org/freedesktop/portal/desktop"
SHORTCUTS = "org.freedesktop.portal.GlobalShortcuts"


def granted(shortcuts):
    def described(options):
        trigger = options.get("preferred_trigger", Variant("s", ""))
        return {"description": options["description"], "trigger_description": trigger}

    return {"shortcuts": Variant("a(sa{sv})", [(id, described(o)) for id, o in shortcuts])}


class StandInPortal:
    """Like the real one, it fixes a connection's app id at its first call, and insists on one."""

    def __init__(self, installed=APP_ID, response=0, lists_at_once=True):
        self.installed, self.response, self.lists_at_once = installed, response, lists_at_once
        self.app_ids, self.dialogs = {}, 0

    def __call__(self, bus, call):
        self.bus, self.client = bus, call.sender

        def refuse(text):
            return Message.new_error(call, "org.freedesktop.portal.Error.NotAllowed", text)

        def respond(response, results):
            request = self.handle("request", call.body[-1]["handle_token"])
            self.emit(
                request, "org.freedesktop.portal.Request", "Response", "ua{sv}", response, results
            )
            return Message.new_method_return(call, "o", [request])

        if (call.interface, call.member) == ("org.freedesktop.host.portal.Registry", "Register"):
            if call.sender in self.app_ids or call.body != [self.installed, {}]:
                return refuse("Could not register app ID")
            self.app_ids[call.sender] = call.body[0]
            return Message.new_method_return(call)
        if not self.app_ids.setdefault(call.sender, ""):
            return refuse("An app id is required")
        match call.interface == SHORTCUTS and call.member, call.signature:
            case "CreateSession", "a{sv}":
                self.session = self.handle("session", call.body[0]["session_handle_token"])
                return respond(0, {"session_handle": Variant("s", self.session)})
            case "BindShortcuts", "oa(sa{sv})sa{sv}" if call.body[0] == self.session:
                self.dialogs += 1
                self.bound = dict(call.body[1])
                return respond(self.response, granted(call.body[1]) if self.lists_at_once else {})
            case "ListShortcuts", "oa{sv}" if call.body[0] == self.session:
                return respond(0, granted(self.bound.items()))
        return None

    def handle(self, kind, token):
        return f"{PATH}/{kind}/{self.client[1:].replace('.', '_')}/{token.value}"

    def emit(self, path, interface, member, signature, *body):
        fields = {"message_type": MessageType.SIGNAL, "signature": signature, "body": list(body)}
        self.bus.send(Message(self.client, path, interface, member, **fields))

    def key(self, member, shortcut="dictate", session=None):
        self.emit(PATH, SHORTCUTS, member, "osta{sv}", session or self.session, shortcut, 0, {})


async def test_the_shortcut_is_bound_under_an_app_id_and_heard(serve, listen):
    await serve(NAME, portal := StandInPortal())
    listener = await listen("CTRL+LOGO+d (GlobalShortcuts", key="super+ctrl+d", backend="portal")
    assert "preferred_trigger" not in portal.bound["cancel"]
    portal.key("Activated", "cancel")  # Nothing is running.
    portal.key("Activated")
    portal.key("Activated")  # Auto-repeat.
    portal.key("Deactivated", session=f"{PATH}/session/other")
    await listener.expect("press")
    listener.hotkeys.set_listening(True)
    portal.key("Activated", "cancel")
    portal.key("Deactivated", "cancel")
    portal.key("Deactivated")
    await listener.expect("press", "cancel", "release")

    changed = [("dictate", {"trigger_description": Variant("s", "F8")})]
    portal.emit(PATH, SHORTCUTS, "ShortcutsChanged", "oa(sa{sv})", portal.session, changed)
    await listener.expect_status("F8 (")


@pytest.mark.parametrize("fault", ["restarts", "closes the session"])
async def test_a_hold_ends_and_the_key_is_bound_again_when_the_portal(serve, listen, fault):
    bus = await serve(NAME, portal := StandInPortal())
    listener = await listen("F9 (GlobalShortcuts", backend="portal")
    portal.key("Activated")
    await listener.expect("press")
    if fault == "restarts":
        await bus.release_name(NAME)
        await serve(NAME, portal)
    else:
        portal.emit(portal.session, "org.freedesktop.portal.Session", "Closed", "a{sv}", {})
    await listener.expect("press", "release")
    await listener.until(lambda: portal.dialogs == 2)
    portal.key("Activated")
    await listener.expect("press", "release", "press")


async def test_kde_grants_the_shortcut_without_naming_its_key(serve, listen):
    await serve(NAME, StandInPortal(lists_at_once=False))
    listener = await listen("F9 (GlobalShortcuts", backend="portal")
    assert listener.reports == []


async def test_a_declined_shortcut_is_told_and_not_asked_for_again(serve, listen):
    await serve(NAME, portal := StandInPortal(response=1))
    listener = await listen("the shortcut was declined", backend="portal")
    await asyncio.sleep(3 * FIRST_RETRY_SECONDS)
    assert (portal.dialogs, len(listener.reports)) == (1, 1)


async def test_without_its_desktop_file_the_remedy_is_setup(serve, listen):
    await serve(NAME, StandInPortal(installed="another"))
    listener = await listen("does not know granited", backend="portal")
    assert listener.hotkeys.remedy == "granited setup"


async def test_a_missing_bus_is_named(listen):
    await listen("no session bus", backend="portal")


async def test_a_lone_modifier_is_sent_to_evdev(listen):
    listener = await listen("cannot bind Control_R", key="Control_R", backend="portal")
    assert "evdev" in listener.hotkeys.remedy


def start_real_portal(session, *interfaces):
    (session.root / "stand-in.portal").write_text(
        f"[portal]\nDBusName=test.Desktop\nInterfaces={';'.join(interfaces)};\nUseIn=test\n"
    )
    (session.root / "portals.conf").write_text("[preferred]\ndefault=stand-in\n")
    environment = {"XDG_DESKTOP_PORTAL_DIR": str(session.root), "XDG_CURRENT_DESKTOP": "test"}
    session.spawn("/usr/libexec/xdg-desktop-portal", env=environment)
    return asyncio.to_thread(session.run, "gdbus", "wait", "--session", NAME, check=True)


async def test_the_real_portal_passes_the_shortcut_on(session, serve, listen):
    interface, sessions = "org.freedesktop.impl.portal.GlobalShortcuts", []

    def desktop(bus, call):
        if call.member == "CreateSession":
            sessions.append(call.body[1])
            return Message.new_method_return(call, "ua{sv}", [0, {}])
        if call.member == "BindShortcuts":
            return Message.new_method_return(call, "ua{sv}", [0, granted(call.body[2])])
        return None

    bus = await serve("test.Desktop", desktop)
    await start_real_portal(session, interface)
    listener = await listen("F9 (GlobalShortcuts portal)", backend="portal")
    for member in ("Activated", "Deactivated"):
        body = [sessions[-1], "dictate", 0, {}]
        bus.send(Message.new_signal(PATH, interface, member, "osta{sv}", body))
    await listener.expect("press", "release")


async def test_a_real_portal_without_shortcuts_points_to_a_binding(session, serve, listen):
    await start_real_portal(session, "org.freedesktop.impl.portal.Email")
    listener = await listen("the desktop offers no global shortcuts", backend="portal")
    assert "granited press" in listener.hotkeys.remedy
