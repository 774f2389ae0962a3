"""`granited watch` in a real terminal, and the Waybar module in real Waybar, on scripted events."""

import json
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.session import GRANITED, wait_for

WAYBAR = Path(__file__).parents[2] / "contrib/waybar"
HOSTILE = " <b>R&D</b> [red]\x1b]0;title\x07\x9b"


class Script:
    """The daemon's end of a `watch` connection."""

    def __init__(self, session):
        (session.runtime / "granited").mkdir()
        self.session = session
        self.listener = session.enter_context(socket.socket(socket.AF_UNIX))
        self.listener.bind(str(session.runtime / "granited/control.sock"))
        self.listener.listen()
        self.listener.settimeout(30)

    def accept(self):
        self.connection = self.session.enter_context(self.listener.accept()[0])
        assert json.loads(self.connection.recv(100)) == {"cmd": "watch"}
        self.connection.sendall(b'{"ok": true}\n')
        self.send("state", state="listening")

    def send(self, event, **fields):
        self.connection.sendall(json.dumps({"event": event, **fields}).encode() + b"\n")


@pytest.fixture
def script(session):
    return Script(session)


def test_watch_shows_state_level_and_grey_and_solid_text(session, script):
    tmux = ("tmux", "-u", "-S", session.root / "tmux")

    def screen(*options):
        return session.run(*tmux, "capture-pane", "-p", *options).stdout.strip()

    session.run(*tmux, "new-session", "-d", "-x", "60", "-y", "20", GRANITED, "watch", check=True)
    session.callback(session.run, *tmux, "kill-server")
    script.accept()
    script.send("commit", text="Ask not wrong")
    script.send("erase", count=6)
    script.send("from the future")
    script.send("partial", text=" what")
    script.send("level", db=-30)
    wait_for(lambda: screen() == "Ask not what\n● listening " + "█" * 12 + "·" * 12)
    assert screen("-e").startswith("Ask not\x1b[38;5;244m what")

    script.send("commit", text=" 日本語" * 2000 + " end")
    wait_for(lambda: "end\n● listening" in screen())
    assert len(screen().splitlines()) == 7
    script.send("error", message="no microphone")
    script.send("done", text=HOSTILE, reason="stop")
    script.send("state", state="idle")
    shown = "no microphone\n<b>R&D</b> [red]\\x1b]0;title\\x07\\x9b\n● idle      " + "·" * 24
    wait_for(lambda: screen() == shown)


def test_watch_json_gives_each_event_and_says_when_the_daemon_goes(session, script):
    watch = session.spawn(GRANITED, "watch", "--json", stdout=subprocess.PIPE)
    script.accept()
    script.send("commit", text=HOSTILE)
    script.connection.close()
    lines = watch.communicate()[0].decode().splitlines()
    assert json.loads(lines[1]) == {"event": "commit", "text": HOSTILE}
    assert lines[1].isprintable()
    assert watch.returncode == 1
    assert watch.log.read_text() == "granited: the daemon closed the connection\n"


def test_the_waybar_module_escapes_text_and_outlives_the_daemon(session, script):
    module = session.spawn(WAYBAR / "granited-waybar", stdout=subprocess.PIPE)
    script.accept()
    script.send("level", db=-30)
    script.send("partial", text=HOSTILE)
    script.send("done", text="", reason="cancel")
    script.send("error", message="a < b")
    script.connection.close()
    updates = list(map(json.loads, module.communicate()[0].splitlines()))
    assert [update["class"] for update in updates] == ["listening"] * 4 + ["off"]
    assert updates[1]["text"] == "● &lt;b&gt;R&amp;D&lt;/b&gt; [red] ]0;title"
    assert updates[3] == {"text": "●", "class": "listening", "tooltip": "granited: a &lt; b"}


def test_waybar_shows_the_module_as_shipped(session, sway, script):
    def red_pixels():
        return session.run("grim", "-t", "ppm", "-", text=False).stdout.count(b"\xed\x33\x3b")

    session.start_bus()
    session.spawn(
        "waybar", "--config", WAYBAR / "config.jsonc", "--style", WAYBAR / "style.css",
        env={"PATH": f"{WAYBAR}:{session.env['PATH']}"},
    )  # fmt: skip
    script.accept()
    dot = wait_for(red_pixels)
    script.send("partial", text=HOSTILE + " ████")
    wait_for(lambda: red_pixels() > 3 * dot)
    script.send("state", state="idle")
    wait_for(lambda: not red_pixels())
