"""A throwaway login session: its own home, runtime folder, bus and processes."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

GRANITED = str(Path(sys.executable).with_name("granited"))
# Shared by all tests, so that the model is fetched and built once.
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
SESSION_VARIABLES = (
    "DISPLAY", "WAYLAND_", "DBUS_", "XDG_", "IBUS_", "PULSE_", "PIPEWIRE_", "SWAYSOCK", "I3SOCK",
    "HYPRLAND_", "NIRI_", "LC_", "NOTIFY_SOCKET", "GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS",
)  # fmt: skip


def wait_for(probe, timeout=30, what=None):
    """Poll until `probe` gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (result := probe()):
        assert time.monotonic() < deadline, f"timed out waiting for {what or probe}"
        time.sleep(0.02)
    return result


class Session(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        # Not under pytest's folder: socket paths must be short.
        folder = tempfile.TemporaryDirectory(prefix="granited-", ignore_cleanup_errors=True)
        self.root = Path(self.enter_context(folder))
        self.home = self.root / "home"
        self.runtime = self.root / "run"
        self.config_dir = self.home / ".config/granited"
        self.config_dir.mkdir(parents=True)
        self.runtime.mkdir(mode=0o700)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(SESSION_VARIABLES)} | {
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.runtime),
            "XDG_CACHE_HOME": str(CACHE),
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.runtime}/system_bus",
            "LANG": "C.UTF-8",
        }

    def configure(self, toml):
        (self.config_dir / "config.toml").write_text(toml, encoding="utf-8")

    def spawn(self, *command, env=None, **options):
        """Start a program that ends with the session. Its output goes to `process.log`."""
        handle, log = tempfile.mkstemp(".log", Path(command[0]).name, self.root)
        options = {"stdin": subprocess.DEVNULL, "stdout": handle, "stderr": handle} | options
        process = subprocess.Popen(
            command, env=self.env | (env or {}), start_new_session=True, **options
        )
        os.close(handle)
        process.log = Path(log)
        self.callback(self.end, process)
        return process

    @staticmethod
    def end(process):
        """End a spawned program and its children."""
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, ending)
                process.wait(5)

    def run(self, *command, env=None, **options):
        options = {"capture_output": True, "text": True, "timeout": 120, "check": False} | options
        return subprocess.run(command, env=self.env | (env or {}), **options)

    def granited(self, *arguments, **options):
        return self.run(GRANITED, *arguments, **options)

    def start_bus(self, name="bus"):
        """Start the session bus, or with "system_bus" an empty one in the system bus's place."""
        socket = self.runtime / name
        socket.unlink(missing_ok=True)
        if name == "bus":
            self.env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={socket}"
        bus = self.spawn("dbus-daemon", "--session", "--nofork", f"--address=unix:path={socket}")
        wait_for(socket.exists)
        return bus

    def enter_here(self, monkeypatch):
        """Make the test's own process a member of the session."""
        for name in set(os.environ) - set(self.env):
            monkeypatch.delenv(name)
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)


@pytest.fixture
def session():
    with Session() as session:
        yield session
