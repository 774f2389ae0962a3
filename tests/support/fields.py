"""Real applications with one text field each, whose state a test can read."""

import contextlib
import itertools
import json
from pathlib import Path

from tests.support.session import wait_for

APPS = Path(__file__).with_name("apps")
SYSTEM_PYTHON = "/usr/bin/python3"  # The one that has the toolkits' bindings.
QUIET_CHROMIUM = (
    "--no-sandbox", "--no-first-run", "--disable-gpu", "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--password-store=basic",
    "--enable-logging=stderr",
)  # fmt: skip
_numbers = itertools.count()


class Field:
    """`app` is one of the names in `_command`, such as gtk, qt, terminal or chromium."""

    def __init__(self, session, app, env=None):
        self.session = session
        self.title = f"field-{next(_numbers)}-window"
        log = session.root / f"{self.title}.log"
        log.touch()
        self.process = session.spawn(*self._command(app, log), env=env)
        self.log = log if app == "terminal" else self.process.log
        wait_for(lambda: self.state, 90, f"{app} to start")

    def _command(self, app, log):
        wayland = "WAYLAND_DISPLAY" in self.session.env
        gtk = (SYSTEM_PYTHON, APPS / "gtk_field.py", self.title)
        terminal = ("foot", "-T", self.title) if wayland else ("xterm", "-T", self.title, "-e")
        platform = ("--ozone-platform=wayland", "--enable-wayland-ime") if wayland else ()
        qt = (SYSTEM_PYTHON, APPS / "qt_field.py", self.title)
        chromium = ("chromium", *QUIET_CHROMIUM, *platform, f"--user-data-dir={log}.profile")
        page = f"--app={(APPS / 'page.html').as_uri()}"
        return {
            "gtk": (*gtk, "3", "view"),
            "gtk4": (*gtk, "4", "view"),
            "entry": (*gtk, "3", "entry"),
            "password": (*gtk, "3", "password"),
            "gtk4-password": (*gtk, "4", "password"),
            "qt": (*qt, "view"),
            "qt-password": (*qt, "password"),
            "terminal": (*terminal, SYSTEM_PYTHON, APPS / "prompt.py", log),
            "chromium": (*chromium, f"{page}#{self.title}"),
            "chromium-password": (*chromium, f"{page}?password#{self.title}"),
        }[app]

    @property
    def state(self):
        """The last report: text, preedit, enters and focused; from GTK also chords and time."""
        whole_lines = self.log.read_bytes().rpartition(b"\n")[0]
        _, found, report = whole_lines.rpartition(b"STATE ")
        return json.JSONDecoder().raw_decode(report.decode(errors="replace"))[0] if found else {}

    def history(self):
        """Every report so far. Not for Chromium, which logs more around them."""
        lines = self.log.read_text().split("\n")[:-1]
        return [json.loads(line[6:]) for line in lines if line.startswith("STATE ")]

    @property
    def text(self):
        return self.state["text"]

    def expect(self, text=None, timeout=30, **state):
        """Wait until the field holds exactly this text, and has these other values."""
        wanted = state if text is None else state | {"text": text}

        def found():
            state = self.state
            return {key: state[key] for key in wanted}

        with contextlib.suppress(AssertionError):
            wait_for(lambda: found() == wanted, timeout)
        assert found() == wanted

    def close(self):
        self.session.end(self.process)
