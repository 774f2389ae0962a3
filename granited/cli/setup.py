"""`granited setup`: from installed to running."""

import shlex
import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from granited.hotkeys.settings import HotkeySettings
    from granited.model.settings import ModelSettings


@click.command()
@click.option("--remove", is_flag=True, help="Stop the service and remove what was installed.")
@click.option(
    "--shortcut/--no-shortcut",
    default=None,
    help="Whether to add a custom shortcut on GNOME before 48. The default is to ask.",
)
def setup(remove: bool, shortcut: bool | None) -> None:
    """Fetch the model, then install and start the service."""
    from granited import paths
    from granited.config import load_config
    from granited.host.offline import try_plugins
    from granited.hotkeys import gnome
    from granited.setup import files, install

    if remove:
        for line in install.remove():
            click.echo(line)
        gnome.remove_shortcut()
        click.echo(f"Left in place: settings you changed, any history, and {paths.cache_dir()}")
        return
    config = load_config()
    # Or the mistake would show only as a service that fails to start.
    try_plugins(config, processors_only=True)
    program = files.program()
    contents = files.render(program)
    _prepare_model(config.model)
    # Before the daemon starts, since that is when it looks for the GNOME shortcut.
    advice = _arrange_hotkey(shlex.quote(str(program)), config.hotkey, shortcut)
    for line in install.install(contents):
        click.echo(line)
    click.echo(advice)


def _prepare_model(settings: ModelSettings) -> None:
    from granited.cli.terminal import print_error
    from granited.language_model.loading import prepare_language_model
    from granited.model.cache import prepare
    from granited.transcription.display import Display

    with Display() as display:
        folder = prepare(settings, progress=display.show_preparation)
        prepare_language_model(settings, display.show_preparation, print_error)
    click.echo(f"The model is ready in {folder}")


def _arrange_hotkey(command: str, settings: HotkeySettings, shortcut: bool | None) -> str:
    """Returns what the user has to know about it."""
    from granited.hotkeys import gnome
    from granited.hotkeys.snippets import snippet

    if settings.backend == "none":
        return f"The hotkey is off. To dictate: {command} toggle"
    if bindings := snippet(command, settings):
        return f"\nKey bindings for your desktop:\n\n{bindings}"
    if settings.backend != "auto" or not gnome.shortcut_needed():
        return f"Hold {settings.key} and speak. If nothing appears: granited doctor"
    if shortcut is None:
        question = f"Add a GNOME shortcut, {settings.key}, that starts and stops dictation?"
        shortcut = gnome.has_shortcut() or (sys.stdin.isatty() and click.confirm(question, True))
    if not shortcut:
        return "This GNOME needs a custom shortcut. To add it: granited setup --shortcut"
    gnome.add_shortcut(command, settings)
    return f"Press {settings.key} to start dictating, and again to stop."
