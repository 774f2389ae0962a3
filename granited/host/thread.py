"""One plugin's thread, and the bounded queue that feeds it."""

import contextlib
import ctypes
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from typing import Any

QUEUE_LIMIT = 1000


class QueueFullError(Exception):
    """Calls arrive faster than the plugin takes them."""


class HookThread:
    """Runs calls in order. The future of one that is dropped gives None.

    Unlike an executor's, the thread does not hold up the exit of the process when it hangs.
    """

    def __init__(self, name: str) -> None:
        self._changed = threading.Condition()
        self._queue: dict[Hashable, tuple[Callable[[], Any], Future[Any]]] = {}
        self._closed = False
        self._busy_since: float | None = None
        self._thread = threading.Thread(target=self._run, name=f"plugin {name}", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return bool(self._queue) or self._busy_since is not None

    @property
    def busy_seconds(self) -> float:
        """How long the running call has taken so far."""
        since = self._busy_since
        return 0 if since is None else time.monotonic() - since

    def submit[T](self, call: Callable[[], T], kind: Hashable = None) -> Future[T | None]:
        """Queue a call. One with a `kind` makes a waiting call of the same kind obsolete."""
        future: Future[T | None] = Future()
        with self._changed:
            if self._closed:
                future.set_result(None)
                return future
            if obsolete := self._queue.pop(kind, None):
                obsolete[1].set_result(None)
            if len(self._queue) >= QUEUE_LIMIT:
                raise QueueFullError
            self._queue[kind or future] = (call, future)
            self._changed.notify()
        return future

    @contextlib.contextmanager
    def clock_stopped(self) -> Iterator[None]:
        if threading.current_thread() is not self._thread:
            yield
            return
        self._busy_since = float("inf")
        try:
            yield
        finally:
            self._busy_since = time.monotonic()

    def close(self, last_call: Callable[[], object]) -> None:
        """Drop what waits, and end after one last call."""
        with self._changed:
            if not self._closed:
                for _, future in self._queue.values():
                    future.set_result(None)
                self._queue = {"last": (last_call, Future())}
                self._closed = True
                self._changed.notify()

    def interrupt(self) -> None:
        """End a call that spins, and would take a core for ever. One that blocks stays put."""
        thread = ctypes.c_ulong(self._thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(self) -> None:
        while self._run_next():
            pass

    def _run_next(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._queue)
            call, future = self._queue.pop(next(iter(self._queue)))
            more = not self._closed
            self._busy_since = time.monotonic()
        result = call()
        self._busy_since = None
        future.set_result(result)
        return more
