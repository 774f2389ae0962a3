"""`granited plugins`: what is loaded, from where, and what failed."""

import contextlib
import json

import click

from granited.cli.terminal import print_error, printable
from granited.client import Client
from granited.errors import RefusedError


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def plugins(as_json: bool) -> None:
    """List the plugins, their origins, and why any failed.

    With no daemon running, they are loaded for a moment to find out.
    """
    listed = None
    with contextlib.suppress(RefusedError):
        listed = Client().request("status")["plugins"]
    if listed is None:
        import msgspec

        from granited.config import load_config
        from granited.host.offline import try_plugins

        listed = msgspec.to_builtins(try_plugins(load_config()))
        print_error("no daemon is running; this is what one would load")
    if as_json:
        click.echo(json.dumps(listed))
        return
    width = max((len(plugin["name"]) for plugin in listed), default=0)
    for plugin in listed:
        click.echo(printable(f"{plugin['name']:{width}}  {plugin['state']:8}  {plugin['origin']}"))
        if plugin["detail"]:
            click.echo(printable(f"{'':{width}}  {plugin['detail']}"))
