"""The command group. A command's module is imported only when that command is used."""

from importlib import import_module

import click

_CONTROL = ("start", "stop", "toggle", "cancel", "press", "release", "last", "listen")
_OWN_MODULE = (
    "status", "watch", "serve", "replay", "transcribe", "vocabulary", "history",
    "setup", "doctor", "plugins", "devices", "completions",
)  # fmt: skip
_MODULES = dict.fromkeys(_CONTROL, "control") | {name: name for name in _OWN_MODULE}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"granited.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="granited")
def app() -> None:
    """Live, private dictation: hold F9, speak, and the words are typed."""
