"""What the plugin host and the file log cost, on usual and on tenfold inputs."""

import json
import os
import statistics
import time
from datetime import UTC, datetime

from benchmarks.report import print_table
from granited import paths
from granited.config import load_config
from granited.host.offline import Processors
from granited.streaming.heard import Heard
from granited.testing import Desk
from tests.support.session import Session

STEP = Heard(" and then we", " walked to the station, where")
SENTENCE = "Please bring the blue folder to the meeting, and tell the others that we start early."


def milliseconds(work, times):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return f"{statistics.median(once() for _ in range(times)) * 1000:.1f} ms"


def processor_rows():
    with Processors(load_config()) as processors:
        yield "Processors for a new dictation", milliseconds(lambda: processors.chain(1), 50)
        chain = processors.chain(1)
        for steps in ("first", "next"):
            step = milliseconds(lambda: chain.feed(STEP), 500)
            yield f"One step through the built-in processors, {steps} 500", step


def history_rows(session, entries):
    entry = {"version": 1, "time": datetime.now(UTC).isoformat(), "text": SENTENCE}
    paths.state_dir().mkdir(parents=True, exist_ok=True)
    (paths.state_dir() / "history.jsonl").write_text(f"{json.dumps(entry)}\n" * entries)
    with Desk(["filelog"], f"plugins.filelog.keep_entries = {entries}") as desk:
        yield f"Log a dictation, {entries:,} kept", milliseconds(lambda: desk.dictate(SENTENCE), 10)
    listing = milliseconds(lambda: session.granited("history", check=True), 3)
    yield f"`granited history`, {entries:,} entries", listing


def main():
    with Session() as session:
        os.environ.clear()
        os.environ.update(session.env)
        rows = [*processor_rows(), *history_rows(session, 10_000), *history_rows(session, 100_000)]
        listing = milliseconds(lambda: session.granited("plugins", check=True), 3)
        print_table(("Work", "Median"), [*rows, ("`granited plugins`, no daemon", listing)])


if __name__ == "__main__":
    main()
