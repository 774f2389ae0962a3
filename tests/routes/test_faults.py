"""The focus moves, a server goes or comes late, the daemon dies."""

import pytest

from tests.support.keystrokes import Keystrokes, spawn_dictation
from tests.support.session import wait_for
from tests.support.sway import Sway
from tests.support.x11 import X11


@pytest.mark.parametrize(
    ("name", "settings"),
    [("x11", {}), ("x11", {"route": "paste"}), ("ibus", {}), ("sway", {}), ("gnome", {})],
)
def test_text_does_not_follow_the_focus(scene, cleanup, name, settings):
    desktop, keys, first = scene(name, **settings)
    typed = "" if settings else "Here."
    keys.start()
    keys.commit("Here.")
    first.expect(typed)
    second = desktop.open()
    cleanup.callback(second.close)
    keys.commit(" Not there.")
    keys.stop()
    keys.wait_report("the focus moved. It is on the clipboard")
    wait_for(lambda: typed + desktop.clipboard().decode() == "Here. Not there.")
    assert (first.text, second.text, keys.concealed) == (typed, "", False)


@pytest.mark.parametrize("name", ["ibus", "gnome"])
def test_the_users_input_method_comes_back_even_after_a_kill(scene, name):
    desktop, keys, field = scene(name)
    keys.start()
    assert desktop.engine() == "granited"
    keys.stop()
    assert desktop.engine() == "xkb:us::eng"
    keys.close()
    assert desktop.engine() == "xkb:us::eng"
    process = spawn_dictation(desktop.session, "alive")
    field.expect("alive")
    assert desktop.engine() == "granited"
    process.kill()
    wait_for(lambda: desktop.engine() == "xkb:us::eng")


def test_when_ibus_dies_the_rest_is_typed_once_and_a_new_ibus_is_used(session, x11):
    x11.start_ibus()
    field = x11.open()
    with Keystrokes(session) as keys:
        wait_for(lambda: keys.dictate().shows_preedit)
        keys.start()
        keys.commit("One")
        field.expect("One")
        session.end(x11.ibus)
        keys.commit(" twö")
        keys.stop()
        field.expect("One twö")
        x11.start_ibus()
        field = x11.open()
        wait_for(lambda: keys.dictate().shows_preedit)
        keys.dictate("Three")
        field.expect("Three")


def test_an_application_that_ignores_ibus_gets_key_events(scene, cleanup):
    desktop, keys, terminal = scene("ibus", "terminal")
    keys.dictate("Through no XIM.")
    terminal.expect("Through no XIM.")
    terminal.close()  # Its field keeps the focus of IBus.
    field = desktop.open("gtk4", env={"GTK_IM_MODULE": "gtk-im-context-simple"})
    cleanup.callback(field.close)
    keys.dictate("Once.")
    field.expect("Once.")


@pytest.mark.parametrize("kind", [X11, Sway])
def test_it_types_once_a_display_appears_and_again_after_it_restarts(session, kind):
    with Keystrokes(session) as keys:
        assert keys.dictate("Lost?") is None
        keys.wait_report("there is no display")
        assert not keys.plugin.describe_status().ok
        for _ in range(2):
            desktop = kind(session)
            session.enter_here(keys.monkeypatch)
            field = desktop.open()
            keys.reports.clear()
            keys.start()
            keys.commit("Grüße")
            field.expect("Grüße")
            assert keys.plugin.describe_status().ok
            session.end(desktop.server)
            keys.commit(" more")
            keys.stop()
            keys.wait_report("`granited last` has it")


def test_with_no_window_the_text_goes_to_the_clipboard(session, x11):
    with Keystrokes(session) as keys:
        keys.dictate("Nowhere", " to go")
        keys.wait_report("no window has the focus. It is on the clipboard")
        assert x11.clipboard() == b"Nowhere to go"


def test_a_forced_route_that_is_missing_is_named_and_not_replaced(scene):
    desktop, keys, field = scene("x11", route="input-method")
    assert not keys.plugin.describe_status().ok
    keys.dictate("Kept")
    keys.wait_report('route = "input-method"')
    assert (field.text, desktop.clipboard()) == ("", b"Kept")


def test_text_that_waits_is_dropped_when_the_screen_locks(scene):
    desktop, keys, field = scene("x11")
    desktop.xdotool("keydown", "Control_R")
    keys.dictate("not the password")
    keys.locked = True
    desktop.xdotool("keyup", "Control_R")
    keys.close()
    desktop.press("a")
    field.expect("a")


def test_another_wayland_input_method_keeps_its_place(scene, cleanup):
    desktop, keys, _ = scene("sway")
    assert "input method" in keys.plugin.describe_status().detail
    field = desktop.open()
    cleanup.callback(field.close)
    cleanup.callback(desktop.session.end, spawn_dictation(desktop.session, "second"))
    field.expect("second")


def test_the_place_is_left_free_for_the_users_fcitx(desktops, monkeypatch):
    session = desktops("sway").session
    monkeypatch.setitem(session.env, "XMODIFIERS", "@im=fcitx")
    with Keystrokes(session) as keys:
        assert keys.plugin.describe_status().detail == "types by a virtual keyboard, else paste"


def test_the_last_dictation_can_be_typed_again(scene):
    _, keys, field = scene("x11")
    keys.plugin.on_repeat("Agäin.\nYes.")
    field.expect("Agäin.\nYes.", enters=0)
