"""Which profile a dictation has, and what each plugin's settings are under it."""

import difflib
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from granited import paths
from granited.config import Config, Settings
from granited.dictation import Target
from granited.errors import ConfigError, RefusedError

TERMINAL = "terminal"
"""Always exists. Plugins change their own defaults for it, and the config can override those."""


class _Switch(msgspec.Struct):
    enabled: bool | None = None


@dataclass(frozen=True)
class _SettingsWithProfiles(Settings):
    """Reading these checks the profiles too, so a mistake there shows at load and not in use."""

    profiles: tuple[Settings, ...] = ()

    def read[T](self, schema: type[T]) -> T:
        own = super().read(schema)
        for profile in self.profiles:
            profile.read(schema)
        return own


def check_profile(config: Config, name: str | None) -> None:
    known = sorted({TERMINAL, *config.profiles})
    if name is not None and name not in known:
        raise RefusedError(f"there is no profile {name!r}; there are: {', '.join(known)}")


def profile_for(config: Config, target: Target) -> str | None:
    for name, profile in config.profiles.items():
        if target.application in {application.lower() for application in profile.applications}:
            return name
    return TERMINAL if target.purpose == "terminal" else None


def is_enabled(config: Config, plugin: str, profile: str | None) -> bool | None:
    """None where the config does not say."""
    table = _table(config, plugin, profile)
    return replace(table, values={"enabled": table.values.get("enabled")}).read(_Switch).enabled


def switches(config: Config, plugin: str) -> set[bool | None]:
    return {is_enabled(config, plugin, profile) for profile in (None, *config.profiles)}


def check_tables(config: Config, plugins: list[str]) -> None:
    """Refuse a table for a plugin that does not exist, and a misspelt switch."""
    fields = {f"plugin{index}": name for index, name in enumerate(plugins)}
    known = msgspec.defstruct("Plugins", [(f, Any, None) for f in fields], rename=fields)
    groups = {f"profiles.{name}.plugins": p.plugins for name, p in config.profiles.items()}
    for where, tables in ({"plugins": config.plugins} | groups).items():
        Settings(tables, where, paths.config_file()).read(known)
        for plugin, table in tables.items():
            _check_switch(f"{where}.{plugin}", table)


def _check_switch(where: str, table: dict[str, Any]) -> None:
    """`enable = true` would pass unnoticed, since a plugin that is off checks nothing."""
    for key in table.keys() - {"enabled"}:
        if difflib.get_close_matches(key.lower(), ("enabled", "disabled"), cutoff=0.85):
            problem = f"unknown key {where}.{key}; did you mean 'enabled'?"
            raise ConfigError(f"{paths.config_file()}: {problem}")


def settings_for(config: Config, plugin: str, profile: str | None) -> Settings:
    table = _table(config, plugin, profile)
    return replace(table, values={k: v for k, v in table.values.items() if k != "enabled"})


def settings_at_load(config: Config, plugin: str) -> Settings:
    own = settings_for(config, plugin, None)
    profiles = tuple(settings_for(config, plugin, profile) for profile in config.profiles)
    return _SettingsWithProfiles(own.values, own.table, own.file, profiles)


def _table(config: Config, plugin: str, profile: str | None) -> Settings:
    values, table = config.plugins.get(plugin, {}), f"plugins.{plugin}"
    if profile in config.profiles and plugin in config.profiles[profile].plugins:
        values = _laid_over(values, config.profiles[profile].plugins[plugin])
        table = f"profiles.{profile}.{table}"
    return Settings(values, table, paths.config_file())


def _laid_over(under: Any, over: Any) -> Any:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _laid_over(under.get(key), value) for key, value in over.items()}
    return over
