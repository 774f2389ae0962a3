"""What the daemon costs: its start, its memory, its idle time, and each command and call."""

import asyncio
import statistics
import sys
import time

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from benchmarks.report import print_table
from tests.e2e import stress
from tests.e2e.workplace import LONG, OBJECT, Workplace
from tests.support.session import GRANITED

IDLE_SECONDS = 10
# In this order, each finds the state that it is meant for.
CYCLE = ("start", "status", "stop", "toggle", "cancel", "press", "release", "cancel", "last")


def milliseconds(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - began)


def medians(commands, action, rounds):
    times = {command: [] for command in commands}
    for command in commands * rounds:
        times[command].append(milliseconds(action, command))
    return {command: statistics.median(taken) for command, taken in times.items()}


def seconds_to_ready(place):
    place.daemon.end()
    began = time.perf_counter()
    place.start_daemon(ready=False).wait_event("state", state="idle")
    return time.perf_counter() - began


def idle_percent(daemon):
    def cpu_seconds():
        return sum(sum(member.cpu_times()[:2]) for member in stress.family(daemon))

    before = cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return 100 * (cpu_seconds() - before) / IDLE_SECONDS


def time_calls(place):
    commands = (*CYCLE, "reload")
    with asyncio.Runner() as runner:

        async def connect():
            return await MessageBus(place.env["DBUS_SESSION_BUS_ADDRESS"]).connect()

        def by_bus(command):
            reply = runner.run(bus.call(Message(*OBJECT, command.capitalize())))
            assert reply.message_type is MessageType.METHOD_RETURN, reply.body

        def by_command(command):
            arguments = ("-c", "") if command == "python" else (GRANITED, command)
            place.run(sys.executable, *arguments, check=True, timeout=None)

        bus = runner.run(connect())
        on_socket = medians(commands, place.daemon.request, 5)
        on_bus = medians(commands, by_bus, 5)
    typed = medians((*commands, "python", "--help"), by_command, 7)
    python = typed.pop("python")
    print_table(
        ["Median, ms", "Socket", "D-Bus", "Command", f"Over Python's {python:.0f} ms"],
        [
            [
                f"`{command}`",
                *(f"{way[command]:.1f}" if command in way else "" for way in (on_socket, on_bus)),
                f"{taken:.0f}",
                f"{taken - python:.0f}",
            ]
            for command, taken in typed.items()
        ],
    )


def main():
    with Workplace() as place:
        place.start_daemon()
        ready = statistics.median(seconds_to_ready(place) for _ in range(3))
        daemon = place.reset().daemon
        place.open_field()
        fresh = stress.footprint(daemon).megabytes
        place.dictate(LONG)
        used = stress.footprint(daemon).megabytes
        print_table(
            ["Measure", "Result", "Target"],
            [
                ["Ready after a warm start", f"{ready:.2f} s", "2 s"],
                ["Resident with the worker, when ready", f"{fresh:.0f} MB", "800 MB"],
                ["The same, after a dictation", f"{used:.0f} MB", "800 MB"],
                ["Idle CPU, microphone open", f"{idle_percent(daemon):.1f}%", "1%"],
            ],
        )
        time_calls(place)


if __name__ == "__main__":
    main()
