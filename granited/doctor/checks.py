"""Each check asks the running daemon if there is one, since its session may differ from ours."""

import asyncio
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from granited import paths
from granited.audio.probe import measure_level
from granited.audio.samples import SILENCE_DB
from granited.client import Client
from granited.config import Config, load_config
from granited.desktop import Desktop
from granited.dictation import Status
from granited.doctor.report import JOURNAL
from granited.errors import ConfigError, GranitedError, RefusedError
from granited.host.offline import try_plugins
from granited.host.registry import PluginStatus
from granited.hotkeys.listener import plan
from granited.inference.recognizer import Recognizer
from granited.model.cache import is_built
from granited.setup import files, manager

Reply = dict[str, Any]


def examine() -> Iterator[tuple[str, Status]]:
    config, config_status = Config(), Status("valid")
    try:
        reply: Reply | None = Client(timeout=30).request("status")
    except RefusedError:
        reply = None
    plugins = msgspec.convert(reply["plugins"], list[PluginStatus]) if reply else []
    try:
        config = load_config()
        tried = try_plugins(config, processors_only=reply is not None)
        plugins = plugins or tried
    except ConfigError as error:
        config_status = _failure(error, _edit_config())

    yield "config", config_status
    yield "units", _units()
    yield "daemon", _daemon(reply)
    yield "model", _model(config, reply)
    yield "provider", _provider(config, reply)
    yield "microphone", _microphone(config)
    yield "hotkey", _hotkey(config, reply)
    for plugin in plugins:
        if plugin.state != "disabled":
            yield plugin.name, Status(plugin.detail or "loaded", plugin.ok, plugin.remedy)


def _failure(problem: object, remedy: str) -> Status:
    return Status(str(problem), ok=False, remedy=remedy)


def _edit_config() -> str:
    return f"${{EDITOR:-nano}} {_for_shell(paths.config_file())}"


def _for_shell(path: Path) -> str:
    if path.is_relative_to(Path.home()):
        return f"~/{shlex.quote(str(path.relative_to(Path.home())))}"
    return shlex.quote(str(path))


def _units() -> Status:
    wanted = (files.service_unit, files.socket_unit, files.activation_file, files.desktop_entry)
    if missing := [file().name for file in wanted if not file().is_file()]:
        return _failure(f"not installed: {', '.join(missing)}", "granited setup")
    unit = files.service_unit().read_text(encoding="utf-8", errors="replace")
    program = re.search(r'^ExecStart="(.*)"', unit, re.MULTILINE)
    if program and not Path(program[1].replace("%%", "%")).exists():
        return _failure(f"the service runs {program[1]}, which is gone", "granited setup")
    if not manager.is_running():
        return Status("installed, but no systemd user manager runs here")
    if manager.unit_property(manager.SERVICE, "UnitFileState") != "enabled":
        return _failure("installed, but not enabled", "systemctl --user enable --now granited")
    if manager.unit_property(manager.SERVICE, "ActiveState") == "failed":
        return _failure(f"the service failed; see `{JOURNAL}`", "granited setup")
    return Status("installed and enabled")


def _daemon(reply: Reply | None) -> Status:
    if reply:
        return Status(reply["state"])
    managed = files.service_unit().exists() and manager.is_running()
    start = "systemctl --user restart granited" if managed else "granited serve"
    return _failure("not running, or not answering", start)


def _model(config: Config, reply: Reply | None) -> Status:
    if reply and reply["phase"] in ("downloading", "building"):
        return _failure(f"still {reply['phase']}: {reply['detail']}", "granited watch")
    if (reply and reply["phase"] == "ready") or is_built(config.model):
        if (source := config.model.language_source) and not is_built(source):
            return _failure(f"{source.id} is missing, so fewer commands act", "granited setup")
        return Status(reply["model"] if reply else config.model.id)
    return _failure(f"{config.model.id} is not fetched and built", "granited setup")


def _provider(config: Config, reply: Reply | None) -> Status:
    if reply and reply["provider"]:
        return _provider_in_use(config, reply["provider"], reply["detail"])
    # An unloaded model may be idle or may have failed, and trying it tells which.
    if reply and reply["phase"] != "unloaded":
        return Status(f"none while the model is {reply['phase']}")
    if not is_built(config.model):
        return _failure("cannot be tried without the model", "granited setup")
    return asyncio.run(_try_provider(config))


async def _try_provider(config: Config) -> Status:
    recognizer = Recognizer(config.model, lambda status: None, lambda message: None)
    try:
        await recognizer.load()
        return _provider_in_use(config, recognizer.status.provider, recognizer.status.detail)
    except GranitedError as error:
        models = _for_shell(paths.cache_dir() / "models")
        return _failure(error, f"rm -r {models} && granited setup")
    finally:
        await recognizer.close()


def _provider_in_use(config: Config, provider: str | None, why: str) -> Status:
    detail = f"{provider} ({why})"
    if config.model.device in ("auto", provider):
        return Status(detail)
    return _failure(detail, f'{_edit_config()}  # set device = "auto" under [model]')


def _microphone(config: Config) -> Status:
    """The source's name is left out: it often holds a serial number, or its owner's name."""
    try:
        _, peak = measure_level(config.microphone)
    except GranitedError as error:
        return _failure(error, "granited devices")
    if peak <= SILENCE_DB:
        return _failure("it gives only zeros: muted?", "pactl set-source-mute @DEFAULT_SOURCE@ 0")
    return Status(f"peak level {peak:.0f} dB over one second")


def _hotkey(config: Config, reply: Reply | None) -> Status:
    if reply:
        return Status(reply["hotkey"], not reply["hotkey_remedy"], reply["hotkey_remedy"])
    if config.hotkey.backend not in ("none", "evdev") and Desktop.find() is None:
        return _failure("there is no display here", "run `granited doctor` inside the desktop")
    return Status(f"{plan(config.hotkey)}, untried without the daemon")
