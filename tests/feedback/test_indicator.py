"""The tray icon in real Waybar, and notifications in real dunst."""

import json
import signal

import numpy as np
import pytest
from granited_plugins import feedback
from granited_plugins.feedback.tray import LOOKS, WATCHER

import granited
from tests.support.session import wait_for

ITEM = ("/StatusNotifierItem", "org.kde.StatusNotifierItem")


def busctl(session, *arguments):
    result = session.run("busctl", "--user", "--json=short", "--auto-start=no", *arguments)
    return json.loads(result.stdout)["data"] if result.stdout else None


class Dunst:
    OBJECT = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications")
    INTERFACE = "org.dunstproject.cmd0"

    def __init__(self, session):
        self.session = session
        (session.root / "dunstrc").write_text("[global]\nmarkup = full\nstack_duplicates = false\n")
        self.process = session.spawn("dunst", "-conf", session.root / "dunstrc")
        wait_for(lambda: self.shown() == 0, what="dunst")

    def shown(self):
        return busctl(self.session, "get-property", *self.OBJECT, self.INTERFACE, "displayedLength")

    def close_all(self):
        """Return the bodies of all that it has shown, transient or not."""
        busctl(self.session, "call", *self.OBJECT, self.INTERFACE, "NotificationCloseAll")
        [history] = busctl(
            self.session, "call", *self.OBJECT, self.INTERFACE, "NotificationListHistory"
        )
        return [entry["body"]["data"] for entry in history]


@pytest.fixture
def dunst(session, x11):
    session.start_bus()
    return Dunst(session)


def test_with_no_tray_a_notification_shows_while_listening(dunst, load):
    plugin = load(sounds=False)
    for end in (plugin.finish, feedback.on_unload):
        plugin.listen()
        wait_for(lambda: dunst.shown() == 1)
        end()
        wait_for(lambda: dunst.shown() == 0)


def test_errors_are_shown_as_text_and_do_not_pile_up(dunst, load):
    plugin = load(sounds=False)
    for message in ['<a href="x">R&D</a>'] * 3 + ["no microphone"]:
        plugin.send(granited.Error(message))
    wait_for(lambda: dunst.shown() >= 2)
    assert sorted(dunst.close_all()) == ['&lt;a href="x"&gt;R&amp;D&lt;/a&gt;', "no microphone"]


def test_a_stuck_server_holds_up_no_event_and_leaves_nothing_behind(dunst, load):
    plugin = load(sounds=False)
    dunst.process.send_signal(signal.SIGSTOP)
    for _ in range(1000):
        plugin.listen()
        plugin.finish()
    plugin.send(granited.Error("last"))
    dunst.process.send_signal(signal.SIGCONT)
    wait_for(lambda: dunst.shown() == 1 and "last" in dunst.close_all())


def test_a_bus_that_comes_late_or_restarts_is_used(session, x11, load):
    session.env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={session.runtime}/bus"
    plugin = load(sounds=False)
    plugin.listen()
    plugin.finish()
    assert plugin.status == "no sounds; no session bus"
    for _ in range(2):
        bus, dunst = session.start_bus(), Dunst(session)
        plugin.listen()
        wait_for(dunst.shown)
        session.end(bus)
        plugin.finish()


def test_the_tray_icon_shows_the_state_and_takes_clicks(session, sway, load):
    def on_screen(state):
        image = session.run("grim", "-t", "ppm", "-", text=False).stdout.split(b"\n", 3)[3]
        pixels = np.frombuffer(image, np.uint8).reshape(-1, 3)
        return (pixels == list(bytes.fromhex(LOOKS[state][0]))).all(axis=1).sum() > 100

    session.start_bus()
    dunst = Dunst(session)
    plugin = load(sounds=False)
    wait_for(lambda: plugin.status.endswith("notifications"))
    config = session.root / "waybar"
    config.write_text(json.dumps({"modules-right": ["tray"], "tray": {"icon-size": 44}}))
    session.spawn("waybar", "--config", config)
    wait_for(lambda: on_screen("idle"))
    plugin.listen()
    wait_for(lambda: on_screen("listening") and plugin.status.endswith("tray icon"))
    assert dunst.shown() == 0
    plugin.finish()
    wait_for(lambda: not on_screen("listening"))

    watcher = (WATCHER, "/StatusNotifierWatcher", WATCHER)
    [item] = busctl(session, "get-property", *watcher, "RegisteredStatusNotifierItems")
    name = item.partition("/")[0]
    menu = (name, busctl(session, "get-property", name, *ITEM, "Menu"), "com.canonical.dbusmenu")
    _, (_, _, entries) = busctl(session, "call", *menu, "GetLayout", "iias", "0", "1", "0")
    cancel, labels, _ = entries[-1]["data"]
    assert labels["label"]["data"] == "Cancel the dictation"
    busctl(session, "call", name, *ITEM, "Activate", "ii", "0", "0")
    busctl(session, "call", *menu, "Event", "isvu", str(cancel), "clicked", "i", "0", "0")
    assert plugin.host.commands == ["toggle", "cancel"]
