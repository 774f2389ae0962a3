"""`granited watch`: the daemon's events, as a live view or as JSON lines."""

import contextlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from granited.cli.terminal import printable
from granited.client import Client

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult

STATE_STYLES = {"idle": "green", "listening": "bold red"}
METER_CELLS = 24
METER_FLOOR_DB = -60
LIVE_LINES = 6


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print each event as one line of JSON.")
def watch(as_json: bool) -> None:
    """Show the state, the microphone's level and the text, live."""
    events = Client().watch()
    with contextlib.suppress(KeyboardInterrupt):
        if not as_json:
            show(events)
            return
        for event in events:
            # Escaped to ASCII, which leaves no control character for a terminal to obey.
            print(json.dumps(event), flush=True)


def show(events: Iterable[Mapping[str, Any]], console: Console | None = None) -> None:
    """Draw events until they end. Finished dictations and errors stay above the live part."""
    from rich.live import Live
    from rich.text import Text

    view = View()
    with Live(view, console=console, auto_refresh=False, transient=True) as live:
        for event in events:
            view.follow(event)
            if event["event"] == "done" and event["text"].strip():
                live.console.print(Text(printable(event["text"].strip())), soft_wrap=True)
            elif event["event"] == "error":
                live.console.print(Text(printable(event["message"]), "red"), soft_wrap=True)
            live.refresh()


@dataclass
class View:
    state: str = "connecting"
    db: float = METER_FLOOR_DB
    solid: str = ""
    tentative: str = ""

    def follow(self, event: Mapping[str, Any]) -> None:
        match event["event"]:
            case "state":
                self.state = event["state"]
            case "level":
                self.db = event["db"]
            case "partial":
                self.tentative = event["text"]
            case "commit":
                self.solid, self.tentative = self.solid + event["text"], ""
            case "erase":
                self.solid = self.solid[: max(0, len(self.solid) - event["count"])]
            case "done":
                self.solid, self.tentative, self.db = "", "", METER_FLOOR_DB

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from rich.text import Text

        # Only the end is laid out, so minute 30 draws as quickly as minute 1.
        solid = self.solid[-options.max_width * LIVE_LINES :].lstrip()
        tentative = self.tentative if solid else self.tentative.lstrip()
        if text := Text.assemble(printable(solid), (printable(tentative), "grey50")):
            yield from text.wrap(console, options.max_width)[-LIVE_LINES:]
        lit = round(METER_CELLS * min(1, max(0, 1 - self.db / METER_FLOOR_DB)))
        yield Text.assemble(
            (f"● {self.state:<10}", STATE_STYLES.get(self.state, "yellow")),
            ("█" * lit, "green"),
            ("·" * (METER_CELLS - lit), "grey50"),
        )
