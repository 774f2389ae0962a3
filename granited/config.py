"""The config file: its tables, and errors that name the file, the key and the nearest valid one."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
from msgspec import inspect

from granited import paths
from granited.audio.settings import MicrophoneSettings
from granited.errors import ConfigError
from granited.hotkeys.settings import HotkeySettings
from granited.model.settings import ModelSettings
from granited.streaming.settings import DictationSettings

Language = Literal["en", "fr", "de", "es", "pt", "it", "ja"]


@dataclass(frozen=True)
class Settings:
    """One table of a TOML file, such as a plugin's `[plugins.NAME]`."""

    values: Mapping[str, Any] = field(default_factory=dict)
    table: str = ""
    file: Path = Path("config.toml")

    def read[T](self, schema: type[T]) -> T:
        """Check the table against a dataclass or msgspec struct, and return it as one."""
        self._refuse_unknown(self.values, inspect.type_info(schema), self.table)
        return self._convert(self.values, schema, self.table)

    def _convert[T](self, value: object, schema: type[T], key: str) -> T:
        try:
            return msgspec.convert(value, schema)
        except msgspec.ValidationError as error:
            problem, _, where = str(error).partition(" - at `$")
            key = (key + where.rstrip("`")).lstrip(".")
            raise ConfigError(f"{self.file}: {key}: {problem}") from None

    def _refuse_unknown(self, value: object, kind: inspect.Type, key: str) -> None:
        match kind, value:
            case inspect.StructType(fields=fields) | inspect.DataclassType(fields=fields), dict():
                known = {entry.encode_name: entry.type for entry in fields}
                for name, inner in value.items():
                    inner_key = f"{key}.{name}".lstrip(".")
                    if name not in known:
                        raise self._unknown(f"unknown key {inner_key}", name, list(known))
                    self._refuse_unknown(inner, known[name], inner_key)
            case inspect.DictType(value_type=inner_kind), dict():
                for name, inner in value.items():
                    self._refuse_unknown(inner, inner_kind, f"{key}.{name}")
            case inspect.CollectionType(item_type=inner_kind), list():
                for inner in value:
                    self._refuse_unknown(inner, inner_kind, key)
            case inspect.LiteralType(values=choices), str() if value not in choices:
                raise self._unknown(f"{key} cannot be {value!r}", value, list(map(str, choices)))
            # msgspec refuses these too, but would not name a key that the user chose.
            case inspect.DictType() | inspect.StructType(array_like=False), _:
                self._convert(value, dict, key)
            case inspect.CollectionType(), _:
                self._convert(value, list, key)
            case inspect.StrType(), _:
                self._convert(value, str, key)

    def _unknown(self, problem: str, given: str, valid: list[str]) -> ConfigError:
        nearest = difflib.get_close_matches(given.lower(), valid, n=1, cutoff=0)
        hint = f"; did you mean {nearest[0]!r}? Valid: {', '.join(valid)}" if nearest else ""
        return ConfigError(f"{self.file}: {problem}{hint}")


class Profile(msgspec.Struct, frozen=True):
    """Plugin settings that apply in some applications, or when `start` names the profile."""

    applications: tuple[str, ...] = ()
    plugins: dict[str, dict[str, Any]] = {}


def locale_languages() -> tuple[Language, ...]:
    """The locale's language, if the model knows it, and English."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    own = [code for code in get_args(Language) if code != "en" and locale.startswith(code)]
    return (*own, "en")


class Config(msgspec.Struct, frozen=True):
    languages: tuple[Language, ...] = msgspec.field(default_factory=locale_languages)
    model: ModelSettings = ModelSettings()
    microphone: MicrophoneSettings = MicrophoneSettings()
    dictation: DictationSettings = DictationSettings()
    hotkey: HotkeySettings = HotkeySettings()
    plugins: dict[str, dict[str, Any]] = {}
    profiles: dict[str, Profile] = {}


def read_text(file: Path) -> str:
    """A file that the user wrote. A missing one is empty."""
    try:
        return file.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise ConfigError(f"{file}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None


def write_text(file: Path, text: str, mode: int = 0o666) -> None:
    """Whole or not at all, so that a full disk leaves the old file. `mode` is for a new one."""
    draft = file.with_name(f".{file.name}.draft")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.touch(file.stat().st_mode if file.exists() else mode)
        draft.write_text(text, encoding="utf-8")
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def read_toml(file: Path) -> Settings:
    try:
        return Settings(tomllib.loads(read_text(file)), file=file)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{file}: {error}") from None


def load_config() -> Config:
    return read_toml(paths.config_file()).read(Config)
