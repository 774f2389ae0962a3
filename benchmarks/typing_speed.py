"""How soon text is in a real GTK field, by each route, beside `xdotool type` and `wtype`.

Each time runs from the plugin's `on_commit` to the change in the application, by its own clock.
"""

import statistics
import time

from benchmarks.report import print_table
from tests.support.gnome import Gnome
from tests.support.keystrokes import Keystrokes
from tests.support.session import Session, wait_for
from tests.support.sway import Sway
from tests.support.x11 import X11

SENTENCE = "The quick brown fox, as Mr. Jones said at 9:15, jumps over the lazy dog. "
LONG = (SENTENCE * 14)[:1000]
COMMITS = [f" {word}" for word in SENTENCE.split()] * 2
GAP_SECONDS = 0.1
PEERS = {X11: ("xdotool", "type", "--file", "-"), Sway: ("wtype", "-")}


def seconds_until_written(field, text, write):
    wanted = field.text + text
    start = time.monotonic()
    write(text)
    field.expect(wanted)
    # Later reports of the same text are about other things, such as the preedit.
    return next(state["time"] for state in field.history() if state["text"] == wanted) - start


def measure_route(desktop, route):
    with Keystrokes(desktop.session, route=route) as keys:
        field = desktop.open()
        wait_for(keys.dictate)
        keys.start()
        seconds_until_written(field, "Warm", keys.commit)
        commits = []
        for text in COMMITS:  # As in a dictation, a word is tentative for a moment first.
            keys.partial(text)
            time.sleep(GAP_SECONDS)
            commits.append(seconds_until_written(field, text, keys.commit))
        long = seconds_until_written(field, LONG, keys.commit)
        keys.stop()
        field.close()
    return statistics.median(commits), statistics.quantiles(commits, n=20)[-1], long


def measure_peer(desktop):
    field = desktop.open()
    command = PEERS[type(desktop)]
    seconds = seconds_until_written(
        field, LONG, lambda text: desktop.session.run(*command, input=text)
    )
    field.close()
    return command[0], seconds


def row(name, timings, peer):
    median, slow, long = (f"{seconds * 1000:.1f}" for seconds in timings)
    against = (
        (f"{peer[0]} {peer[1] * 1000:.0f}", f"{peer[1] / timings[2]:.0f}×") if peer else ("", "")
    )
    return name, median, slow, long, *against


def main():
    rows = []
    with Session() as session:
        x11 = X11(session)
        peer = measure_peer(x11)
        rows.append(row("X11, XTEST", measure_route(x11, "keys"), peer))
        x11.start_ibus()
        rows.append(row("X11, IBus", measure_route(x11, "input-method"), peer))
    with Session() as session:
        sway = Sway(session)
        peer = measure_peer(sway)
        rows.append(row("sway, virtual keyboard", measure_route(sway, "keys"), peer))
        rows.append(row("sway, input method", measure_route(sway, "input-method"), peer))
    with Session() as session:
        rows.append(row("GNOME, IBus", measure_route(Gnome(session), "input-method"), None))
    header = ("Route", "One word, median ms", "p95 ms", "1,000 characters, ms", "Peer, ms", "Ratio")
    print_table(header, rows)


if __name__ == "__main__":
    main()
