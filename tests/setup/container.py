"""A throwaway container that boots systemd from this machine's programs, borrowed read-only."""

import contextlib
import os
import shutil
import sys
from pathlib import Path

from tests.support.session import CACHE

SKELETON = {
    "etc/machine-id": "0123456789abcdef0123456789abcdef\n",
    "usr/lib/os-release": "ID=test\n",
    "etc/passwd": "root:x:0:0::/root:/bin/sh\nmessagebus:x:100:100::/:/bin/false\n",
    "etc/group": "root:x:0:\nmessagebus:x:100:\n",
    "etc/pam.d/systemd-user": "account required pam_permit.so\nsession required pam_permit.so\n",
    "etc/systemd/system/user@.service.d/runtime.conf": (
        "[Service]\nEnvironment=XDG_RUNTIME_DIR=/run/user/%i\nTimeoutStopSec=1\n"
    ),
    "etc/systemd/system/test.service": """
[Unit]
Wants=user@0.service dbus.service
After=user@0.service
SuccessAction=exit
FailureAction=exit
[Service]
Type=oneshot
Environment=HOME=/root XDG_RUNTIME_DIR=/run/user/0 XDG_CACHE_HOME=/cache LANG=C.UTF-8
ExecStart=/bin/sh -eu /test.sh
TimeoutStartSec=150
TimeoutStopSec=1
StandardOutput=file:/output
""",
}


def can_boot():
    return os.geteuid() == 0 and shutil.which("systemd-nspawn") and Path("/bin").is_symlink()


def run_in_container(session, script, files):
    """Run a shell script beside a real `systemd --user`, and return its output."""
    root = session.root / "container"
    for name, text in (SKELETON | files | {"test.sh": script}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    for name in ("bin", "sbin", "lib", "lib64"):
        (root / name).symlink_to(f"usr/{name}")
    python = Path(sys.executable)
    linked_python = python.readlink().parent.parent if python.is_symlink() else sys.prefix
    borrowed = {"/usr", sys.prefix, sys.base_prefix, linked_python, Path(__file__).parents[2]}
    with _cgroups_removed():
        container = session.spawn(
            "systemd-nspawn", "--quiet", f"--directory={root}", f"--bind={CACHE}:/cache",
            *(f"--bind-ro={folder}" for folder in borrowed if Path(folder).is_absolute()),
            "--private-network", "--register=no", "--keep-unit", "--link-journal=no",
            "--console=read-only", "--boot", "--", "systemd.unit=test.service",
        )  # fmt: skip
        try:
            container.wait(170)
        finally:
            session.end(container)
    output = root / "output"
    return output.read_text() if output.exists() else None, container.log.read_text()


@contextlib.contextmanager
def _cgroups_removed():
    """systemd-nspawn leaves two empty cgroups under ours."""
    ours = {line.split(":", 2)[2] for line in Path("/proc/self/cgroup").read_text().splitlines()}
    new = [
        group
        for hierarchy in ("", "/unified", "/systemd")
        for own in ours
        for name in ("payload", "supervisor")
        if not (group := Path(f"/sys/fs/cgroup{hierarchy}{own}", name)).exists()
    ]
    try:
        yield
    finally:
        for group in new:
            for folder, _, _ in os.walk(group, topdown=False):
                with contextlib.suppress(OSError):
                    Path(folder).rmdir()
