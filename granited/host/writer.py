"""One dictation on its way through the processors and out to the outputs."""

import time
from collections.abc import Hashable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from granited.dictation import Dictation, Target
from granited.events import Commit, Done, Erase, Event, Partial, Reason, Submit
from granited.host import profiles
from granited.host.plugin import Plugin
from granited.host.registry import Registry
from granited.streaming.heard import Heard

TARGET_SECONDS = 2.0
BYSTANDER_SECONDS = 2.0
"""How long the end of a dictation waits for outputs other than the one that types."""


class Writer:
    """Call `open`, `write` and `finish` in that order, from one thread at a time."""

    def __init__(self, registry: Registry, id: int, profile: str | None, outputs: bool) -> None:
        profiles.check_profile(registry.config, profile)
        self.dictation = Dictation(id, registry.config.languages, profile, outputs=outputs)
        self.text = ""
        self.muted = registry.daemon.locked
        """Set from any thread: no more text reaches the outputs, even if it is queued already."""
        self.secret = False
        """The target is a password field, so nobody gets the text."""
        self.concealed = False
        """It is one, or may have become one: at most the typists and `last` get the text."""
        self.plugins = registry.enabled(profile)
        self._registry = registry
        self._outputs: list[Plugin] = []
        self._typists: list[Plugin] = []
        registry.daemon.conceal = self._conceal

    def open(self) -> Dictation:
        registry, profile = self._registry, self.dictation.profile
        for plugin in registry.plugins:
            plugin.forget_reports()
        target = self._ask_for_target() if self.dictation.outputs else Target()
        profile = profile or profiles.profile_for(registry.config, target)
        self.dictation = replace(
            self.dictation, languages=registry.config.languages, profile=profile, target=target
        )
        self.plugins = registry.enabled(profile)
        if self.dictation.outputs:
            # One that was asked may have taken over the input method, and needs its on_stop.
            self._outputs = list(dict.fromkeys(self._typists + self.plugins))
        for plugin in self._having("on_start"):
            settings = registry.settings(plugin, profile)
            plugin.call("on_start", dictation=self.dictation, settings=settings)
        self._chain = registry.chain(self.dictation)
        return self.dictation

    @property
    def listens_for(self) -> tuple[str, ...]:
        return self._chain.listens_for

    def write(self, heard: Heard) -> list[Event]:
        events = self._deliver(self._chain.feed(heard))
        self.text = self._chain.text
        return events

    def finish(self, reason: Reason) -> list[Event]:
        """Let go of held words, or take the text back, and wait until the outputs have it."""
        self.muted |= reason == "lock"
        events = self._deliver(self._chain.cancel() if reason == "cancel" else self._chain.finish())
        self.text = self._chain.text
        # Typists first: their last words may meet a password field.
        self._stop(self._typists, reason, float("inf"))
        self._stop([p for p in self._outputs if p not in self._typists], reason, BYSTANDER_SECONDS)
        return [*events, Done(self.text, reason, id=self.dictation.id)]

    def _ask_for_target(self) -> Target:
        asked = self._registry.enabled(self.dictation.profile)
        self._typists = [plugin for plugin in asked if plugin.implements("describe_target")]
        answers = {plugin: plugin.call("describe_target") for plugin in self._typists}
        for answer in answers.values():
            answer.add_done_callback(self._heed_password)  # also when it comes too late
        deadline = time.monotonic() + TARGET_SECONDS
        results = [plugin.wait(answer, deadline) for plugin, answer in answers.items()]
        targets = [result for result in results if isinstance(result, Target)]
        return max(targets, key=lambda target: target.purpose == "password", default=Target())

    def _heed_password(self, answer: Future[object]) -> None:
        target = answer.result()
        if isinstance(target, Target) and target.purpose == "password":
            self.secret = self.concealed = True
            self._registry.daemon.report("granited writes nothing into a password field")

    def _conceal(self) -> None:
        self.concealed = True

    def _may_read(self, plugin: Plugin) -> bool:
        if self.secret or plugin not in self.plugins:
            return False
        return plugin in self._typists or not self.concealed

    def _deliver(self, events: Sequence[Event]) -> list[Event]:
        for event in events:
            match event:
                case Partial(text=text):
                    self._send("on_partial", kind=("partial", self.dictation.id), text=text)
                case Commit(text=text):
                    self._send("on_commit", text=text)
                case Erase(count=count):
                    self._send("on_erase", count=count)
                case Submit():
                    self._send("on_submit")
        return list(events)

    def _send(self, hook: str, kind: Hashable = None, **arguments: object) -> None:
        def run(plugin: Plugin) -> None:
            if self._may_read(plugin) and not self.muted:
                plugin.call_here(hook, **arguments)

        for plugin in self._having(hook):
            plugin.submit(hook, partial(run, plugin), kind)

    def _stop(self, plugins: list[Plugin], reason: Reason, seconds: float) -> None:
        def run(plugin: Plugin) -> None:
            text = self.text if self._may_read(plugin) else ""
            plugin.call_here("on_stop", text=text, reason="lock" if self.muted else reason)

        deadline = time.monotonic() + seconds
        for plugin, end in [(p, p.submit("on_stop", partial(run, p))) for p in plugins]:
            plugin.wait(end, deadline)

    def _having(self, hook: str) -> list[Plugin]:
        return [plugin for plugin in self._outputs if plugin.implements(hook)]
