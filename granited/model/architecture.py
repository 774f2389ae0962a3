"""The model's sizes, as its checkpoint states them."""

from pathlib import Path

import msgspec

from granited.errors import ModelError

HOP = 160
"""Samples from one mel frame to the next."""
FRAME = 8 * HOP
"""Samples in one output frame: mel frames are stacked in pairs, then halved twice."""
FRAME_SECONDS = 0.08
DRIFT_FRAMES = 6
"""A token may move this far from one reading of the same speech to the next."""
RATES = (4, 2, 1)
"""Rows for each output frame in the first block, the second, and all the others."""
TOP_TOKENS = 16
"""How many tokens of each frame the graph returns, for each of its readings."""
READINGS = 2
"""The last block's, and the draft that the middle block makes."""


def frame_at(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


class Architecture(msgspec.Struct, frozen=True):
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    head_dim: int
    context_size: int
    conv_kernel_size: int
    conv_expansion_factor: int
    max_position_embeddings: int
    num_mel_bins: int
    subsample_layers: tuple[int, ...]

    @property
    def conv_reach(self) -> int:
        return self.conv_kernel_size // 2

    @property
    def conv_channels(self) -> int:
        return self.hidden_size * self.conv_expansion_factor

    @property
    def layer_rates(self) -> list[int]:
        return [RATES[min(layer, 2)] for layer in range(self.num_hidden_layers)]


class _Config(msgspec.Struct):
    encoder_config: Architecture


def read_architecture(folder: Path) -> Architecture:
    file = folder / "config.json"
    try:
        architecture = msgspec.json.decode(file.read_bytes(), type=_Config).encoder_config
    except msgspec.DecodeError as error:
        raise ModelError(f"{file} does not describe a Granite Speech CTC model: {error}") from None
    if architecture.subsample_layers != (0, 1):
        raise ModelError(f"{file}: only models that halve time in their first two blocks can run")
    return architecture
