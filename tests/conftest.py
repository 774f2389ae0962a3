import signal
from pathlib import Path

import pytest

import granited  # noqa: F401  (switches telemetry off before any test imports onnxruntime)

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    f"tests.support.{file.stem}" for file in sorted(Path(__file__).parent.glob("support/[a-z]*.py"))
]

# A shell starts its background jobs deaf to Ctrl+C, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
