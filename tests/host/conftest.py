import asyncio
import sys
import textwrap
import time

import pytest

from granited.config import load_config
from granited.host import discovery, plugin
from granited.host.plugins import PluginHost
from granited.streaming.heard import Heard

PRELUDE = """
import itertools, sys, threading, time
import granited
from granited import hookimpl
calls = []
gate = threading.Event()
"""
RECORDER = """
target = granited.Target()

@hookimpl
def describe_target(): return target
@hookimpl
def on_start(dictation, settings): calls.append(("start", dictation.profile, settings.values))
@hookimpl
def on_partial(text): calls.append(("partial", text))
@hookimpl
def on_commit(text): calls.append(("commit", text))
@hookimpl
def on_erase(count): calls.append(("erase", count))
@hookimpl
def on_stop(text, reason): calls.append(("stop", text, reason))
@hookimpl
def on_repeat(text): calls.append(("repeat", text))
"""


class Bench:
    """A plugin host with drop-in files alone, driven as the daemon drives it."""

    def __init__(self, session):
        self.session = session
        self.errors = []
        self.commands = []
        self.host = PluginHost(self.errors.append, self.commands.append)
        self.names = set()
        self.dictations = 0

    def add(self, name, source=RECORDER):
        file = self.session.config_dir / "plugins" / f"{name}.py"
        file.parent.mkdir(exist_ok=True)
        file.write_text(PRELUDE + textwrap.dedent(source), encoding="utf-8")
        self.names.add(name)

    def __getitem__(self, name):
        return sys.modules[f"granited_drop_in_{name}"]

    async def load(self, config=""):
        self.session.configure(textwrap.dedent(config))
        await self.host.load(load_config())

    def begin(self, **options):
        self.dictations += 1
        return self.host.begin(self.dictations, **options)

    async def dictate(self, *commits, reason="stop", **options):
        writing = self.begin(**options)
        for part in commits:
            self.publish(await writing.write(Heard(part) if isinstance(part, str) else part))
        self.publish(await writing.finish(reason))
        return writing.text

    def publish(self, events):
        for event in events:
            self.host.broadcast(event)

    async def statuses(self):
        return {status.name: status for status in await self.host.statuses()}

    async def until(self, probe):
        deadline = time.monotonic() + 30
        while not probe():
            assert time.monotonic() < deadline, self.errors
            await asyncio.sleep(0.005)


@pytest.fixture
async def bench(session, monkeypatch):
    session.enter_here(monkeypatch)
    monkeypatch.setattr(discovery, "installed", list)
    bench = Bench(session)
    yield bench
    for name in bench.names:
        if gate := getattr(sys.modules.pop(f"granited_drop_in_{name}", None), "gate", None):
            gate.set()
    await bench.host.close()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(plugin, "HANG_SECONDS", 1.0)
