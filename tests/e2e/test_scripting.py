"""The D-Bus interface, the examples in contrib/scripts and the one in the manual."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest
from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from granited.events import Event
from granited.service.operations import OPERATIONS
from tests.e2e.workplace import NAME, OBJECT, SHORT
from tests.support.session import wait_for
from tests.support.speech import words

REPOSITORY = Path(__file__).parents[2]
SCRIPTS = REPOSITORY / "contrib/scripts"
MANUAL = (REPOSITORY / "docs/scripting.md").read_text(encoding="utf-8")


def blink_until(place, noticed):
    """A watcher gives no sign that it has connected, so make empty dictations until it sees one."""

    def blink():
        place.daemon.request("start", outputs=False)
        place.daemon.request("cancel")
        return noticed()

    wait_for(blink)


def test_introspection_and_the_manual_have_every_operation_and_event(place):
    xml = place.run("busctl", "--user", "introspect", "--xml-interface", *OBJECT[:2]).stdout
    interface = ElementTree.fromstring(xml).find(f"interface[@name='{NAME}']")
    members = {
        member.get("name"): " ".join(argument.get("type") for argument in member)
        for member in interface
        if member.tag != "property"
    }
    assert {command.capitalize() for command in OPERATIONS} < set(members)
    assert {kind.__name__ for kind in get_args(Event)} < set(members)
    assert [members[name] for name in ("Start", "StartWith", "Stop", "Status", "Done")] == [
        "", "a{sv} u", "s", "a{sv}", "s s u",
    ]  # fmt: skip
    assert interface.find("property").attrib == {"name": "State", "type": "s", "access": "read"}
    assert [name for name in members if f"`{name}" not in MANUAL] == []


def test_status_is_the_same_by_bus_and_by_socket(place):
    by_bus, by_socket = place.call("Status"), place.daemon.request("status")
    for field in ("state", "provider", "locked", "pid", "microphone"):
        assert by_bus[field]["data"] == by_socket[field]
    assert len(by_bus["plugins"]["data"]) == len(by_socket["plugins"])


@pytest.mark.parametrize(
    ("option", "refusal"),
    [(("profile", "s", "mail"), "no profile 'mail'"), (("outputs", "s", "no"), "Expected `bool`")],
)
def test_a_refusal_is_a_dbus_error_with_the_reason(place, option, refusal):
    assert refusal in place.busctl("call", "StartWith", "a{sv}", "1", *option).stderr
    assert place.daemon.state == "idle"


def test_each_event_is_a_signal(place):
    monitor = place.spawn("busctl", "--user", "--json=short", "monitor", f"--match=sender='{NAME}'")

    def signals():
        lines = monitor.log.read_text().split("\n")[:-1]
        messages = [json.loads(line) for line in lines if line.startswith("{")]
        return [(m["member"], m["payload"]["data"]) for m in messages if m["type"] == "signal"]

    blink_until(place, signals)
    id = place.call("StartWith", "a{sv}", "1", "outputs", "b", "false")
    place.say(SHORT)
    place.call("Stop")
    place.daemon.wait_event("done", id=id)
    wait_for(lambda: any(name == "Done" and body[-1] == id for name, body in signals()))
    events = [event for event in place.daemon.events if event.get("id") == id]
    assert [body for _, body in signals() if body[-1] == id] == [
        list(event.values())[1:] for event in events
    ]
    listening = {"State": {"type": "s", "data": "listening"}}
    assert ("PropertiesChanged", [NAME, listening, []]) in signals()
    place.end(monitor)


def test_the_examples(place):
    states = place.spawn(SCRIPTS / "gdbus-on-state", "echo", "now")
    captions = place.spawn(sys.executable, SCRIPTS / "socket-captions")
    piped = place.spawn(sys.executable, SCRIPTS / "pipe-to", "tr", "a-z", "A-Z")
    blink_until(place, lambda: states.log.read_text() and captions.log.read_text())
    dictating = place.spawn(SCRIPTS / "busctl-dictate", stdin=subprocess.PIPE)
    place.daemon.wait_state("listening")
    place.say(SHORT)
    dictating.communicate(b"\n", timeout=60)

    [text] = json.loads(dictating.log.read_text().splitlines()[-1])["data"]
    assert words(text) == words(SHORT)
    wait_for(lambda: captions.log.read_text().endswith(f"\n{text}\n"))
    wait_for(lambda: piped.log.read_text() == f"{text.upper()}\n")
    wait_for(lambda: states.log.read_text().endswith("now listening\nnow finishing\nnow idle\n"))
    for example in (states, captions, piped):
        place.end(example)
    assert len(list(SCRIPTS.iterdir())) == 4


def test_the_python_in_the_manual(place):
    [program] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    running = place.spawn(sys.executable, "-c", program)
    for count in (1, 2):
        wait_for(lambda: len(place.daemon.seen("state", state="listening")) == count)  # noqa: B023
        place.say(SHORT)
    assert running.wait(60) == 0
    provider = place.daemon.request("status")["provider"]
    assert words(running.log.read_text()) == [provider, *words(SHORT) * 2]


async def test_a_burst_of_calls_is_answered_in_full(place):
    buses = [await MessageBus(place.env["DBUS_SESSION_BUS_ADDRESS"]).connect() for _ in range(20)]
    replies = await asyncio.gather(*(bus.call(Message(*OBJECT, "Status")) for bus in buses * 100))
    assert {reply.message_type for reply in replies} == {MessageType.METHOD_RETURN}
    for bus in buses:
        bus.disconnect()
