"""The `[microphone]` table."""

from typing import Annotated, Literal

import msgspec


class MicrophoneSettings(msgspec.Struct, frozen=True):
    name: str = ""
    mode: Literal["auto", "warm", "linger", "on-demand"] = "auto"
    linger_seconds: Annotated[float, msgspec.Meta(gt=0)] = 30
