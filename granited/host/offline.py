"""The processors without a daemon, and with no output started."""

import sys
from typing import Self

from granited.config import Config
from granited.dictation import Dictation
from granited.host.link import Daemon
from granited.host.profiles import check_profile
from granited.host.registry import Registry
from granited.text.chain import Chain


class Processors:
    def __init__(self, config: Config) -> None:
        daemon = Daemon(report=lambda message: print(f"granited: {message}", file=sys.stderr))
        self._registry = Registry(daemon, processors_only=True)
        self._registry.load(config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._registry.close()

    def chain(self, id: int, profile: str | None = None) -> Chain:
        config = self._registry.config
        check_profile(config, profile)
        return self._registry.chain(Dictation(id, config.languages, profile, outputs=False))
