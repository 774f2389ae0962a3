from pathlib import Path

import granited  # noqa: F401  (switches telemetry off before any test imports onnxruntime)

pytest_plugins = [
    f"tests.support.{file.stem}" for file in sorted(Path(__file__).parent.glob("support/[a-z]*.py"))
]
