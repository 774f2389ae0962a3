"""The daemon's log. An exception's message might quote dictated text, so it is left out."""

import asyncio
import contextlib
import logging
import sys
import threading
import traceback
from typing import Any

from granited.cli.terminal import printable

log = logging.getLogger("granited")


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")


class _CurrentStderr(logging.Handler):
    """A live view replaces sys.stderr, to keep lines from tearing it."""

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):
            print(self.format(record), file=sys.stderr, flush=True)


def start_logging() -> None:
    handler = _CurrentStderr()
    handler.setFormatter(PrivateFormatter("granited: %(message)s"))
    logging.basicConfig(handlers=[handler])
    log.setLevel(logging.INFO)
    sys.excepthook = lambda _kind, error, _trace: log_fault(error)
    threading.excepthook = lambda raised: log_fault(raised.exc_value)


def log_fault(error: BaseException | None) -> None:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            log_fault(inner)
    else:
        log.error("internal error", exc_info=error)


def log_loop_fault(_loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """In place of asyncio's handler, which prints the arguments and results of callbacks."""
    # A write to a peer that has just gone is reported where the connection is read.
    if not isinstance(context.get("exception"), ConnectionError):
        log_fault(context.get("exception"))
