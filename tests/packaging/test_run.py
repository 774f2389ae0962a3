"""contrib/run, against stand-ins for apt, uv and granited that note how they were called."""

import shutil
from pathlib import Path

import pytest

CONTRIB = Path(__file__).parents[2] / "contrib"
STAND_INS = {
    "uv": "true",
    "uname": "echo x86_64",
    "id": "echo 1000",
    "sudo": 'test -z "$REFUSED" && exec "$@"',
    "dpkg-query": 'test "$4" = "$MISSING" || echo install ok installed',
    "apt-get": 'echo apt-get "$@" >> ~/calls',
    "granited": 'echo "$(printf "[%s]" "$@")" >> ~/calls; [ $1 != serve ] || exit ${SERVE:-0}',
}


@pytest.fixture
def run(session):
    clone = session.root / "my clone"
    shutil.copytree(CONTRIB, clone / "contrib")
    programs = clone / ".venv/bin"
    programs.mkdir(parents=True)
    for name, script in STAND_INS.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    session.env["PATH"] = f"{programs}:{session.env['PATH']}"

    def run(*arguments, **variables):
        result = session.run(clone / "contrib/run", *arguments, env=variables)
        return result, (session.home / "calls").read_text().splitlines()

    return run


def test_arguments_reach_granited_whole(run):
    result, calls = run("transcribe", "my talk.mp4")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert calls == ["[transcribe][my talk.mp4]"]


def test_with_no_microphone_it_replays_the_sample(run):
    result, calls = run(SERVE="4")
    assert (result.returncode, calls) == (0, ["[serve][--show]", "[replay][--realtime]"])


def test_another_failure_keeps_its_status(run):
    result, calls = run(SERVE="78")
    assert (result.returncode, calls) == (78, ["[serve][--show]"])


def test_it_installs_only_what_is_missing_and_removes_nothing(run):
    _, calls = run("status", MISSING="libpulse0")
    install = "apt-get install -qq --no-remove --no-install-recommends libpulse0"
    assert calls == ["apt-get update -qq", install, "[status]"]


def test_without_the_right_to_install_it_says_what_is_missing_and_goes_on(run):
    result, calls = run("status", MISSING="libportaudio2", REFUSED="yes")
    assert "As root, run: apt-get install --no-install-recommends libportaudio2\n" in result.stderr
    assert (result.returncode, calls) == (0, ["[status]"])
