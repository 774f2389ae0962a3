"""Results as Markdown, under the name of the machine that gave them."""

import os
from pathlib import Path


def print_table(header, rows):
    cpu = Path("/proc/cpuinfo").read_text().partition("model name\t: ")[2].partition("\n")[0]
    print(f"\n{cpu or os.uname().machine}, {len(os.sched_getaffinity(0))} cores\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
