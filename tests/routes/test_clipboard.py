"""Borrowing the clipboard for a paste, and the clipboard plugin."""

import os
import random
import signal
import threading

import pytest

from granited.testing import Desk
from tests.support.session import wait_for

BOTH = pytest.mark.parametrize("name", ["x11", "sway"])


@BOTH
def test_a_late_reader_gets_the_dictation_and_a_large_image_survives(scene, name):
    desktop, keys, field = scene(name, route="paste")
    image = random.Random(1).randbytes(3_000_000)
    desktop.copy(image, "image/png")
    os.kill(field.process.pid, signal.SIGSTOP)
    threading.Timer(1, os.kill, [field.process.pid, signal.SIGCONT]).start()
    keys.dictate("Late.")
    field.expect("Late.")
    wait_for(lambda: desktop.clipboard("image/png") == image)
    assert desktop.clipboard() != b"Late."


@BOTH
def test_clipboard_managers_are_told_not_to_keep_it_and_a_new_copy_wins(scene, name, monkeypatch):
    monkeypatch.setattr("granited_plugins.keystrokes.selection.LOAN_SECONDS", 1000)
    desktop, keys, field = scene(name, route="paste")
    desktop.copy(b"old")
    keys.dictate("Pasted.")
    field.expect("Pasted.")
    assert desktop.clipboard("x-kde-passwordManagerHint") == b"secret"
    desktop.copy(b"new")
    keys.close()
    assert desktop.clipboard() == b"new"


@BOTH
def test_the_clipboard_outlasts_granited_and_leaves_the_input_method_free(scene, name, monkeypatch):
    monkeypatch.undo()  # Here the keeper runs.
    monkeypatch.setattr("granited_plugins.keystrokes.keeper.START_SECONDS", 30)
    desktop, keys, field = scene(name, route="paste")
    desktop.copy(b"\x89PNG", "image/png")
    keys.dictate("Pasted.")
    field.expect("Pasted.")
    keys.close()
    assert desktop.clipboard("image/png") == b"\x89PNG"
    scene(name)


def test_two_pastes_in_a_row_give_back_what_was_there_before_both(scene, monkeypatch):
    monkeypatch.setattr("granited_plugins.keystrokes.selection.LOAN_SECONDS", 1000)
    desktop, keys, field = scene("x11", route="paste")
    desktop.copy(b"old")
    keys.dictate("One.")
    keys.dictate(" Two.")
    field.expect("One. Two.")
    connections = keys.plugin._typist.connections
    connections.run(connections.clipboard.give_back())
    assert desktop.clipboard() == b"old"


def test_a_paste_that_nobody_takes_is_reported_and_stays(scene, monkeypatch):
    monkeypatch.setattr("granited_plugins.keystrokes.paste.READ_SECONDS", 0.2)
    desktop, keys, field = scene("x11", route="paste")
    field.process.send_signal(signal.SIGSTOP)
    keys.dictate("Unread.")
    field.process.kill()
    keys.wait_report("did not take the paste. It is on the clipboard")
    assert desktop.clipboard() == b"Unread."


@BOTH
def test_an_application_that_hangs_at_a_line_break_gets_it_once_and_not_the_old_clipboard(
    scene, name, monkeypatch
):
    monkeypatch.setattr("granited_plugins.keystrokes.paste.READ_SECONDS", 0.2)
    monkeypatch.setattr("granited_plugins.keystrokes.selection.LOAN_SECONDS", 0)
    desktop, keys, field = scene(name, route="keys")
    desktop.copy(b"old")
    keys.start()
    field.process.send_signal(signal.SIGSTOP)
    keys.commit("One.\nTwo")
    keys.wait_report("did not take the paste")
    field.process.send_signal(signal.SIGCONT)
    field.expect("One.\nTwo")
    keys.stop()
    desktop.press("a")
    field.expect("One.\nTwoa")


@pytest.mark.parametrize("name", ["x11", "sway", "gnome"])
def test_the_clipboard_plugin_copies_finished_dictations_only(desktops, monkeypatch, name):
    desktop = desktops(name)
    desktop.session.enter_here(monkeypatch)
    with Desk(["clipboard"]) as desk:
        desk.dictate("Grüße aus", "Köln.")
        desk.dictate("Never mind.", reason="cancel")
        desk.dictate("Locked.", reason="lock")
        wait_for(lambda: desktop.clipboard() == "Grüße aus Köln.".encode())


def test_the_clipboard_plugin_says_when_there_is_no_display(session, monkeypatch):
    session.enter_here(monkeypatch)
    with Desk(["clipboard"]) as desk:
        [error] = desk.dictate("Hello.").errors
    assert "there is no display" in error
