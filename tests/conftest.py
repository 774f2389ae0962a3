import signal
from pathlib import Path

import pytest

# Importing granited switches telemetry off, before any test imports onnxruntime.
from granited.language_model.loading import prepare_language_model
from granited.model.settings import ModelSettings

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    f"tests.support.{file.stem}" for file in sorted(Path(__file__).parent.glob("support/[a-z]*.py"))
]

# A shell starts its background jobs deaf to Ctrl+C, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart():
    """The commands plugin only opens it, and would do without."""
    prepare_language_model(ModelSettings(), lambda *_: None, pytest.exit)
