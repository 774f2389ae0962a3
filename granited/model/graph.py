"""Writes the Conformer as an ONNX graph, straight from the checkpoint's weights.

The graph goes from samples to each frame's best tokens. It also takes and returns each block's
keys, values and convolution inputs, so that a live step need not compute old frames again. With
no past and a block mask, it is the exact model.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from granited.model.architecture import RATES, read_architecture
from granited.model.frontend import add_front_end
from granited.model.fused import FusedConformer
from granited.model.linear import Linear, add_linear
from granited.model.parameters import Affine, Parameters
from granited.model.ranking import add_ranking
from granited.model.settings import Precision
from granited.model.spread import SpreadConformer
from granited.model.writer import MICROSOFT, GraphWriter, Value, writing_graph


class _Layout(NamedTuple):
    """What the blocks at one frame rate share."""

    distances: Value
    mask: Value
    valid: Value
    padding: Value
    folded_shape: Value
    flat_shape: Value
    length: Value
    key_counts: Value


class Conformer:
    def __init__(self, graph: GraphWriter, parameters: Parameters, precision: Precision) -> None:
        self.graph, self.op = graph, graph.op
        self.parameters, self.sizes = parameters, parameters.sizes
        self.precision = precision

    def write(self) -> None:
        op, sizes = self.op, self.sizes
        layouts = {rate: self.layout(rate) for rate in RATES}
        x = self.named_linear("input_linear")(add_front_end(self.graph, sizes.num_mel_bins))
        head = self.named_linear("out")
        for layer, rate in enumerate(sizes.layer_rates):
            x = self.block(x, layer, rate, layouts[rate])
            if layer + 1 == sizes.num_hidden_layers // 2:
                draft = head(x)
                x = op("Add", x, self.named_linear("out_mid")(op("Softmax", draft)))
        scores, tokens = add_ranking(self.graph, head(x), draft)
        self.graph.output("tokens", tokens, np.int64)
        self.graph.output("scores", scores, np.float32)

    def layout(self, rate: int) -> _Layout:
        op, heads, head_dim = self.op, self.sizes.num_attention_heads, self.sizes.head_dim
        blocks, queries, keys = f"blocks_{rate}", f"queries_{rate}", f"keys_{rate}"
        distances = self.graph.input(f"distances_{rate}", np.int32, queries, keys)
        mask = self.graph.input(f"mask_{rate}", np.float32, blocks, 1, queries, keys)
        valid = self.graph.input(f"valid_{rate}", np.float32, "batch", f"rows_{rate}", 1)
        block_count, _, width, key_count = self.graph.op_many(
            "Split", 4, op("Shape", mask), [1] * 4
        )
        batch, length, _ = self.graph.op_many("Split", 3, op("Shape", valid), [1] * 3)

        def shape(*parts: Value | list[int]) -> Value:
            return op("Concat", *parts, axis=0)

        return _Layout(
            distances=op("Expand", distances, shape(block_count, [heads, 1, 1])),
            mask=mask,
            valid=valid,
            padding=shape([0, 0, 0, 0], op("Mod", op("Neg", length), width), [0]),
            folded_shape=shape([-1], width, [3 * heads, head_dim]),
            flat_shape=shape(batch, [-1, heads * head_dim]),
            length=length,
            key_counts=shape(op("Sub", key_count, width), width),
        )

    def block(self, x: Value, layer: int, rate: int, layout: _Layout) -> Value:
        op, name = self.op, f"layers.{layer}"
        x = op("Add", x, self.feed_forward(x, layer, 1))
        x = op("Add", x, self.attention(x, layer, rate, layout))
        convolved = self.convolution(x, layer, rate, layout)
        if rate > 1:
            x = op(
                "ReduceMean", op("Reshape", x, [0, -1, 2, self.sizes.hidden_size]), [2], keepdims=0
            )
        x = op("Add", x, convolved)
        x = op("Add", x, self.feed_forward(x, layer, 2))
        return self.norm(x, f"{name}.norm_out")

    def feed_forward(self, x: Value, layer: int, which: int) -> Value:
        widen, narrow = self.parameters.feed_forward(layer, which)
        x = self.linear(widen)(self.norm(x, f"layers.{layer}.norm_feed_forward{which}"))
        return self.linear(narrow)(self.silu(x), spiky=True)

    def attention(self, x: Value, layer: int, rate: int, layout: _Layout) -> Value:
        """Attention blocks are folded into the batch. The past is never copied, only multiplied."""
        op, graph, sizes = self.op, self.graph, self.sizes
        name = f"layers.{layer}.self_attn"
        past_shape = f"blocks_{rate}", sizes.num_attention_heads, f"past_{rate}", sizes.head_dim
        past_keys = graph.input(f"past_keys_{layer}", np.float32, *past_shape)
        past_values = graph.input(f"past_values_{layer}", np.float32, *past_shape)

        project = self.linear(self.parameters.projections(layer))
        qkv = op("Pad", project(self.norm(x, f"layers.{layer}.norm_self_att")), layout.padding)
        qkv = op("Transpose", op("Reshape", qkv, layout.folded_shape), perm=[0, 2, 1, 3])
        queries, keys, values = graph.op_many("Split", 3, qkv, axis=1, num_outputs=3)
        graph.output(f"keys_{layer}", keys, np.float32)
        graph.output(f"values_{layer}", values, np.float32)

        table = self.parameters.positions(layer)
        bias = op("GatherElements", op("MatMul", queries, table.T), layout.distances, axis=3)
        parts = [
            op("FusedMatMul", queries, k, transB=1, domain=MICROSOFT) for k in (past_keys, keys)
        ]
        scores = op("Add", op("Add", op("Concat", *parts, axis=3), bias), layout.mask)
        on_past, on_now = graph.op_many(
            "Split", 2, op("Softmax", scores), layout.key_counts, axis=3
        )
        mixed = op("Add", op("MatMul", on_past, past_values), op("MatMul", on_now, values))
        mixed = op("Reshape", op("Transpose", mixed, perm=[0, 2, 1, 3]), layout.flat_shape)
        return self.named_linear(f"{name}.o_proj")(op("Slice", mixed, [0], layout.length, [1]))

    def convolution(self, x: Value, layer: int, rate: int, layout: _Layout) -> Value:
        op, graph, sizes = self.op, self.graph, self.sizes
        name, channels = f"layers.{layer}.conv", sizes.conv_channels
        past = graph.input(f"past_gated_{layer}", np.float32, "batch", sizes.conv_reach, channels)
        x = self.named_linear(f"{name}.pointwise_lin1")(self.norm(x, f"layers.{layer}.norm_conv"))
        signal, gate = graph.op_many("Split", 2, x, axis=2, num_outputs=2)
        gated = op("Mul", op("Mul", signal, op("Sigmoid", gate)), layout.valid)
        graph.output(f"gated_{layer}", gated, np.float32)

        kernel, shift = self.parameters.depthwise(layer)
        # As an image with channels last, this gets the runtime's vectorised depthwise kernel.
        image = op("Unsqueeze", op("Concat", past, gated, axis=1), [1])
        image = op(
            "Conv",
            op("Transpose", image, perm=[0, 3, 1, 2]),
            kernel[:, :, None],
            shift,
            group=channels,
            strides=[1, 2 if rate > 1 else 1],
            pads=[0, 0, 0, sizes.conv_reach],
        )
        x = op("Squeeze", op("Transpose", image, perm=[0, 2, 3, 1]), [1])
        return self.named_linear(f"{name}.pointwise_lin2")(self.silu(x), spiky=True)

    def norm(self, x: Value, name: str) -> Value:
        return self.op("LayerNormalization", x, *self.parameters.affine(name))

    def silu(self, x: Value) -> Value:
        return self.op("QuickGelu", x, alpha=1.0, domain=MICROSOFT)

    def named_linear(self, name: str) -> Linear:
        return self.linear(self.parameters.affine(name))

    def linear(self, layer: Affine) -> Linear:
        return add_linear(self.graph, layer, self.precision)


def write_graph(checkpoint: Path, file: Path, precision: Precision) -> None:
    with writing_graph(checkpoint, file) as (graph, read):
        parameters = Parameters(read_architecture(checkpoint), lambda name: read(f"encoder.{name}"))
        if precision == "float16":
            FusedConformer(graph, parameters).write()
        elif precision == "spread16":
            SpreadConformer(graph, parameters).write()
        else:
            Conformer(graph, parameters, precision).write()
