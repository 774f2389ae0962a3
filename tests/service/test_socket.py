"""The socket's protocol and limits, on a daemon with no bus, display or microphone."""

import contextlib
import json
import socket
import stat

import psutil
import pytest

from granited.errors import RefusedError
from granited.service import control_socket as limits
from tests.support.daemon import Daemon
from tests.support.session import Session, wait_for

STATUS = b'{"cmd": "status"}\n'
LAST = b'{"cmd": "last"}\n'
WATCH = b'{"cmd": "watch"}\n'


@pytest.fixture(scope="module")
def daemon():
    with Session() as session:
        daemon = Daemon(session)
        yield daemon
        assert "internal error" not in daemon.log


class Line(socket.socket):
    def __init__(self, daemon):
        super().__init__(socket.AF_UNIX)
        self.connect(str(daemon.socket))
        self.settimeout(30)

    def read(self):
        line = b""
        while not line.endswith(b"\n") and (byte := self.recv(1)):
            line += byte
        return json.loads(line)

    def ask(self, request):
        with contextlib.suppress(BrokenPipeError):
            self.sendall(request)
        return self.read()


def answers(daemon):
    with contextlib.suppress(RefusedError):
        return daemon.state == "idle"


def test_only_the_owner_can_reach_it_and_nothing_listens_on_the_network(daemon):
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o600
    assert stat.S_IMODE(daemon.socket.parent.stat().st_mode) == 0o700
    process = psutil.Process(daemon.process.pid)
    for member in (process, *daemon.workers()):
        assert member.net_connections("inet") == []


def test_status_names_the_provider(daemon):
    status = daemon.request("status")
    assert (status["ok"], status["state"], status["phase"]) == (True, "idle", "ready")
    assert status["provider"] in ("cpu", "cuda", "vulkan")
    assert status["pid"] == daemon.process.pid


@pytest.mark.parametrize("command", ["stop", "cancel", "release", "last"])
def test_ending_nothing_is_no_error(daemon, command):
    reply = daemon.request(command)
    assert (reply["state"], reply.get("text", "")) == ("idle", "")


def test_start_with_no_microphone_says_so_to_the_caller_and_the_watchers(daemon):
    daemon.events.clear()
    with pytest.raises(RefusedError, match="microphone"):
        daemon.request("start")
    daemon.wait_error("microphone")
    assert daemon.seen("state") == []


def test_an_unknown_profile_is_refused(daemon):
    with pytest.raises(RefusedError, match="no profile 'mail'"):
        daemon.request("start", profile="mail")


def test_a_bad_line_does_not_spoil_the_next(daemon):
    with Line(daemon) as line:
        line.sendall(b'\xff{\n\n{"cmd": "dance"}\n{"cmd":')
        assert "JSON" in line.read()["error"]
        assert "unknown command" in line.read()["error"]
        assert line.ask(b'"last"}\n') == {"ok": True, "state": "idle", "text": ""}


def test_a_last_request_needs_no_newline(daemon):
    with Line(daemon) as line:
        line.sendall(LAST.strip())
        line.shutdown(socket.SHUT_WR)
        assert line.read()["ok"]


def test_a_watcher_that_has_closed_its_own_direction_still_gets_events(daemon):
    with Line(daemon) as line:
        line.sendall(WATCH)
        line.shutdown(socket.SHUT_WR)
        assert line.read() == {"ok": True, "state": "idle"}
        assert line.read() == {"event": "state", "state": "idle"}
        daemon.session.granited("start", "--profile", "mail")
        assert line.read()["event"] == "error"


def test_a_line_may_be_as_long_as_the_limit_and_no_longer(daemon):
    with Line(daemon) as line:
        assert line.ask(LAST.rjust(limits.MAX_LINE_BYTES))["ok"]
        refusal = line.ask(LAST.rjust(limits.MAX_LINE_BYTES + 2))
        assert refusal["error"] == "the request is too long: the limit is 16384 bytes"


def test_one_client_too_many_is_refused_and_the_others_are_served(daemon):
    with contextlib.ExitStack() as stack:
        lines = [stack.enter_context(Line(daemon)) for _ in range(limits.MAX_CLIENTS)]
        with pytest.raises(RefusedError, match="too many clients: the limit is 128"):
            daemon.request("status")
        assert lines[0].ask(STATUS)["ok"]
    wait_for(lambda: answers(daemon))


def test_watchers_cannot_take_the_places_of_commands(daemon):
    with contextlib.ExitStack() as stack:
        lines = [stack.enter_context(Line(daemon)) for _ in range(limits.MAX_WATCHERS)]
        replies = [line.ask(WATCH) for line in lines]
        assert replies[-1]["error"] == "too many watchers: the limit is 64"
        assert daemon.state == "idle"


def test_watchers_that_left_give_up_their_places(daemon):
    for _ in range(2 * limits.MAX_CLIENTS):
        with Line(daemon) as line:
            line.sendall(WATCH)
            line.shutdown(socket.SHUT_WR)
            assert line.read()["ok"]


def test_a_client_that_does_not_read_is_told_why_it_was_dropped(daemon):
    with Line(daemon) as line:
        with pytest.raises(TimeoutError):
            line.settimeout(1)
            while True:
                line.sendall(b'{"cmd": "%s"}\n' % (b"x" * 100) * 100)
        assert daemon.state == "idle"
        line.settimeout(30)
        received = b""
        with contextlib.suppress(ConnectionResetError):
            while more := line.recv(65536):
                received += more
    assert json.loads(received.splitlines()[-1])["error"].endswith("bytes were left unread")


def test_a_client_that_never_reads_is_cut_off(daemon):
    with Line(daemon) as line, pytest.raises(ConnectionError):
        while True:
            line.sendall(b'{"cmd": "%s"}\n' % (b"x" * 100) * 100)
    assert daemon.state == "idle"
