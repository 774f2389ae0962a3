"""The `[model]` table."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec

DEFAULT_MODEL = "ibm-granite/granite-speech-5.0-470m-turboctc"
DEFAULT_REVISION = "b8e0718e5b6d70b2e079add8a07c7689c95b89f1"
DEFAULT_LANGUAGE_MODEL = "EleutherAI/pythia-70m"
_TESTED_REVISIONS = {
    DEFAULT_MODEL: DEFAULT_REVISION,
    DEFAULT_LANGUAGE_MODEL: "a39f36b100fe8a5377810d56c3f4789b9c53ac42",
}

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
    language_model: str = "auto"
    """Like `id`, or empty for none."""

    def __post_init__(self) -> None:
        if self.id and self.language_model == self.id:
            raise ValueError("language_model cannot be the speech model")

    @property
    def folder(self) -> Path | None:
        """No Hugging Face id starts as a path does."""
        path = os.path.expanduser(self.id)  # noqa: PTH111  (pathlib's raises for an unknown user)
        return Path(path) if self.id.startswith(("/", "~", ".")) else None

    @property
    def pinned_revision(self) -> str:
        return self.revision or _TESTED_REVISIONS.get(self.id, "main")

    @property
    def language_source(self) -> ModelSettings | None:
        """Whoever brings the speech model in a folder expects no download."""
        default = "" if self.folder else DEFAULT_LANGUAGE_MODEL
        name = default if self.language_model == "auto" else self.language_model
        return ModelSettings(name) if name else None
