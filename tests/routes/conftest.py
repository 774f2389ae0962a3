import contextlib
from unittest.mock import AsyncMock

import pytest

from tests.support.gnome import Gnome
from tests.support.keystrokes import Keystrokes
from tests.support.session import Session, wait_for
from tests.support.sway import Sway
from tests.support.x11 import X11


def _ibus(session):
    desktop = X11(session)
    desktop.start_ibus()
    return desktop


DESKTOPS = {"x11": X11, "ibus": _ibus, "sway": Sway, "gnome": Gnome}
# xterm has only XIM, Qt 6.4 lacks text-input-v3, and on X11 toolkits keep passwords from IBus.
WITHOUT_INPUT_METHOD = {
    ("ibus", "terminal"),
    ("sway", "qt"),
    ("gnome", "qt"),
    ("ibus", "password"),
    ("ibus", "qt-password"),
}


def _has_input_method(keys):
    target = keys.dictate()
    return target and target.shows_preedit


@pytest.fixture(scope="package")
def desktops():
    """Each is started when a test first asks for it, and is then shared."""
    with contextlib.ExitStack() as stack:
        running = {}

        def get(name):
            if name not in running:
                running[name] = DESKTOPS[name](stack.enter_context(Session()))
            return running[name]

        yield get


@pytest.fixture(autouse=True)
def quick_clipboard(monkeypatch):
    """Each test that pastes would otherwise wait for the loan to end, and the keeper to start."""
    monkeypatch.setattr("granited_plugins.keystrokes.selection.LOAN_SECONDS", 0.5)
    monkeypatch.setattr("granited_plugins.keystrokes.keeper.hand_over", AsyncMock())


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def scene(desktops, cleanup):
    """`scene("sway", "gtk", route="keys")` gives the desktop, the loaded plugin and the field."""

    def make(name, app="gtk", **settings):
        desktop = desktops(name)
        keys = cleanup.enter_context(Keystrokes(desktop.session, **settings))
        field = desktop.open(app)
        cleanup.callback(field.close)
        if name != "x11" and (name, app) not in WITHOUT_INPUT_METHOD and not settings:
            wait_for(lambda: _has_input_method(keys), what="the field to meet the input method")
        return desktop, keys, field

    return make
