import pytest

from tests.e2e.workplace import Workplace


@pytest.fixture(scope="package")
def workplace():
    with Workplace() as workplace:
        workplace.start_daemon()
        yield workplace


@pytest.fixture
def place(workplace):
    """The shared workplace, with an idle daemon and no window."""
    yield workplace.reset()
    assert "internal error" not in workplace.daemon.log, workplace.daemon.log


@pytest.fixture
def field(place):
    return place.open_field()
