"""The lines that `granited doctor` prints."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from granited.cli.terminal import printable
from granited.desktop import Desktop
from granited.dictation import Status

JOURNAL = "journalctl --user -u granited -n 20"
_HARDWARE_ADDRESS = re.compile(r"(?:[0-9a-f]{2}[:_]){5}[0-9a-f]{2}", re.IGNORECASE)
_USB_DEVICE = re.compile(r"(?<=\.usb-)[^\s,;'\"]+")


def heading() -> str:
    desktop = Desktop.find()
    session = " ".join((*desktop.names, desktop.protocol)) if desktop else "no display"
    return (
        f"granited {version('granited')}, Python {platform.python_version()},"
        f" Linux {platform.release()} {platform.machine()}, {printable(session)}"
    )


def describe(name: str, status: Status) -> str:
    text = f"{'ok' if status.ok else 'FAIL':4}  {name:12}  {status.detail}"
    if not status.ok:
        text += f"\n{'':18}  mend: {status.remedy or JOURNAL}"
    return printable(_anonymous(text))


def _anonymous(text: str) -> str:
    """Without what names the user or their devices. Commands still work in their shell."""
    if (home := str(Path.home())) != "/":
        text = re.sub(rf"(?<![\w/]){re.escape(home)}(?![\w.-])", "~", text)
    if user := os.environ.get("USER"):
        text = re.sub(rf"(?<=/){re.escape(user)}(?![\w.-])", "$USER", text)
    return _USB_DEVICE.sub("…", _HARDWARE_ADDRESS.sub("…", text))
