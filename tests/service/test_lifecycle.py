"""Starting, reloading and ending, with this test in systemd's place on the notify socket."""

import contextlib
import signal
import socket
import subprocess

import pytest

from granited.errors import RefusedError
from granited.service.systemd import Systemd
from tests.support.daemon import FIRST_LOAD_SECONDS, Daemon
from tests.support.session import GRANITED, Session, wait_for

SERVE = (GRANITED, "serve")
BAD_CONFIG = "[dictation]\nmax_minuets = 1"


class Manager:
    def __init__(self, session):
        self.socket = session.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self.socket.bind(str(session.runtime / "notify"))
        self.socket.setblocking(False)
        self.env = {"NOTIFY_SOCKET": self.socket.getsockname(), "WATCHDOG_USEC": "3000000"}
        self.heard = []

    def lines(self):
        with contextlib.suppress(BlockingIOError):
            while True:
                self.heard += self.socket.recv(4096).decode().split("\n")
        return self.heard

    def expect(self, *wanted, timeout=30):
        wait_for(lambda: [line for line in self.lines() if line in wanted] == list(wanted), timeout)

    def forget(self):
        self.lines().clear()


@pytest.fixture(scope="module")
def activated():
    """A daemon that was started by the first connection to its socket."""
    with Session() as session:
        session.start_bus()
        manager = Manager(session)
        (session.runtime / "granited").mkdir(mode=0o700)
        passed = [f"--setenv={name}={value}" for name, value in (session.env | manager.env).items()]
        listen = f"--listen={session.runtime}/granited/control.sock"
        daemon = Daemon(
            session, ready=False, command=("systemd-socket-activate", listen, *passed, *SERVE)
        )
        manager.expect("READY=1", timeout=FIRST_LOAD_SECONDS)
        daemon.manager = manager
        daemon.wait_state("idle", FIRST_LOAD_SECONDS)
        yield daemon
        manager.forget()
        daemon.process.terminate()
        manager.expect("STOPPING=1")
        assert daemon.process.wait(30) == 0
        assert daemon.socket.exists(), "the socket is systemd's"


def test_systemd_is_told_the_provider_and_the_watchdog_is_fed(activated):
    lines = activated.manager.lines
    wait_for(lambda: any(line.startswith("STATUS=the model is ready on") for line in lines()))
    activated.manager.forget()
    wait_for(lambda: lines().count("WATCHDOG=1") >= 2)


async def test_the_watchdog_starves_while_inference_is_stuck(session, monkeypatch):
    manager = Manager(session)
    for name, value in (manager.env | {"WATCHDOG_USEC": "3000"}).items():
        monkeypatch.setenv(name, value)
    stuck_at_each_look = iter([False, True, True, True, False])
    with pytest.raises(RuntimeError, match="StopIteration"):
        await Systemd().feed_watchdog(lambda: next(stuck_at_each_look))
    assert manager.lines() == ["WATCHDOG=1"] * 2


def test_a_second_daemon_is_refused_and_the_first_goes_on(activated, tmp_path):
    same_socket = activated.session.granited("serve")
    assert (same_socket.returncode, same_socket.stderr.count("\n")) == (3, 1)
    assert "another daemon is already running" in same_socket.stderr
    same_bus = activated.session.granited(
        "serve", env={"XDG_RUNTIME_DIR": str(tmp_path)}, timeout=30
    )
    assert same_bus.returncode == 3
    assert "org.granited.Dictation1" in same_bus.stderr
    assert activated.state == "idle"


def profiles_known(daemon):
    with pytest.raises(RefusedError) as refusal:
        daemon.request("start", profile="?")
    return str(refusal.value)


def test_sighup_reloads_and_a_bad_file_keeps_the_old_config(activated):
    for config in ("[profiles.mail]", BAD_CONFIG, "[plugins.punctuator]\nstyel = 1"):
        activated.manager.forget()
        activated.session.configure(config)
        activated.process.send_signal(signal.SIGHUP)
        activated.manager.expect("RELOADING=1", "READY=1")
        assert "mail" in profiles_known(activated)
    assert "did you mean 'max_minutes'" in activated.wait_error("max_minuets")["message"]
    refused = activated.session.granited("reload")
    assert refused.returncode == 1
    assert "did you mean 'style'" in refused.stderr


def test_a_reload_to_a_model_that_cannot_load_goes_back_to_the_old_one(activated, tmp_path):
    model = activated.request("status")["model"]
    activated.session.configure(f'[model]\nid = "{tmp_path}"')
    activated.request("reload")
    activated.wait_error("going back")
    activated.wait_state("idle")
    assert activated.request("status")["model"] == model
    assert len(activated.workers()) == 1


def test_a_download_refuses_start_but_keeps_systemd_from_waiting(session):
    manager = Manager(session)
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        empty = str(session.root / "empty")
        env = manager.env | dict.fromkeys(("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"), empty)
        env |= {"HF_ENDPOINT": f"http://127.0.0.1:{silent_hub.getsockname()[1]}", "no_proxy": "*"}
        daemon = Daemon(session, ready=False, env=env)
        manager.expect("READY=1")
        assert daemon.state == "loading"
        with pytest.raises(RefusedError, match="the model is downloading"):
            daemon.request("start")
        daemon.process.terminate()
        assert daemon.process.wait(30) == 0


@pytest.mark.parametrize(
    ("config", "arguments", "status", "reason"),
    [
        (BAD_CONFIG, (), 78, "unknown key dictation.max_minuets"),
        ("[plugins.punctuatr]", (), 78, "did you mean 'punctuator'"),
        ('[model]\nid = "/"', (), 1, "/"),
        ("", ("--show",), 4, "microphone"),
    ],
    ids=["config", "plugin config", "model", "microphone"],
)
def test_a_daemon_that_cannot_go_on_says_why_in_its_last_line(
    session, config, arguments, status, reason
):
    session.configure(config)
    ended = session.granited("serve", *arguments, stdin=subprocess.DEVNULL)
    assert ended.returncode == status
    assert reason in ended.stderr.splitlines()[-1]
    assert "File " not in ended.stderr
    assert not (session.runtime / "granited/control.sock").exists()
