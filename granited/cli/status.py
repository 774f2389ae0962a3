import json

import click

from granited.cli.terminal import printable
from granited.client import Client


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the daemon's reply as one JSON line.")
def status(as_json: bool) -> None:
    """Show the state, and the provider, microphone and hotkey in use."""
    reply = Client().request("status")
    if as_json:
        click.echo(json.dumps(reply))
        return
    rows = [
        ("state", reply["state"] + (" (the screen is locked)" if reply["locked"] else "")),
        ("model", f"{reply['model']} ({reply['phase']})"),
        ("provider", ": ".join(filter(None, (reply["provider"], reply["detail"])))),
        ("microphone", reply["microphone"]),
        ("hotkey", reply["hotkey"]),
        *((plugin["name"], plugin["detail"]) for plugin in reply["plugins"]),
        ("last problem", reply["problem"]),
    ]
    for name, value in rows:
        if value:
            click.echo(printable(f"{name:<13} {value}"))
