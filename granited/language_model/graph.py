"""Writes a GPT-NeoX checkpoint as an ONNX graph."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from granited.errors import ModelError
from granited.language_model.scorer import FREQUENT_TOKENS, MOST_TOKENS, VECTORS
from granited.model.linear import add_linear
from granited.model.parameters import Affine, Weights
from granited.model.settings import Precision
from granited.model.writer import MICROSOFT, GraphWriter, Value, writing_graph


class _Sizes(msgspec.Struct):
    model_type: Literal["gpt_neox"]
    hidden_size: int
    num_attention_heads: int
    num_hidden_layers: int
    rotary_pct: float
    rotary_emb_base: float


class _Transformer:
    def __init__(
        self,
        graph: GraphWriter,
        sizes: _Sizes,
        read: Callable[[str], Weights],
        precision: Precision,
    ) -> None:
        self.graph, self.op = graph, graph.op
        self.sizes, self.read, self.precision = sizes, read, precision

    def write(self, head: Weights) -> None:
        """Takes a text's vectors, and gives the state and normaliser at each of the last few."""
        op, graph = self.op, self.graph
        x = graph.input("vectors", np.float32, 1, "length", self.sizes.hidden_size)
        for layer in range(self.sizes.num_hidden_layers):
            name = f"gpt_neox.layers.{layer}"
            x = op("Sum", x, self.attention(x, name), self.feed_forward(x, name))
        x = op("Slice", x, graph.input("first", np.int64, 1), [MOST_TOKENS], [1])
        norm = "gpt_neox.final_layer_norm"
        graph.output("states", op("LayerNormalization", x, *self.affine(norm)), np.float32)
        frequent = Affine(head[:FREQUENT_TOKENS], np.zeros(1, np.float32))
        logits = self.normed_linear(x, norm, frequent)
        graph.output("normalisers", op("ReduceLogSumExp", logits, [2], keepdims=0), np.float32)

    def attention(self, x: Value, name: str) -> Value:
        op, heads = self.op, self.sizes.num_attention_heads
        project = self.affine(f"{name}.attention.query_key_value")
        qkv = self.normed_linear(x, f"{name}.input_layernorm", project)
        by_head = self.graph.op_many(
            "Split", 3, op("Reshape", qkv, [0, 0, heads, -1]), axis=3, num_outputs=3
        )
        queries, keys, values = (op("Reshape", each, [0, 0, -1]) for each in by_head)
        turned = self.rotated(queries), self.rotated(keys), values
        mixed = op(
            "MultiHeadAttention", *turned, num_heads=heads, unidirectional=1, domain=MICROSOFT
        )
        return self.linear(mixed, self.affine(f"{name}.attention.dense"), spiky=True)

    def rotated(self, x: Value) -> Value:
        sizes = self.sizes
        width = int(sizes.hidden_size // sizes.num_attention_heads * sizes.rotary_pct)
        speeds = sizes.rotary_emb_base ** -(np.arange(0, width, 2) / width)
        angles = np.outer(np.arange(MOST_TOKENS), speeds).astype(np.float32)
        return self.op(
            "RotaryEmbedding",
            *(x, [0], np.cos(angles), np.sin(angles)),
            num_heads=sizes.num_attention_heads,
            rotary_embedding_dim=width,
            domain=MICROSOFT,
        )

    def feed_forward(self, x: Value, name: str) -> Value:
        widen = self.affine(f"{name}.mlp.dense_h_to_4h")
        x = self.op("Gelu", self.normed_linear(x, f"{name}.post_attention_layernorm", widen))
        return self.linear(x, self.affine(f"{name}.mlp.dense_4h_to_h"), spiky=True)

    def normed_linear(self, x: Value, norm: str, layer: Affine) -> Value:
        """The norm's gain and shift go into the layer, which leaves an input that 8 bits fit."""
        gain, shift = self.affine(norm)
        folded = Affine(layer.weight * gain, layer.weight @ shift + layer.bias)
        return self.linear(self.op("LayerNormalization", x, np.ones_like(gain)), folded)

    def linear(self, x: Value, layer: Affine, spiky: bool = False) -> Value:
        return add_linear(self.graph, layer, self.precision)(x, spiky)

    def affine(self, name: str) -> Affine:
        return Affine(self.read(f"{name}.weight"), self.read(f"{name}.bias"))


def write_graph(checkpoint: Path, file: Path, precision: Precision) -> None:
    config = checkpoint / "config.json"
    try:
        sizes = msgspec.json.decode(config.read_bytes(), type=_Sizes)
    except msgspec.DecodeError as error:
        raise ModelError(f"{config} does not describe a Pythia model: {error}") from None
    with writing_graph(checkpoint, file) as (graph, read):
        head = read("embed_out.weight")
        # Softmax ignores what all rows share, and that part is large enough to drown the rest.
        head -= head.mean(axis=0)
        _Transformer(graph, sizes, read, precision).write(head)
        vectors = np.stack([read("gpt_neox.embed_in.weight"), head], axis=1, dtype=np.float16)
        file.with_name(VECTORS).write_bytes(vectors.data)
