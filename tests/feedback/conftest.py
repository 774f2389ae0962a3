import contextlib

import pytest
from granited_plugins import feedback

import granited


class Host:
    def __init__(self):
        self.commands = []
        self.control = self.commands.append


class Plugin:
    """The feedback plugin, called as the daemon would call it."""

    def __init__(self, **options):
        self.host = Host()
        feedback.on_load(granited.Settings(options), self.host)
        self.send = feedback.on_event

    @property
    def status(self):
        return feedback.describe_status().detail

    def listen(self):
        self.send(granited.StateChanged("listening"))
        self.send(granited.Level(-30))

    def finish(self, reason="stop"):
        self.send(granited.StateChanged("finishing"))
        self.send(granited.Done("", reason))
        self.send(granited.StateChanged("idle"))


@pytest.fixture
def load(session, monkeypatch):
    with contextlib.ExitStack() as stack:

        def load(**options):
            session.enter_here(monkeypatch)
            stack.callback(feedback.on_unload)
            return Plugin(**options)

        yield load
