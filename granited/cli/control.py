"""Commands that are one request to the daemon."""

import signal
import sys

import click

from granited.cli import send
from granited.cli.terminal import print_text
from granited.client import Client
from granited.errors import RefusedError

_profile = click.option("--profile", metavar="NAME", help="Use this profile of the config.")


@click.command()
@_profile
@click.option("--no-outputs", is_flag=True, help="Type nothing: `stop` prints the text.")
@click.option("--end-at-pause", is_flag=True, help="Stop when the speaker pauses.")
def start(profile: str | None, no_outputs: bool, end_at_pause: bool) -> None:
    """Start a dictation."""
    send("start", profile=profile, outputs=not no_outputs, end_at_pause=end_at_pause)


@click.command()
def stop() -> None:
    """Finish the dictation, and print its text."""
    send("stop")


@click.command()
@_profile
def toggle(profile: str | None) -> None:
    """Start a dictation, or stop the one that runs."""
    send("toggle", profile=profile)


@click.command()
def cancel() -> None:
    """End the dictation, and take back what it typed."""
    send("cancel")


@click.command()
@_profile
def press(profile: str | None) -> None:
    """The hotkey went down: hold to talk, tap to toggle."""
    send("press", profile=profile)


@click.command()
def release() -> None:
    """The hotkey came up."""
    send("release")


@click.command()
@click.option("--type", "type_it", is_flag=True, help="Type it again instead.")
def last(type_it: bool) -> None:
    """Print the last dictation."""
    send("retype" if type_it else "last")


@click.command()
@_profile
def listen(profile: str | None) -> None:
    """Print one utterance, and type it nowhere."""
    # Otherwise the microphone would stay on after `timeout` or a closed terminal ended this.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    if not (text := Client().listen(profile)):
        raise RefusedError("no words were heard")
    print_text(text)


@click.command()
def reload() -> None:
    """Make the daemon read the config again. A bad file changes nothing."""
    send("reload")
