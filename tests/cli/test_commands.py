"""The command line itself, with a scripted peer on the socket where one is needed."""

import contextlib
import json
import os
import pty
import socket
import sys
import threading

import pytest

from granited.cli.app import app
from tests.support.session import GRANITED

HOSTILE = "a\x1b]0;title\x07\x9b\rb\tc\né"


@contextlib.contextmanager
def answering(session, reply):
    """Answer one request, and give the list that it is put in."""
    (session.runtime / "granited").mkdir()
    requests = []

    def answer():
        with server.accept()[0] as connection, connection.makefile("rb") as lines:
            requests.append(json.loads(lines.readline()))
            connection.sendall(reply)

    address = str(session.runtime / "granited/control.sock")
    with socket.create_server(address, family=socket.AF_UNIX) as server:
        threading.Thread(target=answer, daemon=True).start()
        yield requests


def reply(**fields):
    return json.dumps({"ok": True, "state": "idle"} | fields).encode() + b"\n"


@pytest.mark.parametrize(
    "command", ["start", "stop", "toggle", "cancel", "press", "release", "press --profile chat"]
)
def test_what_a_key_runs_imports_nothing_heavy(session, command):
    with answering(session, reply()) as requests:
        ran = session.run(sys.executable, "-X", "importtime", GRANITED, *command.split())
    assert ran.returncode == 0
    assert list(requests[0].values()) == command.split()[::2]
    imported = {line.rpartition("| ")[2].strip() for line in ran.stderr.splitlines()}
    assert "granited.client" in imported
    assert not imported & {"click", "msgspec", "typing", "asyncio", "dataclasses", "pathlib"}


def test_start_passes_its_options(session):
    with answering(session, reply()) as requests:
        session.granited("start", "--no-outputs", "--end-at-pause", "--profile=chat")
    assert requests == [{"cmd": "start", "profile": "chat", "outputs": False, "end_at_pause": True}]


def test_a_pipe_gets_the_exact_text(session):
    with answering(session, reply(text=HOSTILE)):
        stopped = session.granited("stop", text=False, env={"PYTHONIOENCODING": "ascii"})
    assert stopped.stdout.decode() == HOSTILE + "\n"


def test_a_terminal_gets_control_characters_written_out(session):
    screen, terminal = pty.openpty()
    with answering(session, reply(text=HOSTILE)), os.fdopen(screen, "rb", buffering=0) as shown:
        session.granited("last", capture_output=False, stdout=terminal)
        os.close(terminal)
        assert shown.read(4096).decode() == "a\\x1b]0;title\\x07\\x9b\\x0db\tc\r\né\r\n"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (reply(ok=False, error="the screen is locked"), "the screen is locked"),
        (b'{"ok": tr', "the daemon closed the connection"),
    ],
)
def test_a_failure_is_one_line(session, answer, message):
    with answering(session, answer):
        failed = session.granited("toggle")
    assert (failed.returncode, failed.stderr) == (1, f"granited: {message}\n")


@pytest.mark.parametrize("command", ["stop", "last"])
def test_a_full_disk_is_one_line(session, command):
    with answering(session, reply(text="Hello.")):
        failed = session.run("sh", "-c", '"$0" "$1" > /dev/full', GRANITED, command)
    assert failed.returncode == 1
    assert failed.stderr == "granited: cannot go on: No space left on device\n"


@pytest.mark.parametrize("command", ["start", "status", "listen"])
def test_with_no_daemon_it_says_how_to_start_one(session, command):
    failed = session.granited(command)
    assert failed.returncode == 1
    assert "systemctl --user start granited" in failed.stderr


def test_help_lists_every_command_without_loading_the_heavy_libraries(session):
    ran = session.run(sys.executable, "-X", "importtime", "-m", "granited", "--help")
    for name in [*app.list_commands(None), "history"]:
        assert f"\n  {name} " in ran.stdout
    assert "...\n" not in ran.stdout.partition("Commands:")[2]
    imported = {line.rpartition("| ")[2].strip() for line in ran.stderr.splitlines()}
    assert not imported & {"numpy", "onnxruntime", "av", "huggingface_hub"}


@pytest.mark.parametrize(
    ("line", "offered"), [("granited sta", "start status"), ("granited last --t", "--type")]
)
def test_bash_completes(session, line, offered):
    script = f"""
        eval "$("$0" completions bash 2>/dev/null)"
        COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        _granited_completion "$0"
        echo "${{COMPREPLY[@]}}"
    """
    assert session.run("bash", "-c", script, GRANITED).stdout == offered + "\n"
