"""Install and remove the service. Each step is yielded as a line for the user."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from granited import paths
from granited.client import Client
from granited.config import write_text
from granited.desktop import SESSION_VARIABLES
from granited.errors import GranitedError, RefusedError
from granited.setup import files, manager
from granited.setup.manager import SERVICE, SOCKET, systemctl


def install(contents: dict[Path, str]) -> Iterator[str]:
    managed = manager.is_running()
    new = dict(contents)
    if not os.path.lexists(paths.config_file()):
        new[paths.config_file()] = files.default_config()
    on_desktop = "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    if on_desktop and not (managed and manager.is_active("graphical-session.target")):
        # This desktop never reaches the target that starts the unit.
        new[files.autostart_entry()] = contents[files.desktop_entry()]
    for file, text in new.items():
        with _naming(file):
            write_text(file, text)
        yield f"Installed {file}"
    if managed:
        yield _start(on_desktop)
    else:
        yield "No systemd user manager is running here: start the daemon with `granited serve`."


def remove() -> Iterator[str]:
    managed = manager.is_running()
    if managed:
        for unit in (SOCKET, SERVICE):
            if manager.unit_property(unit, "LoadState") != "not-found":
                systemctl("disable", "--now", unit)
    units = files.service_unit().parent
    installed = [
        *units.glob(f"*.wants/{SERVICE}"),
        *units.glob(f"*.wants/{SOCKET}"),
        files.service_unit(),
        files.socket_unit(),
        files.activation_file(),
        files.desktop_entry(),
        files.autostart_entry(),
    ]
    config = paths.config_file()
    if config.is_file() and config.read_bytes() == files.default_config().encode():
        installed.append(config)
    for file in filter(os.path.lexists, installed):
        with _naming(file):
            file.unlink()
        yield f"Removed {file}"
    if managed:
        manager.reload()


def _start(on_desktop: bool) -> str:
    # By path, so that systemd links the units if its XDG_CONFIG_HOME is not the shell's.
    systemctl("enable", str(files.socket_unit()), str(files.service_unit()))
    manager.reload()
    if not manager.is_active(SOCKET) and _daemon_answers():
        return "A daemon is running already. End it, then: systemctl --user start granited"
    if on_desktop and not manager.is_active("graphical-session.target"):
        systemctl("import-environment", *(name for name in SESSION_VARIABLES if name in os.environ))
    with contextlib.suppress(GranitedError):
        systemctl("reset-failed", SERVICE, SOCKET)
    systemctl("restart", SERVICE)
    return "granited is running, and will start with your desktop."


def _daemon_answers() -> bool:
    try:
        Client().request("status")
    except RefusedError:
        return False
    return True


@contextlib.contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GranitedError(f"cannot change {file}: {error.strerror}") from None
