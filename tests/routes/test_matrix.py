"""Every route, into every kind of application, on the real desktops."""

import time

import pytest

from tests.support.keystrokes import TEXT
from tests.support.session import wait_for

APPS = ("gtk", "gtk4", "qt", "terminal", "chromium")
INPUT_METHODS = [
    (desktop, app)
    for desktop in ("ibus", "sway", "gnome")
    for app in APPS
    if app != ("terminal" if desktop == "ibus" else "qt")
]


def write_erase_and_write(keys, field):
    keys.commit(TEXT)
    keys.commit(" über 日本")
    field.expect(f"{TEXT} über 日本")
    keys.erase(8)
    keys.commit(" end.")
    keys.stop()
    field.expect(f"{TEXT} end.", preedit="", enters=0)
    assert keys.reports == []


@pytest.mark.parametrize(("desktop", "app"), INPUT_METHODS)
def test_input_method_shows_preedit_and_commits_exactly(scene, desktop, app):
    _, keys, field = scene(desktop, app)
    target = keys.start()
    assert target.shows_preedit
    assert target.types_live
    assert (target.purpose == "terminal") == (app == "terminal")
    keys.partial("grüße")
    if app != "terminal":
        field.expect("", preedit="grüße")
    write_erase_and_write(keys, field)


@pytest.mark.parametrize("app", APPS)
@pytest.mark.parametrize("desktop", ["x11", "ibus", "sway"])
def test_key_events_are_exact(scene, desktop, app):
    _, keys, field = scene(desktop, app, route="keys")
    target = keys.start()
    assert (target.types_live, target.shows_preedit) == (True, False)
    write_erase_and_write(keys, field)


@pytest.mark.parametrize("app", APPS)
@pytest.mark.parametrize("name", ["x11", "sway"])
def test_paste_is_exact_and_comes_once_at_the_end(scene, name, app):
    desktop, keys, field = scene(name, app, route="paste")
    desktop.copy(b"the user's own")
    assert not keys.start().types_live
    keys.commit(TEXT)
    keys.commit(" oops")
    keys.erase(5)
    assert field.text == ""
    keys.stop()
    field.expect(TEXT, enters=0)
    if app == "gtk":
        wait_for(lambda: desktop.clipboard() == b"the user's own")
    assert keys.reports == []


@pytest.mark.parametrize(("desktop", "app"), [("sway", "qt"), ("x11", "gtk")])
def test_a_field_with_no_input_method_gets_key_events(scene, desktop, app):
    _, keys, field = scene(desktop, app)
    target = keys.dictate(TEXT)
    field.expect(TEXT)
    assert (target.application, target.shows_preedit) == (f"{app}-field", False)


@pytest.mark.parametrize("layout", ["de", "fr", "us dvorak", "ru", "ru,us"])
@pytest.mark.parametrize("name", ["x11", "ibus"])
def test_x11_layouts_give_exact_text_and_stay(scene, cleanup, name, layout):
    desktop, keys, field = scene(name)
    desktop.set_layout(*layout.split())
    cleanup.callback(desktop.set_layout, "us")
    before = desktop.keymap()
    keys.dictate(TEXT, " The quick brown fox jumps over the lazy dog.")
    field.expect(f"{TEXT} The quick brown fox jumps over the lazy dog.")
    keys.close()
    assert desktop.keymap() == before


@pytest.mark.parametrize("layout", ["de", "fr", "ru"])
def test_gnome_layouts_give_exact_text_and_stay(desktops, scene, cleanup, layout):
    desktops("gnome").set_layout(layout)
    cleanup.callback(desktops("gnome").set_layout, "us")
    desktop, keys, field = scene("gnome")
    keys.dictate(TEXT)
    field.expect(TEXT)
    desktop.press("a+y")
    field.expect(TEXT + {"de": "az", "fr": "qy", "ru": "фн"}[layout])


@pytest.mark.parametrize("desktop", ["x11", "sway"])
def test_double_letters_survive_a_hundred_repeats(scene, desktop):
    _, keys, field = scene(desktop, route="keys")
    keys.dictate(*[" really smoothly bookkeeper"] * 100)
    field.expect(" really smoothly bookkeeper" * 100)


