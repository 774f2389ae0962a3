"""config/config.toml and docs/configuration.md against the settings that the code really reads."""

import json
import re
import tomllib
from dataclasses import asdict, is_dataclass
from pathlib import Path

import msgspec
import pytest

from granited.config import Config, Settings, load_config
from granited.host.discovery import installed
from granited.host.offline import try_plugins
from granited.setup.files import default_config

MANUAL = (Path(__file__).parents[2] / "docs/configuration.md").read_text(encoding="utf-8")


def flat(table, prefix=""):
    keys = {}
    for name, value in table.items():
        inner = isinstance(value, dict)
        keys |= flat(value, f"{prefix}{name}.") if inner else {prefix + name: value}
    return keys


def as_table(settings):
    return json.loads(msgspec.json.encode(asdict(settings) if is_dataclass(settings) else settings))


@pytest.fixture
def defaults(session, monkeypatch):
    session.enter_here(monkeypatch)
    tables = {}
    read = Settings.read

    def recording(settings, schema):
        result = read(settings, schema)
        if schema.__module__.startswith("granited_plugins."):
            tables[settings.table.removeprefix("plugins.")] = as_table(result)
        return result

    with monkeypatch.context() as patch:
        patch.setattr(Settings, "read", recording)
        try_plugins(Config(plugins={source.name: {"enabled": True} for source in installed()}))
    plugins = {
        status.name: {"enabled": status.state != "disabled"} | tables.get(status.name, {})
        for status in try_plugins(Config())
    }
    return flat(as_table(Config()) | {"plugins": plugins})


def test_the_commented_file_shows_every_setting_with_its_real_default(defaults):
    uncommented = re.sub(r"^# ", "", default_config(), flags=re.MULTILINE)
    assert flat(tomllib.loads(uncommented)) == defaults


def test_the_manual_has_every_setting_with_its_real_default(defaults):
    rows = re.findall(r"^\| `([a-z_]+\.[a-z_.]+)` \| `(.*?)` \|", MANUAL, re.MULTILINE)
    assert {key: json.loads(value) for key, value in rows} == {
        key: value for key, value in defaults.items() if not key.endswith((".enabled", "languages"))
    }


@pytest.mark.parametrize(
    "example", [default_config(), *re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)], ids=len
)
def test_every_example_loads(session, monkeypatch, example):
    session.enter_here(monkeypatch)
    session.configure(example)
    assert "failed" not in {status.state for status in try_plugins(load_config())}
