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

        api = import_module("granited.api") if name == "hookimpl" or name[0].isupper() else None
        if api is None or name not in api.__all__:
            raise AttributeError(f"module 'granited' has no attribute {name!r}")
        return getattr(api, name)
