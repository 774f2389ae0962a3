"""The `[dictation]` table."""

from typing import Annotated

import msgspec


class DictationSettings(msgspec.Struct, frozen=True):
    end_after_silence_seconds: Annotated[float, msgspec.Meta(ge=0)] = 0
    max_minutes: Annotated[float, msgspec.Meta(gt=0)] = 30
