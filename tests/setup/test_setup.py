"""With no user manager running. test_systemd.py has one."""

import socket
from pathlib import Path

import pytest

from granited import APP_ID, GranitedError
from granited.hotkeys import gnome
from granited.model.cache import prepare
from granited.model.settings import ModelSettings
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
    session.granited("setup", "--shortcut", check=True)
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
