"""The real daemon, in a throwaway session."""

import contextlib
import threading

import psutil
import pytest

from granited.client import Client
from granited.errors import RefusedError
from tests.support.session import GRANITED, wait_for

FIRST_LOAD_SECONDS = 170


class Daemon:
    """`granited serve`, with every event that it sends kept in `events`.

    Start the session's bus, audio server and display first, if it is to find them.
    """

    def __init__(self, session, *, ready=True, command=(GRANITED, "serve"), **options):
        self.session = session
        self.socket = session.runtime / "granited/control.sock"
        self.client = Client(str(self.socket))
        self.request = self.client.request
        self.process = session.spawn(*command, **options)
        self.events = []
        watching = wait_for(self._watch, what="the socket")
        threading.Thread(target=self._collect, args=[watching], daemon=True).start()
        if ready:
            self.wait_state("idle", FIRST_LOAD_SECONDS)

    @property
    def log(self):
        return self.process.log.read_text(encoding="utf-8")

    @property
    def state(self):
        return self.request("status")["state"]

    def wait_state(self, state, timeout=30):
        wait_for(lambda: self._alive() and self.state == state, timeout, f"state {state}")

    def seen(self, kind, **fields):
        """The events so far of one kind, and with these values."""
        wanted = {"event": kind, **fields}.items()
        return [event for event in list(self.events) if wanted <= event.items()]

    def wait_event(self, kind, timeout=60, **fields):
        """The first such event. Call `events.clear()` to forget earlier ones."""
        what = f"{kind} {fields}"
        return wait_for(lambda: self.seen(kind, **fields), timeout, what)[0]

    def wait_error(self, part):
        def errors():
            return [event for event in self.seen("error") if part in event["message"]]

        return wait_for(errors, what=f"an error with {part!r}")[0]

    def workers(self):
        """The processes that run the model."""
        workers = []
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if "granited.inference.worker" in child.cmdline():
                    workers.append(child)
        return workers

    def end(self):
        self.session.end(self.process)

    def _alive(self):
        assert self.process.poll() is None, f"the daemon exited:\n{self.log}"
        return True

    def _watch(self):
        with contextlib.suppress(RefusedError):
            return self._alive() and self.client.watch()

    def _collect(self, watching):
        with contextlib.suppress(RefusedError):
            for event in watching:
                self.events.append(event)


@pytest.fixture
def daemon(session):
    """An idle daemon with no bus, display or microphone."""
    return Daemon(session)
