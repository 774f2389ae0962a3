"""Every event goes through here, so that all subscribers see one order."""

import contextlib
import logging
from collections.abc import Callable, Iterator

from granited.events import Error, Event
from granited.service.logs import log_fault

log = logging.getLogger(__name__)


class Publisher:
    def __init__(self) -> None:
        self._subscribers: list[Callable[[Event], None]] = []
        self.last_problem: str | None = None

    @contextlib.contextmanager
    def subscribed(self, subscriber: Callable[[Event], None]) -> Iterator[None]:
        self._subscribers.append(subscriber)
        try:
            yield
        finally:
            self._subscribers.remove(subscriber)

    def publish(self, *events: Event) -> None:
        for event in events:
            if isinstance(event, Error):
                log.warning("%s", event.message)
                self.last_problem = event.message
            for subscriber in self._subscribers:
                try:
                    subscriber(event)
                except Exception as error:
                    log_fault(error)

    def report(self, message: str, dictation: int | None = None) -> None:
        """Tell the user what went wrong."""
        # A file name need not be UTF-8, but JSON and D-Bus must be.
        self.publish(Error(message.encode(errors="backslashreplace").decode(), id=dictation))
