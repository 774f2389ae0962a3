"""What stands before the cursor, and when it may be erased."""

import contextlib

import pytest
from Xlib import X

from granited.desktop import Desktop
from tests.support.session import wait_for

EVERYWHERE = [
    ("x11", "gtk"), ("ibus", "gtk"), ("ibus", "terminal"), ("sway", "gtk"), ("sway", "qt"),
    ("sway", "terminal"), ("gnome", "gtk"), ("gnome", "terminal"),
]  # fmt: skip
DECLINED = "nothing was erased"


@pytest.mark.parametrize(("name", "app"), EVERYWHERE)
def test_after_a_key_of_the_user_nothing_is_erased_and_words_stay_apart(scene, name, app):
    desktop, keys, field = scene(name, app)
    keys.start()
    keys.commit("one two")
    field.expect("one two")
    keys.let_the_desktop_go_idle()
    desktop.press("a")
    field.expect("one twoa")
    keys.erase(7)
    keys.commit("three")
    keys.stop()
    field.expect("one twoa three")
    keys.wait_report(DECLINED)


@pytest.mark.parametrize(("name", "app"), EVERYWHERE)
def test_no_more_is_erased_than_granited_wrote(scene, name, app):
    desktop, keys, field = scene(name, app)
    desktop.press("a")
    field.expect("a")
    keys.start()
    keys.commit(" one")
    field.expect("a one")
    keys.erase(5)
    keys.stop()
    keys.wait_report(DECLINED)
    assert field.text == "a one"


@pytest.mark.parametrize(("name", "app"), EVERYWHERE[:-2])
def test_an_erase_reaches_into_earlier_dictations(scene, name, app):
    _, keys, field = scene(name, app)
    first = keys.dictate("One.")
    field.expect("One.")
    keys.dictate(" Twö.")
    field.expect("One. Twö.")
    target = keys.start()
    assert not first.text_before
    assert (target.window, target.text_before) == (first.window, "One. Twö.")
    keys.erase(5)
    field.expect("One.")
    keys.erase(4)
    keys.stop()
    field.expect("")
    assert keys.dictate().text_before == ""


def test_gnome_declines_to_erase_an_earlier_dictation(scene):
    _, keys, field = scene("gnome", "terminal")
    keys.dictate("one")
    assert keys.start().text_before == "one"
    keys.erase(3)
    keys.stop()
    keys.wait_report(DECLINED)
    field.expect("one")


@pytest.mark.parametrize("name", ["x11", "ibus"])
def test_a_click_forbids_erasing_but_a_hotkey_does_not(scene, cleanup, name):
    desktop, keys, field = scene(name)
    hotkeys = Desktop("x11", desktop.session.env["DISPLAY"]).open_x11()
    cleanup.enter_context(contextlib.closing(hotkeys))
    hotkeys.screen().root.grab_key(40, X.Mod4Mask, False, X.GrabModeAsync, X.GrabModeAsync)
    hotkeys.sync()
    keys.dictate("one", " two")
    field.expect("one two")
    desktop.press("super+d")
    keys.start()
    keys.erase(4)
    field.expect("one")
    desktop.xdotool("mousemove", "2", "5", "click", "1")
    keys.erase(3)
    keys.stop()
    keys.wait_report(DECLINED)
    assert field.text == "one"


def test_each_window_has_its_own_text_before_the_cursor(scene, cleanup):
    desktop, keys, first = scene("x11")
    keys.dictate("One.")
    second = desktop.open()
    cleanup.callback(second.close)
    assert keys.dictate("Two.").text_before is None
    desktop.focus(first)
    assert keys.start().text_before == "One."
    keys.erase(4)
    keys.stop()
    keys.wait_report(DECLINED)
    desktop.press("Return")
    assert keys.dictate().text_before is None


def test_the_wayland_input_method_reads_what_the_user_typed(scene):
    desktop, keys, field = scene("sway")
    desktop.press("eacute")
    field.expect("é")
    wait_for(lambda: keys.dictate().text_before == "é")


@pytest.mark.parametrize("name", ["ibus", "gnome"])
def test_a_wrong_guess_at_the_first_space_is_mended_through_ibus(scene, name):
    """IBus does not repeat what is before the cursor until that changes."""
    desktop, keys, field = scene(name)
    keys.dictate("x")
    field.expect("x")
    desktop.press("a")
    field.expect("xa")
    keys.dictate("Two")
    field.expect("xa Two")
    desktop.press("space")
    field.expect("xa Two ")
    keys.start()
    keys.commit(" Three")
    field.expect("xa Two Three")
    keys.erase(6)
    keys.stop()
    field.expect("xa Two ")


def test_joined_characters_are_not_erased_by_a_guess_at_backspaces(scene):
    _, keys, field = scene("x11")
    keys.start()
    keys.commit("mine 👍🏽")
    field.expect("mine 👍🏽")
    keys.erase(2)
    keys.stop()
    keys.wait_report(DECLINED)
    assert field.text == "mine 👍🏽"


@pytest.mark.parametrize("name", ["x11", "ibus", "sway", "gnome"])
def test_cancel_takes_back_a_long_dictation_with_its_line_breaks(scene, name):
    _, keys, field = scene(name)
    lines = ["The first line. " * 120, "\n\n", "Twö."]
    keys.start()
    for count, text in enumerate(lines, 1):
        keys.commit(text)
        field.expect("".join(lines[:count]))
    keys.erase(len("".join(lines)))
    keys.stop("cancel")
    field.expect("")
