"""`granited history`, which reads the file itself and so needs no daemon."""

from typing import Literal

import click
import msgspec

import granited
from granited_plugins.filelog.log import Entry, Log


@click.command()
@click.argument("action", type=click.Choice(["list", "clear"]), default="list")
@click.option("--clear", is_flag=True, help="The same as `clear`.")
@click.option("-n", "--last", type=click.IntRange(min=1), help="List only the latest few.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def history(action: Literal["list", "clear"], clear: bool, last: int | None, as_json: bool) -> None:
    """List or clear the dictations that the file log has kept."""
    log = Log(granited.state_dir())
    try:
        if clear or action == "clear":
            if last:
                raise click.UsageError("--last is for listing: `clear` removes everything")
            log.clear()
            return
        entries, unreadable = log.read()
    except OSError as error:
        raise granited.GranitedError(f"{log.file}: {error.strerror}") from None

    shown = entries[-last:] if last else entries
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(shown), nl=False)
    else:
        click.echo("".join(map(_line, shown)), nl=False)
    if unreadable:
        note = f"{log.file}: skipped {unreadable} lines, damaged or from a later granited"
        click.echo(f"granited: {note}", err=True)
    elif not entries:
        note = "no history; it is kept only with `enabled = true` under [plugins.filelog]"
        click.echo(f"granited: {note}", err=True)


def _line(entry: Entry) -> str:
    time = entry.time.astimezone().isoformat(" ")[:16]
    text = granited.printable(entry.text.strip()).replace("\n", "\n" + " " * (len(time) + 2))
    return f"{time}  {text}\n"
