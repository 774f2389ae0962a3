import json

import click

from granited.cli.terminal import printable
from granited.client import Client


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the daemon's reply as one JSON line.")
def status(as_json: bool) -> None:
    """Show the state, provider, microphone and hotkey."""
    reply = Client().request("status")
    if as_json:
        click.echo(json.dumps(reply))
        return
    provider, why = reply["provider"], reply["detail"]
    rows = [
        ("state", reply["state"] + (" (the screen is locked)" if reply["locked"] else "")),
        ("model", f"{reply['model']} ({reply['phase']})"),
        ("provider", f"{provider} ({why})") if provider else (reply["phase"], why),
        ("microphone", reply["microphone"]),
        ("hotkey", reply["hotkey"]),
        *((plugin["name"], plugin["detail"]) for plugin in reply["plugins"]),
        ("last problem", reply["problem"]),
    ]
    for name, value in rows:
        if value:
            click.echo(printable(f"{name:<13} {value}"))
