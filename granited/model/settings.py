"""The `[model]` table."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec

DEFAULT_MODEL = "ibm-granite/granite-speech-5.0-470m-turboctc"
DEFAULT_REVISION = "b8e0718e5b6d70b2e079add8a07c7689c95b89f1"

Provider = Literal["cuda", "vulkan", "cpu"]
Precision = Literal["int8", "float16", "spread16", "float32"]
"""The CPU runs int8, CUDA float16, and Vulkan the same with its work spread wider."""


class ModelSettings(msgspec.Struct, frozen=True):
    id: str = DEFAULT_MODEL
    """A Hugging Face id, or the path of a local folder."""
    revision: str = ""
    """Empty means the tested revision of the default model, and `main` of any other."""
    device: Literal["auto", "cuda", "vulkan", "cpu"] = "auto"
    threads: Annotated[int, msgspec.Meta(ge=0, le=256)] = 0
    unload_after_seconds: Annotated[float, msgspec.Meta(ge=0)] = 0

    @property
    def folder(self) -> Path | None:
        """No Hugging Face id starts as a path does."""
        path = os.path.expanduser(self.id)  # noqa: PTH111  (pathlib's raises for an unknown user)
        return Path(path) if self.id.startswith(("/", "~", ".")) else None

    @property
    def pinned_revision(self) -> str:
        return self.revision or (DEFAULT_REVISION if self.id == DEFAULT_MODEL else "main")
