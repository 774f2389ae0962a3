"""The keystrokes plugin in the test's own process, called hook by hook as the daemon calls it."""

import contextlib
import subprocess
import sys
import time

import pytest

import granited
from tests.support.session import wait_for

TEXT = 'Grüße, ça va? "Año" 3.14 € 日本語 😀 Привет! <z|y> @x_1'

DICTATE_FOREVER = """
import sys, threading
from granited.testing import Desk
from granited_plugins import keystrokes

desk = Desk([keystrokes])
keystrokes.describe_target()
keystrokes.on_commit(sys.stdin.buffer.read().decode())
threading.Event().wait()
"""


def spawn_dictation(session, text, env=None):
    """Another process with the plugin, which commits `text` and never stops."""
    process = session.spawn(sys.executable, "-c", DICTATE_FOREVER, env=env, stdin=subprocess.PIPE)
    with process.stdin as pipe:
        pipe.write(text.encode())
    return process


class Keystrokes(contextlib.ExitStack):
    """Loads the plugin inside `session`, and stands in for the daemon as its `granited.Host`."""

    def __init__(self, session, **settings):
        super().__init__()
        from granited_plugins import keystrokes

        self.plugin = keystrokes
        self.reports = []
        self.report = self.reports.append
        self.waiting = contextlib.nullcontext
        self.locked = self.concealed = False
        self.state_dir = session.home / "state"
        self._settings = granited.Settings(settings)
        self.monkeypatch = self.enter_context(pytest.MonkeyPatch.context())
        session.enter_here(self.monkeypatch)
        keystrokes.on_load(self._settings, self)
        self.callback(keystrokes.on_unload)
        self.commit, self.partial = keystrokes.on_commit, keystrokes.on_partial
        self.erase, self.submit = keystrokes.on_erase, keystrokes.on_submit

    def conceal(self):
        self.concealed = True

    def start(self, profile=None):
        target = self.plugin.describe_target()
        self.plugin.on_start(granited.Dictation(1, profile=profile), self._settings)
        return target

    def stop(self, reason="stop"):
        self.plugin.on_stop(reason)

    def dictate(self, *commits):
        """One whole dictation. Returns its target."""
        target = self.start()
        for text in commits:
            self.commit(text)
        self.stop()
        return target

    def let_the_desktop_go_idle(self):
        """Wayland tells of the user's input only once it has had a millisecond with none."""
        time.sleep(0.1)

    def wait_report(self, part):
        wait_for(lambda: part in "\n".join(self.reports), what=f"a report with {part!r}")
