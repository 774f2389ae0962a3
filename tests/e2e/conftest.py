import pytest

from tests.e2e.workplace import Workplace


@pytest.fixture(scope="module")
def shared_workplace(request):
    """One daemon for a module, with a display unless the module says `DISPLAY = False`."""
    with Workplace() as workplace:
        if getattr(request.module, "DISPLAY", True):
            workplace.open_display()
        workplace.start_daemon()
        yield workplace
        assert "internal error" not in workplace.daemon.log


@pytest.fixture
def place(shared_workplace):
    return shared_workplace.reset()
