"""The checkpoint's weights, with every constant factor folded in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from granited.model.architecture import Architecture

Weights = NDArray[np.float32]


class Affine(NamedTuple):
    weight: Weights
    bias: Weights


@dataclass(frozen=True)
class Parameters:
    sizes: Architecture
    read: Callable[[str], Weights]

    def affine(self, name: str, factor: float = 1) -> Affine:
        return Affine(self.read(f"{name}.weight") * factor, self.read(f"{name}.bias") * factor)

    def feed_forward(self, layer: int, which: int) -> tuple[Affine, Affine]:
        name = f"layers.{layer}.feed_forward{which}"
        return self.affine(f"{name}.linear1"), self.affine(f"{name}.linear2", factor=0.5)

    def projections(self, layer: int) -> Affine:
        """Scaled queries, keys and values, as one matrix."""
        wq, wk, wv = (self.read(f"layers.{layer}.self_attn.{part}_proj.weight") for part in "qkv")
        matrix = np.concatenate([wq * self.sizes.head_dim**-0.5, wk, wv])
        return Affine(matrix, np.zeros(len(matrix), np.float32))

    def positions(self, layer: int) -> Weights:
        """A row for each distance that can occur, from the most negative up."""
        centre, reach = self.sizes.max_position_embeddings, self.sizes.context_size - 1
        table = self.read(f"layers.{layer}.self_attn.rel_pos_emb.weight")
        return table[centre - reach : centre + reach + 1]

    def depthwise(self, layer: int) -> Affine:
        """With its batch norm."""
        name = f"layers.{layer}.conv"
        gain, shift = self.affine(f"{name}.norm")
        gain = gain / np.sqrt(self.read(f"{name}.norm.running_var") + 1e-5)
        kernel = self.read(f"{name}.depthwise_conv.weight") * gain[:, None, None]
        return Affine(kernel, shift - self.read(f"{name}.norm.running_mean") * gain)
