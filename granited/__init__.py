"""Live, private dictation for Linux. The names in `granited.api` are the public plugin API."""

import os

# Both libraries read these once, at import, and phone home without them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

# `granited start` runs on every key press, so nothing is imported until it is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from granited.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module
        from importlib.util import find_spec

        # `from granited import paths` asks here first, perhaps while the API is being imported.
        public = not name.startswith("_") and find_spec(f"granited.{name}") is None
        if not public or name not in (api := import_module("granited.api")).__all__:
            raise AttributeError(f"module 'granited' has no attribute {name!r}")
        return globals().setdefault(name, getattr(api, name))
