"""The user's systemd, through systemctl."""

import contextlib
import subprocess

from granited.errors import GranitedError

SERVICE = "granited.service"
SOCKET = "granited.socket"


def systemctl(*arguments: str) -> str:
    command = ("systemctl", "--user", *arguments)
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except OSError as error:
        raise GranitedError(f"cannot run systemctl: {error.strerror}") from None
    except subprocess.CalledProcessError as error:
        reason = " ".join(error.stderr.split())
        raise GranitedError(f"`{' '.join(command)}` failed: {reason}") from None


def is_running() -> bool:
    try:
        systemctl("show", "--property=Version")
    except GranitedError:
        return False
    return True


def unit_property(unit: str, name: str) -> str:
    return systemctl("show", "--value", f"--property={name}", unit)


def is_active(unit: str) -> bool:
    return unit_property(unit, "ActiveState") == "active"


def reload() -> None:
    systemctl("daemon-reload")
    # dbus-broker does not notice an activation file in a folder that is new.
    with contextlib.suppress(GranitedError):
        systemctl("reload", "dbus.service")
