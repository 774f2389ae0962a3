"""Load for the daemon, and what must hold under it. benchmarks/soak.py runs these at full size."""

import collections
import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import psutil

from granited.errors import RefusedError
from tests.support.session import wait_for

COMMANDS = ("start", "stop", "toggle", "cancel", "press", "release", "status", "last", "watch")
FAIR_REFUSALS = ("dictations are still finishing", "a dictation is already running")
TRANSITIONS = {("idle", "listening"), ("listening", "finishing"), ("finishing", "idle")}


class Footprint(NamedTuple):
    megabytes: float
    threads: int
    descriptors: int


def family(daemon):
    process = psutil.Process(daemon.process.pid)
    return [process, *daemon.workers()]


def footprint(daemon):
    """Of the daemon and its worker. The least of a few looks, as a sound may still be playing."""

    def look():
        time.sleep(0.1)
        members = family(daemon)
        return (
            sum(member.memory_info().rss for member in members) / 1e6,
            sum(member.num_threads() for member in members),
            sum(member.num_fds() for member in members),
        )

    return Footprint(*map(min, zip(*(look() for _ in range(8)), strict=True)))


def dictate_often(daemon, count):
    """How many of these short dictations had words."""
    with_words = 0
    for _ in range(count):
        daemon.request("start")
        with_words += bool(daemon.request("stop")["text"])
    return with_words


def call_at_random(daemon, clients, calls_each):
    """The seconds that each call took, by command. A hang raises."""
    seconds = collections.defaultdict(list)

    def client(seed):
        choose = random.Random(seed)
        for _ in range(calls_each):
            command = choose.choice(COMMANDS)
            options = choose.choice([{}, {}, {"outputs": False}, {"end_at_pause": True}])
            began = time.perf_counter()
            try:
                daemon.request(command, **options)
            except RefusedError as refusal:
                assert str(refusal).endswith(FAIR_REFUSALS), refusal
            seconds[command].append(time.perf_counter() - began)

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))
    daemon.request("stop")
    return seconds


def check_events(daemon):
    """Check the events since the daemon was last idle, and return the number of dictations."""
    wait_for(lambda: daemon.state == daemon.seen("state")[-1]["state"] == "idle")
    states = ["idle", *(event["state"] for event in daemon.seen("state"))]
    assert set(itertools.pairwise(states)) == TRANSITIONS
    own = [event for event in daemon.events if "id" in event and event["event"] != "error"]
    dictations = [list(events) for _, events in itertools.groupby(own, lambda event: event["id"])]
    for first, *between, last in dictations:
        assert (first.get("state"), last["event"]) == ("listening", "done")
        text = ""
        for event in between:
            assert event["event"] != "done"
            if event["event"] == "commit":
                text += event["text"]
            elif event["event"] == "erase":
                text = text[: -event["count"]]
        assert text == last["text"]
    ids = [events[0]["id"] for events in dictations]
    assert ids == list(range(ids[0], ids[0] + len(ids)))
    return len(ids)
