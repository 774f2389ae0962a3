"""The files that `granited setup` installs, with the path of granited written into them."""

import os
import re
import sys
import sysconfig
from pathlib import Path

import platformdirs

from granited.desktop import APP_ID
from granited.errors import GranitedError

_PACKAGE = Path(__file__).parent.parent
DATA = _PACKAGE / "data" if (_PACKAGE / "data/systemd").is_dir() else _PACKAGE.parent
"""A wheel carries `systemd/` and `config/` inside the package, and a checkout beside it."""

# systemd does not see what a shell's profile exports, and would fetch the model a second time.
_CARRIED = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "HF_HOME", "HF_HUB_CACHE")


def service_unit() -> Path:
    return platformdirs.user_config_path() / "systemd/user/granited.service"


def socket_unit() -> Path:
    return service_unit().with_suffix(".socket")


def activation_file() -> Path:
    return platformdirs.user_data_path() / f"dbus-1/services/{APP_ID}.service"


def desktop_entry() -> Path:
    return platformdirs.user_data_path() / f"applications/{APP_ID}.desktop"


def autostart_entry() -> Path:
    return platformdirs.user_config_path() / f"autostart/{APP_ID}.desktop"


def default_config() -> str:
    return (DATA / "config/config.toml").read_text(encoding="utf-8")


def program() -> Path:
    """The `granited` command that is running, or the one that `python -m granited` stands for."""
    path = Path(sys.argv[0]).absolute()
    if path.name == "__main__.py":
        path = Path(sysconfig.get_path("scripts"), "granited")
    if not os.access(path, os.X_OK):
        raise GranitedError(f"there is no command {path}: run this as `granited setup`")
    return path


def render(program: Path) -> dict[Path, str]:
    """Each file's place and text. The three formats each quote in their own way."""
    path = str(program)
    if not path.isprintable() or re.search(r"""['"\\]""", path):
        raise GranitedError(
            f"systemd cannot run {path!r}: install granited in a folder whose path has no quote,"
            " backslash or control character"
        )
    in_entry = re.sub(r"[$`]", r"\\\\\g<0>", path).replace("%", "%%")
    quoted = {
        service_unit(): _for_unit(path),
        socket_unit(): "",
        activation_file(): f"'{path}'",
        desktop_entry(): f'"{in_entry}"',
    }
    environment = "".join(
        f"Environment={_for_unit(f'{name}={value}')}\n"
        for name in _CARRIED
        if (value := os.environ.get(name))
    )
    return {
        file: (DATA / "systemd" / file.name)
        .read_text(encoding="utf-8")
        .replace("@ENVIRONMENT@\n", environment)
        .replace("@GRANITED@", command)
        for file, command in quoted.items()
    }


def _for_unit(word: str) -> str:
    escaped = word.translate({ord("\\"): r"\\", ord('"'): r"\"", ord("\n"): r"\n", ord("%"): "%%"})
    return f'"{escaped}"'
