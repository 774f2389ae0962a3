"""`granited devices`: what can be recorded, and which of it granited uses."""

import contextlib

import click

from granited.cli.terminal import printable


@click.command()
def devices() -> None:
    """List the microphones; * marks the one in use.

    To pick another, set `name` under [microphone] in the config.
    """
    from granited.audio.line import Line
    from granited.audio.sources import choose
    from granited.config import load_config

    wanted = load_config().microphone.name
    with contextlib.closing(Line()) as line:
        sources = sorted(line.sources(wanted), key=lambda source: source.monitor)

    chosen = None
    try:
        chosen = choose(sources, wanted)
    finally:
        # The list is of most use when the config names none of it.
        width = max((len(source.name) for source in sources), default=0)
        for source in sources:
            notes = {
                "(default)": source.default,
                "(Bluetooth)": source.bluetooth,
                "(what is played, not a microphone)": source.monitor,
            }
            about = [source.description, *(note for note, true in notes.items() if true)]
            mark = "*" if source is chosen else " "
            click.echo(
                printable(f"{mark} {source.name:{width}}  {' '.join(about).strip()}").rstrip()
            )
