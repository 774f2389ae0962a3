import sys

import psutil

from tests.support.session import wait_for

MARKER = "strawberry"
CARELESS_PLUGIN = """
import granited

@granited.hookimpl
def on_stop(text):
    raise ValueError(text)
"""


def test_a_dictated_word_is_in_no_log_traceback_argument_or_file(place):
    (place.config_dir / "plugins").mkdir()
    (place.config_dir / "plugins/careless.py").write_text(CARELESS_PLUGIN)
    place.daemon.end()
    trace = place.root / "calls"
    # Every program that it starts, and every file that it opens, anywhere.
    calls = "trace=execve,execveat,open,openat,creat"
    strace = ("strace", "-f", "--seccomp-bpf", "-v", "-s", "9999", "-e", calls, "-o", trace)
    daemon = place.start_daemon(command=(*strace, sys.executable, "-B", "-m", "granited", "serve"))
    place.reset()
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
