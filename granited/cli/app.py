"""The command group. A command's module is imported only when that command is used."""

from importlib import import_module
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_CONTROL = ("start", "stop", "toggle", "cancel", "press", "release", "last", "listen", "reload")
_OWN_MODULE = (
    "status", "watch", "serve", "replay", "transcribe", "vocabulary",
    "setup", "doctor", "plugins", "devices", "completions",
)  # fmt: skip
_MODULES = dict.fromkeys(_CONTROL, "control") | {name: name for name in _OWN_MODULE}


def _plugin_commands() -> EntryPoints:
    from importlib.metadata import entry_points

    return entry_points(group="granited.commands")


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_MODULES, *sorted(_plugin_commands().names - _MODULES.keys())]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command | None = None
        if cmd_name in _MODULES:
            command = getattr(import_module(f"granited.cli.{_MODULES[cmd_name]}"), cmd_name)
        elif cmd_name in (offered := _plugin_commands()).names:
            try:
                command = offered[cmd_name].load()
            except Exception as error:
                # One broken plugin must not take `--help` and completion with it.
                click.echo(f"granited: cannot load the command {cmd_name}: {error!r}", err=True)
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="granited")
def app() -> None:
    """Live, private dictation: hold F9, speak, and the words are typed."""
