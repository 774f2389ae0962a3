"""`granited doctor`: what is wrong, and what mends it."""

import sys

import click


@click.command()
def doctor() -> None:
    """Find what is wrong, and say what mends it.

    It checks the config, units, model, provider, microphone, hotkey and typing route, and listens
    for one second, for the level alone. The output is safe to paste into a bug report. The exit
    status is 1 if a check fails.
    """
    from granited.doctor import checks, report

    click.echo(report.heading())
    healthy = True
    for name, status in checks.examine():
        click.echo(report.describe(name, status))
        healthy &= status.ok
    sys.exit(0 if healthy else 1)
