"""A plugin's hooks, checked by pluggy against their specifications."""

import difflib
import inspect
from typing import Any

import pluggy

from granited import hookspecs
from granited.errors import GranitedError


class MisuseError(GranitedError):
    """The plugin broke a rule of the API. The message is ours, so it holds no dictated text."""


class Hooks:
    """Each plugin has a manager to itself, since one pluggy call stops at the first exception."""

    def __init__(self, plugin: object) -> None:
        manager = pluggy.PluginManager("granited")
        manager.add_hookspecs(hookspecs)
        known = list(vars(manager.hook))
        try:
            manager.register(plugin, "plugin")
        except pluggy.PluginValidationError as error:
            raise MisuseError(" ".join(str(error).split())) from None
        self._callers = {caller.name: caller for caller in manager.get_hookcallers(plugin) or ()}
        if not self._callers:
            raise MisuseError("it has no function marked with @granited.hookimpl")
        for name, caller in self._callers.items():
            for implementation in caller.get_hookimpls():
                if name not in known and not implementation.optionalhook:
                    nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
                    raise MisuseError(f"there is no hook {name}; did you mean {nearest}?")
                if inspect.iscoroutinefunction(implementation.function):
                    raise MisuseError(f"{name} is async; hooks are plain functions")

    def __contains__(self, hook: str) -> bool:
        return hook in self._callers

    def call(self, hook: str, **arguments: object) -> Any:
        results = self._callers[hook](**arguments) if hook in self else []
        return results[0] if results else None
