"""With no user manager running. test_systemd.py has one."""

import hashlib
import http.server
import os
import pty
import re
import socket
import sys
import threading
import time
from pathlib import Path

import pytest

from granited import APP_ID, GranitedError
from granited.hotkeys import gnome
from granited.model.cache import prepare
from granited.model.settings import DEFAULT_REVISION, ModelSettings
from granited.setup import files
from tests.support.session import GRANITED, wait_for

AWKWARD = "100% of $my `apps` für=alle"
LAUNCH = "from gi.repository import Gio; import sys; Gio.DesktopAppInfo.new(sys.argv[1]).launch()"


@pytest.fixture(scope="module", autouse=True)
def built_model():
    prepare(ModelSettings())


def files_in(session):
    found = (file for file in session.home.rglob("*") if file.is_file())
    return {str(file.relative_to(session.home)) for file in found if "dconf" not in file.parts}


def test_setup_installs_and_remove_undoes_it(session):
    result = session.granited("setup")
    assert result.returncode == 0, result.stderr
    assert "granited serve" in result.stdout
    assert files_in(session) == {
        ".config/granited/config.toml",
        ".config/systemd/user/granited.service",
        ".config/systemd/user/granited.socket",
        f".local/share/applications/{APP_ID}.desktop",
        f".local/share/dbus-1/services/{APP_ID}.service",
    }
    units = session.home / ".config/systemd/user"
    assert f'ExecStart="{GRANITED}" serve' in (units / "granited.service").read_text()
    check = ("systemd-analyze", "--user", "verify", "--recursive-errors=no")
    verdict = session.run(*check, *units.iterdir())
    assert verdict.returncode == 0, verdict.stderr

    for _ in range(2):
        assert session.granited("setup", "--remove").returncode == 0
        assert files_in(session) == set()


def test_the_users_own_config_is_never_touched(session):
    session.configure("hotkey.key = 'F8'")
    assert "Hold F8" in session.granited("setup").stdout
    session.granited("setup", "--remove")
    assert (session.config_dir / "config.toml").read_text() == "hotkey.key = 'F8'"


def test_run_as_a_module_it_installs_the_command(session):
    session.run(sys.executable, "-m", "granited", "setup", check=True)
    unit = session.home / ".config/systemd/user/granited.service"
    assert f'ExecStart="{GRANITED}" serve' in unit.read_text()


def test_a_bad_plugin_table_is_named_before_anything_is_installed(session):
    session.configure("[plugins.punctuatr]")
    assert "did you mean 'punctuator'" in session.granited("setup").stderr
    assert files_in(session) == {".config/granited/config.toml"}


class SlowHub(http.server.BaseHTTPRequestHandler):
    """Its weights are 30 MB of zeros, and take over a second."""

    def do_HEAD(self):
        size = 30_000_000 if self.path.endswith("safetensors") else 2
        self.send_response(200)
        self.send_header("X-Repo-Commit", DEFAULT_REVISION)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(size))
        self.end_headers()
        return size

    def do_GET(self):
        size = self.do_HEAD()
        time.sleep(1.1 if size > 2 else 0)
        self.wfile.write(bytes(size))


def test_a_download_shows_its_progress(session):
    hub = session.enter_context(http.server.HTTPServer(("127.0.0.1", 0), SlowHub))
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    session.callback(hub.shutdown)
    session.env |= dict.fromkeys(("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"), str(session.root))
    session.env |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "no_proxy": "*"}
    screen, terminal = pty.openpty()
    setup = session.spawn(GRANITED, "setup", stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    shown = session.run("cat", stdin=screen).stdout
    os.close(screen)
    assert re.search(r"Downloading [1-9]\d*% of 30 MB", shown)
    assert shown.endswith("cannot be used: a file is cut short or damaged\n")
    assert setup.wait(30) == 1


def pretend_wayland(session, desktop):
    """Setup only looks whether the compositor's socket answers."""
    compositor = session.enter_context(socket.socket(socket.AF_UNIX))
    compositor.bind(str(session.runtime / "wayland-1"))
    compositor.listen()
    session.env |= {"WAYLAND_DISPLAY": "wayland-1", "XDG_CURRENT_DESKTOP": desktop}


def test_a_compositor_gets_its_bindings_and_an_autostart_entry(session):
    pretend_wayland(session, "sway")
    assert f"{GRANITED} release" in session.granited("setup").stdout
    assert f".config/autostart/{APP_ID}.desktop" in files_in(session)


def test_an_older_gnome_gets_its_shortcut_only_when_asked(session, monkeypatch):
    pretend_wayland(session, "GNOME")
    session.env["GSETTINGS_BACKEND"] = "keyfile"
    session.enter_here(monkeypatch)
    if not gnome.shortcut_needed():
        pytest.skip("needs GNOME before 48")
    assert "setup --shortcut" in session.granited("setup", input="").stdout
    assert not gnome.has_shortcut()
    # The daemon looks for it once, so it has to be there by the restart. This notes what is.
    seen, systemctl = session.root / "seen", session.root / "systemctl"
    keyfile = "~/.config/glib-2.0/settings/keyfile"
    systemctl.write_text(f'#!/bin/sh\n[ "$2" != restart ] || cp {keyfile} {seen}\n')
    systemctl.chmod(0o755)
    path = f"{session.root}:{session.env['PATH']}"
    session.granited("setup", "--shortcut", env={"PATH": path}, check=True)
    assert f"{GRANITED} press" in seen.read_text()
    assert gnome.has_shortcut()
    session.granited("setup", "--remove", check=True)
    assert not gnome.has_shortcut()


def test_without_a_model_nothing_is_installed_and_one_line_says_why(session):
    session.configure(f"model.id = '{session.root}'")
    result = session.granited("setup")
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        f"granited: the model in {session.root} cannot be used: config.json is missing"
    ]
    assert files_in(session) == {".config/granited/config.toml"}


@pytest.fixture
def ran(session, monkeypatch):
    """Installs the files for a script in an awkward folder, which writes its arguments here."""
    session.enter_here(monkeypatch)
    program, ran = session.root / AWKWARD / "granited", session.root / "ran"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\necho "$@" > {ran}\nexit 1\n')
    program.chmod(0o755)
    for file, text in files.render(program).items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    return lambda: wait_for(lambda: ran.exists() and ran.read_text())


def test_the_bus_starts_a_program_in_an_awkward_folder(session, ran):
    session.env["XDG_DATA_HOME"] = str(session.home / ".local/share")  # the bus ignores HOME
    session.start_bus()
    session.run("busctl", "--user", "call", APP_ID, "/", "org.freedesktop.DBus.Peer", "Ping")
    assert ran() == "serve\n"


def test_the_desktop_starts_a_program_in_an_awkward_folder(session, ran):
    session.run("/usr/bin/python3", "-c", LAUNCH, f"{APP_ID}.desktop", check=True)
    assert ran() == "serve\n"


def test_a_path_that_systemd_cannot_run_is_refused():
    with pytest.raises(GranitedError, match="no quote"):
        files.render(Path("/home/o'brien/granited"))