@pytest.mark.parametrize("app", ["gtk", "qt", "terminal", "chromium"])
@pytest.mark.parametrize("desktop", ["x11", "sway"])
def test_more_characters_than_there_are_keys(scene, desktop, app):
    """Every key that can carry text is used, so one that Chromium takes for Backspace shows."""
    _, keys, field = scene(desktop, app, route="keys")
    text = "".join(f"{chr(0x4E00 + number)}·" for number in range(120))
    keys.dictate(text)
    field.expect(text)


@pytest.mark.parametrize("desktop", ["ibus", "sway", "gnome"])
def test_a_commit_longer_than_a_wayland_message_is_whole(scene, desktop):
    _, keys, field = scene(desktop)
    keys.dictate("日本語 text. " * 500)
    field.expect("日本語 text. " * 500)


@pytest.mark.parametrize("app", ["gtk", "terminal"])
def test_gnome_drops_none_of_a_burst_of_commits(scene, app):
    _, keys, field = scene("gnome", app)
    words = [f"w{number} " for number in range(200)]
    keys.start()
    for word in words:
        keys.commit(word)
        time.sleep(0.002)  # Or they would be joined before they are sent.
    keys.stop()
    field.expect("".join(words))


@pytest.mark.parametrize("app", ["gtk", "chromium"])
@pytest.mark.parametrize("desktop", ["x11", "ibus", "sway", "gnome"])
def test_a_line_break_is_written_without_the_enter_key(scene, desktop, app):
    _, keys, field = scene(desktop, app)
    keys.start()
    keys.commit("One.")
    field.expect("One.")
    keys.commit("\n\nTwo")
    keys.commit(" three.")
    keys.stop()
    field.expect("One.\n\nTwo three.", enters=0)


@pytest.mark.parametrize(
    ("desktop", "settings"),
    [("x11", {}), ("x11", {"route": "paste"}), ("ibus", {}), ("sway", {}), ("gnome", {})],
)
def test_a_terminal_never_gets_enter_or_a_control_character(scene, desktop, settings):
    _, keys, field = scene(desktop, "terminal", **settings)
    keys.start()
    keys.commit("ls\nrm\x1b\rx")
    keys.submit()
    keys.commit(".")
    keys.stop()
    field.expect("ls rm  x.", enters=0)
    keys.wait_report("line break")
    keys.wait_report("never presses Enter")


@pytest.mark.parametrize(
    ("desktop", "settings"),
    [("x11", {}), ("x11", {"route": "paste"}), ("ibus", {}), ("sway", {}), ("gnome", {})],
)
def test_submit_presses_enter_after_the_text(scene, desktop, settings):
    _, keys, field = scene(desktop, **settings)
    keys.start()
    keys.commit("Hello.")
    keys.submit()
    keys.stop()
    field.expect("Hello.\n", enters=1)


@pytest.mark.parametrize("name", ["ibus", "sway", "gnome"])
def test_a_password_field_gets_nothing_by_any_route(scene, name):
    desktop, keys, field = scene(name, "password")
    keys.dictate("hunter2")
    assert keys.concealed
    keys.plugin.on_repeat("hunter2")
    keys.wait_report("password")
    desktop.press("a")
    field.expect("a")
    assert b"hunter2" not in desktop.clipboard()


@pytest.mark.parametrize(
    ("name", "app"),
    [("ibus", "qt-password"), *((name, "chromium-password") for name in ("ibus", "sway", "gnome"))],
)
def test_password_fields_of_other_toolkits_get_nothing(scene, name, app):
    desktop, keys, field = scene(name, app)
    keys.dictate("hunter2")
    desktop.press("a")
    field.expect("a")


@pytest.mark.parametrize("route", ["keys", "paste"])
def test_a_forced_route_still_knows_a_password_field(scene, route):
    _, keys, _ = scene("sway", "password", route=route)
    wait_for(lambda: keys.dictate().purpose == "password")
