"""Plugins without a daemon."""

import contextlib
from typing import Self

from granited.cli.terminal import print_error
from granited.config import Config
from granited.dictation import Dictation
from granited.host.link import Daemon
from granited.host.profiles import check_profile
from granited.host.registry import PluginStatus, Registry
from granited.text.chain import Chain


class Processors:
    """The plugins that rewrite text, with no output started."""

    def __init__(self, config: Config) -> None:
        self._registry = Registry(Daemon(report=print_error), processors_only=True)
        self._registry.load(config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._registry.close()

    def chain(self, id: int, profile: str | None = None) -> Chain:
        config = self._registry.config
        check_profile(config, profile)
        return self._registry.chain(Dictation(id, config.languages, profile, outputs=False))


def try_plugins(config: Config, *, processors_only: bool = False) -> list[PluginStatus]:
    """Load the plugins as a daemon would, see how each does, and unload them.

    Only processors are safe beside a daemon, whose outputs hold the input method and the tray.
    """
    registry = Registry(Daemon(report=lambda message: None), processors_only=processors_only)
    with contextlib.closing(registry):
        registry.load(config)
        return registry.statuses(seconds=5)
