"""Keeps each dictation in a file that only its owner can read. Off by default."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Annotated

import msgspec

import granited
from granited_plugins.filelog.log import Entry, Log

ENABLED_BY_DEFAULT = False


class Retention(msgspec.Struct, frozen=True):
    keep_entries: Annotated[int, msgspec.Meta(ge=1)] = 10_000
    keep_days: Annotated[float, msgspec.Meta(ge=0, le=36_500)] = 30
    """0 means for ever."""


_log: Log
_retention: Retention
_application: str | None = None


@granited.hookimpl
def on_load(settings: granited.Settings, host: granited.Host) -> None:
    global _log, _retention
    _log, _retention = Log(host.state_dir), settings.read(Retention)
    # The first dictation reports it, and a full disk now is no reason to stay off for good.
    with contextlib.suppress(granited.DeliveryError), _writing():
        _prune()


@granited.hookimpl
def describe_status() -> granited.Status:
    return granited.Status(f"keeping dictations in {_log.file}")


@granited.hookimpl
def on_start(dictation: granited.Dictation) -> None:
    global _application
    _application = dictation.target.application


@granited.hookimpl
def on_stop(text: str) -> None:
    if text.strip():
        now = datetime.now().astimezone().replace(microsecond=0)
        with _writing():
            _log.append(Entry(version=1, time=now, text=text, application=_application))
            _prune()


def _prune() -> None:
    days = _retention.keep_days
    _log.prune(_retention.keep_entries, datetime.now(UTC) - timedelta(days) if days else None)


@contextlib.contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise granited.DeliveryError(f"cannot write {_log.file}: {error.strerror}") from None
