import json
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from granited_plugins.filelog.command import history

import granited
from granited import Target
from granited.testing import Desk, dictate

# Written by the first release. It must always open, so never regenerate it.
VERSION_1 = Path(__file__).with_name("version-1.jsonl").read_bytes()
LISTING = """\
2026-03-01 08:15  Grüße, ça va?
2026-03-02 18:30  First line.
                  日本語
"""
FOR_EVER = "plugins.filelog.keep_days = 0"


@pytest.fixture
def file(session, monkeypatch):
    session.env["TZ"] = "UTC"
    session.enter_here(monkeypatch)
    time.tzset()
    granited.state_dir().mkdir(parents=True)
    yield granited.state_dir() / "history.jsonl"
    monkeypatch.undo()
    time.tzset()


def run(*arguments):
    return CliRunner().invoke(history, arguments, catch_exceptions=False)


def texts():
    return [json.loads(line)["text"] for line in run("--json").stdout_bytes.splitlines()]


def line(text, days_ago):
    then = datetime.now(UTC) - timedelta(days_ago)
    return json.dumps({"version": 1, "time": then.isoformat(), "text": text}) + "\n"


def test_a_dictation_is_one_private_line_with_a_version(file):
    dictate("one", "two", plugins=["filelog"], target=Target("gedit"))
    entry = json.loads(file.read_text())
    assert abs(datetime.fromisoformat(entry.pop("time")) - datetime.now(UTC)) < timedelta(minutes=3)
    assert entry == {"version": 1, "text": "one two", "application": "gedit"}
    assert file.stat().st_mode & 0o777 == 0o600


def test_cancelled_empty_and_password_dictations_are_not_kept(file):
    with Desk(["filelog"]) as desk:
        desk.dictate("never mind", reason="cancel")
        desk.dictate()
        desk.dictate("hunter", target=Target(purpose="password"))
    assert not file.exists()


def test_only_the_latest_entries_are_kept_and_the_file_stays_private(file):
    file.touch(0o644)
    with Desk(["filelog"], "plugins.filelog.keep_entries = 2") as desk:
        for text in ("one", "two", "three"):
            desk.dictate(text)
            assert file.stat().st_mode & 0o777 == 0o600
    assert texts() == ["two", "three"]
    assert list(file.parent.iterdir()) == [file]


def test_old_entries_go_as_soon_as_the_plugin_loads(file):
    file.write_text(line("old", 32) + "damaged\n" + line("older", 31) + line("recent", 29))
    with Desk(["filelog"]):
        assert [json.loads(kept)["text"] for kept in file.read_text().splitlines()] == ["recent"]


@pytest.mark.parametrize(
    "damage",
    [b'{"version":1,"time":"2026-03', b"\xff\xfe\0\0\n", b"[]\n", b'{"version":2,"words":[]}\n'],
)
def test_a_damaged_or_newer_line_costs_nothing_else(file, damage):
    file.write_bytes(VERSION_1 + damage)
    dictate("after", plugins=["filelog"], config=FOR_EVER)
    assert texts() == ["Grüße, ça va?", "First line.\n日本語", "after"]
    assert "skipped 1 " in run().stderr
    assert damage in file.read_bytes()


def test_a_log_that_cannot_be_written_is_reported_and_works_again_later(file):
    file.mkdir()
    with Desk(["filelog"]) as desk:
        assert desk.dictate("one").errors == [f"filelog: cannot write {file}: Is a directory"]
        file.rmdir()
        desk.dictate("two")
    assert texts() == ["two"]


@pytest.mark.parametrize(
    "saved", [VERSION_1, b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n\r\n")]
)
def test_a_version_1_file_opens(file, saved):
    file.write_bytes(saved)
    assert run().output == LISTING
    assert run("-n", "1").output == LISTING.partition("\n")[2]


def test_listed_text_cannot_command_the_terminal(file):
    file.write_text(line("\x1b]0;title\x07", 0))
    assert run().stdout.endswith("\\x1b]0;title\\x07\n")


def test_history_lists_and_clears_with_no_daemon(session, file):
    file.write_bytes(VERSION_1)
    assert session.granited("history").stdout == LISTING
    assert run("clear", "-n", "1").exit_code == 2
    assert file.exists()
    assert session.granited("history", "clear").returncode == 0
    assert not file.exists()
    assert "[plugins.filelog]" in run().stderr
