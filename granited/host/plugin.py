"""One plugin, kept from harming the daemon or the other plugins."""

import contextlib
import threading
import time
import traceback
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from granited.errors import ConfigError, DeliveryError
from granited.host.discovery import Source
from granited.host.hooks import Hooks, MisuseError
from granited.host.link import Daemon, Link
from granited.host.thread import QUEUE_LIMIT, HookThread, QueueFullError

HANG_SECONDS = 10.0
UNLOAD_SECONDS = 3.0
REPEAT_REPORT_SECONDS = 30


class Plugin:
    def __init__(self, source: Source, daemon: Daemon) -> None:
        self.source = source
        self.name = source.name
        self.thread = HookThread(source.name)
        self.link = Link(self, daemon)
        self.running = True
        self.failure: str | None = None
        self.enabled_by_default = True
        self._daemon = daemon
        self._hooks: Hooks | None = None
        self._needs_unload = False
        self._doing = ""
        self._reported: dict[str, float] = {}
        self._stopping = threading.Lock()

    def import_hooks(self) -> None:
        def run() -> None:
            module = self.source.load()
            self.enabled_by_default = bool(getattr(module, "ENABLED_BY_DEFAULT", True))
            self._hooks = Hooks(module)

        self.wait(self.submit("import", run))

    def load(self, first_calls: Callable[[], object]) -> None:
        """Raises ConfigError, since bad settings are the user's to mend and no fault of ours."""

        def run() -> ConfigError | None:
            self._needs_unload = True
            try:
                first_calls()
            except ConfigError as error:
                return error
            return None

        if error := self.wait(self.submit("on_load", run)):
            raise error

    def implements(self, hook: str) -> bool:
        return self.running and self._hooks is not None and hook in self._hooks

    def call_here(self, hook: str, **arguments: object) -> Any:
        """Only for code that runs on the plugin's thread."""
        return self._hooks.call(hook, **arguments) if self._hooks else None

    def call(self, hook: str, kind: Hashable = None, **arguments: object) -> Future[Any]:
        return self.submit(hook, lambda: self.call_here(hook, **arguments), kind)

    def submit[T](
        self, doing: str, call: Callable[[], T], kind: Hashable = None
    ) -> Future[T | None]:
        """Run the plugin's code on its thread. The future gives None if it fails."""
        try:
            return self.thread.submit(lambda: self._guarded(doing, call), kind)
        except QueueFullError:
            self.set_aside(f"it fell {QUEUE_LIMIT} calls behind")
            return self.submit(doing, call)

    def wait[T](self, future: Future[T | None], deadline: float = float("inf")) -> T | None:
        """The result, or None if the plugin fails, hangs or misses the monotonic deadline."""
        while self.running and not future.done() and (left := deadline - time.monotonic()) > 0:
            with contextlib.suppress(TimeoutError):
                future.result(min(left, 0.1))
            self.check_for_hang()
        return future.result() if future.done() else None

    def drain(self, deadline: float = float("inf")) -> None:
        self.wait(self.submit("", lambda: None), deadline)

    def check_for_hang(self) -> None:
        if self.running and self.thread.busy_seconds > HANG_SECONDS:
            self.set_aside(f"it hung for {HANG_SECONDS:g} s in {self._doing}")
            self.thread.interrupt()

    def report(self, message: str) -> None:
        """Say each thing once: a failing output would otherwise complain at every word."""
        since = time.monotonic() - REPEAT_REPORT_SECONDS
        recent = {text: at for text, at in self._reported.copy().items() if at > since}
        if message not in recent:
            self._reported = recent | {message: time.monotonic()}
            self._daemon.report(f"{self.name}: {message}")

    def forget_reports(self) -> None:
        self._reported = {}

    def set_aside(self, reason: str) -> None:
        if self._stop(reason):
            self._daemon.report(f"plugin {self.name} is set aside: {reason}")

    def close(self) -> None:
        """Let the plugin finish what is queued, if it is quick about it, and unload it."""
        self.drain(time.monotonic() + UNLOAD_SECONDS)
        self._stop(None)
        if self.thread.busy_seconds < HANG_SECONDS:
            self.thread.join(UNLOAD_SECONDS)

    def _stop(self, failure: str | None) -> bool:
        with self._stopping:
            if not self.running:
                return False
            self.failure, self.running = failure, False
        self.thread.close(self._unload)
        return True

    def _unload(self) -> None:
        if self._needs_unload:
            self._guarded("on_unload", lambda: self.call_here("on_unload"))

    def _guarded[T](self, doing: str, call: Callable[[], T]) -> T | None:
        self._doing = doing
        try:
            return call()
        except MisuseError as error:
            self.set_aside(str(error))
        except BaseException as error:  # sys.exit() in a plugin must not end its thread unnoticed
            loading = doing in ("import", "on_load")
            if isinstance(error, DeliveryError | ConfigError) and not loading:
                self.report(str(error))
            elif self.running:
                self.set_aside(f"{doing} raised {self._describe(error)}")
            elif self.failure is None:
                self.report(f"{doing} raised {self._describe(error)}")
        return None

    def _describe(self, error: BaseException) -> str:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename[0] != "<"]
        place = error if isinstance(error, SyntaxError) else frames[-1]
        described = f"{type(error).__name__} at {Path(place.filename or '').name}:{place.lineno}"
        if self._daemon.has_dictated and not self._daemon.show_messages:
            return described
        message = traceback.format_exception_only(error)[-1].partition(":")[2]
        return " ".join(f"{described}: {message}".split()).rstrip(":")
