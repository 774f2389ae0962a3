"""Many dictations typed into a real field, then many clients at once, on one daemon."""

import argparse
import time

from benchmarks.report import print_table
from tests.e2e import stress
from tests.e2e.workplace import Workplace

CLIENTS = 20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dictations", type=int, default=500)
    parser.add_argument("--calls", type=int, default=10_000)
    size = parser.parse_args()
    with Workplace() as place:
        daemon = place.start_daemon()
        place.reset().open_field()
        place.keep_talking(1200)
        rows = []

        def stage(name, work):
            daemon.events.clear()
            began = time.monotonic()
            outcome = work()
            seconds = time.monotonic() - began
            dictations = stress.check_events(daemon)
            now = stress.footprint(daemon)
            rows.append([name, dictations, outcome, f"{seconds:.0f}", now])

        def dictate(count):
            return f"{stress.dictate_often(daemon, count)} with words"

        def call(count):
            seconds = stress.call_at_random(daemon, CLIENTS, count // CLIENTS)
            return f"slowest call {max(map(max, seconds.values())):.2f} s"

        stage("Warm-up", lambda: (dictate(20), call(400))[1])
        stage(f"{size.dictations} dictations", lambda: dictate(size.dictations))
        stage(f"{size.calls} calls from {CLIENTS} clients", lambda: call(size.calls))
        assert "internal error" not in daemon.log, daemon.log

    warm = rows[0][-1].megabytes
    print_table(
        ["Stage", "Dictations", "Outcome", "Seconds", "MB", "Growth", "Threads", "Descriptors"],
        [
            [*row, f"{megabytes:.0f}", f"{megabytes / warm - 1:+.1%}", threads, descriptors]
            for *row, (megabytes, threads, descriptors) in rows
        ],
    )


if __name__ == "__main__":
    main()
