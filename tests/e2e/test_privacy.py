import shutil
import sys

import psutil
import pytest

from tests.support.session import wait_for

MARKER = "strawberry"
CARELESS_PLUGIN = """
import granited

@granited.hookimpl
def on_stop(text):
    raise ValueError(text)
"""
PASSWORD_DETECTOR = """
import granited

@granited.hookimpl
def describe_target():
    return granited.Target(purpose="password")
"""
LATE_DETECTOR = """
import granited

@granited.hookimpl
def on_load(host):
    globals()["host"] = host

@granited.hookimpl
def on_start():
    host.conceal()
"""


@pytest.fixture
def drop_in(place):
    folder = place.config_dir / "plugins"
    folder.mkdir()
    yield lambda name, source: (folder / f"{name}.py").write_text(source)
    shutil.rmtree(folder)
    place.reset().daemon.request("reload")


def test_a_dictated_word_is_in_no_log_traceback_argument_or_file(place, drop_in):
    drop_in("careless", CARELESS_PLUGIN)
    place.daemon.end()
    trace = place.root / "calls"
    # Every program that it starts, and every file that it opens, anywhere.
    calls = "trace=execve,execveat,open,openat,creat"
    strace = ("strace", "-f", "--seccomp-bpf", "-v", "-s", "9999", "-e", calls, "-o", trace)
    daemon = place.start_daemon(command=(*strace, sys.executable, "-B", "-m", "granited", "serve"))
    place.reset().open_field()
    before = trace.stat().st_size

    assert MARKER in place.dictate(f"The {MARKER} is red.")
    wait_for(lambda: MARKER in place.field.text)
    daemon.wait_error("careless")
    assert MARKER not in str(daemon.request("status")) + str(daemon.seen("error"))
    for process in psutil.Process(daemon.process.pid).children(recursive=True):
        assert MARKER not in " ".join(process.cmdline())
    daemon.end()

    opened = trace.read_text()[before:].splitlines()
    written = [call for call in opened if "O_WRONLY" in call or "O_RDWR" in call]
    assert [call for call in written if '"/dev/' not in call] == []
    files = [file for file in place.root.rglob("*") if file.is_file()]
    assert {trace, daemon.process.log} < set(files)
    assert [file for file in files if MARKER.encode() in file.read_bytes()] == [place.field.log]


def test_what_is_said_to_a_password_field_reaches_no_client(place, field, drop_in):
    drop_in("detector", PASSWORD_DETECTOR)
    place.daemon.request("reload")
    last = place.daemon.request("last")["text"]
    assert place.dictate(f"The {MARKER} is red.") == ""
    place.daemon.wait_event("done")
    assert MARKER not in str(place.daemon.events)
    assert (place.daemon.request("last")["text"], field.text) == (last, "")


def test_what_may_be_a_password_is_kept_for_last_and_nowhere_else(place, field, drop_in):
    drop_in("detector", LATE_DETECTOR)
    place.reconfigure("plugins.filelog.enabled = true")
    try:
        place.dictate(f"The {MARKER} is red.")
    finally:
        place.configure("")
    place.daemon.wait_event("done")
    assert MARKER not in str(place.daemon.events) + place.granited("history").stdout
    assert MARKER in place.daemon.request("last")["text"]
