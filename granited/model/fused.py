"""The Conformer in float16, for GPUs, where a live step costs about as much as it has kernels.

It keeps no past: reading a whole window again is hardly slower there than reading its end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto

from granited.model.architecture import RATES
from granited.model.frontend import add_stateless_front_end
from granited.model.inputs import HIDDEN, SHAPE_NODES
from granited.model.parameters import Affine, Parameters, Weights
from granited.model.ranking import add_ranking
from granited.model.writer import MICROSOFT, GraphWriter, Value

# The mean of every normalised row: see `_after_norm`.
_LIFT = 0.25


class _Layout(NamedTuple):
    """What the blocks at one frame rate share."""

    positions: Value
    valid: Value
    mask: Value
    folded_shape: Value


class _Branch(NamedTuple):
    """A linear layer's output, whose bias is left for the next norm's kernel to add."""

    product: Value
    bias: Weights


def half(values: ArrayLike) -> NDArray[np.float16]:
    return np.asarray(values, np.float16)


def _after_norm(norm: Affine, layer: Affine) -> Weights:
    """One matrix that does the work of a norm's gain and shift, and of the next layer's bias.

    A normalised row sums to zero. Lifted by a constant, it sums to a known amount, so adding the
    same number to each of an output's weights adds a bias to that output, and nothing else.
    """
    matrix, bias = layer.weight * norm.weight, layer.weight @ norm.bias + layer.bias
    evenly: Weights = (bias / _LIFT - matrix.sum(axis=1)) / matrix.shape[1]
    return matrix + evenly[:, None]


class FusedConformer:
    def __init__(self, graph: GraphWriter, parameters: Parameters) -> None:
        self.graph, self.op = graph, graph.op
        self.parameters, self.sizes = parameters, parameters.sizes
        self.lift = [graph.constant(half([value] * self.sizes.hidden_size)) for value in (1, _LIFT)]

    def write(self) -> None:
        op, sizes, affine = self.op, self.sizes, self.parameters.affine
        layouts = {rate: self.layout(rate) for rate in RATES}
        vocabulary = affine("out")
        head_matrix = self.graph.constant(half(vocabulary.weight.T))

        def head(x: Value) -> Value:
            return op("Add", op("MatMul", x, head_matrix), half(vocabulary.bias))

        x = add_stateless_front_end(self.graph, sizes.num_mel_bins)
        x = self.summed(self.branch(op("Cast", x, to=TensorProto.FLOAT16), affine("input_linear")))
        for layer, rate in enumerate(sizes.layer_rates):
            x = self.block(x, layer, rate, layouts[rate])
            if layer + 1 == sizes.num_hidden_layers // 2:
                draft = head(x)
                guess = self.branch(op("Softmax", draft), affine("out_mid"))
                x = op("Add", x, self.summed(guess))
        best = add_ranking(self.graph, head(x), draft)
        scores, tokens = (op("Cast", each, to=TensorProto.FLOAT) for each in best)
        # One output, since each costs a wait for the device.
        self.graph.output("best", op("Concat", tokens, scores, axis=3), np.float32)

    def layout(self, rate: int) -> _Layout:
        op, heads, width = self.op, self.sizes.num_attention_heads, f"width_{rate}"
        positions = self.graph.input(f"positions_{rate}", np.int32, heads, width, width)
        valid = self.graph.input(f"valid_{rate}", np.float16, "batch", f"rows_{rate}", 1)
        width = op("Shape", positions, start=2)
        folded_shape = op("Concat", [-1], width, [0], axis=0, name=SHAPE_NODES[rate])
        mask = op("Reshape", op("Mul", op("Sub", half(1), valid), half(HIDDEN)), folded_shape)
        return _Layout(positions, valid, op("Reshape", mask, [0, 1, 1, -1]), folded_shape)

    def block(self, x: Value, layer: int, rate: int, layout: _Layout) -> Value:
        normal = self.op("LayerNormalization", x, *self.lift)
        normal, x = self.add_and_norm(x, self.feed_forward(normal, layer, 1), *self.lift)
        normal, x = self.add_and_norm(x, self.attention(normal, layer, layout), *self.lift)
        convolved = self.convolution(normal, layer, rate, layout)
        if rate > 1:
            pairs = self.op("Reshape", x, [0, -1, 2 * self.sizes.hidden_size])
            x = self.op("Mul", self.op("Add", *self.split(pairs, 2)), half(0.5))
        normal, x = self.add_and_norm(x, convolved, *self.lift)
        last_norm = map(half, self.parameters.affine(f"layers.{layer}.norm_out"))
        gain, shift = map(self.graph.constant, last_norm)
        return self.add_and_norm(x, self.feed_forward(normal, layer, 2), gain, shift)[0]

    def feed_forward(self, normal: Value, layer: int, which: int) -> _Branch:
        widen, narrow = self.parameters.feed_forward(layer, which)
        norm = self.parameters.affine(f"layers.{layer}.norm_feed_forward{which}")
        x = self.multiply(normal, _after_norm(norm, widen))
        return self.branch(self.op("QuickGelu", x, alpha=1.0, domain=MICROSOFT), narrow)

    def attention(self, normal: Value, layer: int, layout: _Layout) -> _Branch:
        op, sizes, parameters = self.op, self.sizes, self.parameters
        norm = parameters.affine(f"layers.{layer}.norm_self_att")
        qkv = self.multiply(normal, _after_norm(norm, parameters.projections(layer)))
        queries, keys, values = self.split(op("Reshape", qkv, layout.folded_shape), 3)
        # One more row makes the table's size even, as tensor cores need.
        table = np.pad(parameters.positions(layer), [(0, 1), (0, 0)])
        bias = self.multiply(op("Reshape", queries, [0, -1, sizes.head_dim]), table)
        bias = op("Gather", op("Reshape", bias, [0, -1]), layout.positions, axis=1)
        mixed = self.attend(queries, keys, values, op("Add", bias, layout.mask))
        product, shift = self.branch(mixed, parameters.affine(f"layers.{layer}.self_attn.o_proj"))
        return _Branch(op("Reshape", product, op("Shape", normal)), shift)

    def attend(self, queries: Value, keys: Value, values: Value, bias: Value) -> Value:
        operands, heads = (queries, keys, values, "", "", bias), self.sizes.num_attention_heads
        return self.op(
            "MultiHeadAttention", *operands, num_heads=heads, scale=1.0, domain=MICROSOFT
        )

    def convolution(self, normal: Value, layer: int, rate: int, layout: _Layout) -> _Branch:
        op, affine, name = self.op, self.parameters.affine, f"layers.{layer}"
        both = _after_norm(affine(f"{name}.norm_conv"), affine(f"{name}.conv.pointwise_lin1"))
        signal, gate = (self.multiply(normal, matrix) for matrix in np.split(both, 2))
        gated = op("Mul", op("Mul", signal, op("Sigmoid", gate)), layout.valid)
        x = self.depthwise(gated, layer, stride=2 if rate > 1 else 1)
        return self.branch(x, affine(f"{name}.conv.pointwise_lin2"))

    def depthwise(self, x: Value, layer: int, stride: int) -> Value:
        """A causal convolution, shifted to be centred. Conv stalls at each new length."""
        op, reach = self.op, self.sizes.conv_reach
        x, _ = self.graph.op_many(
            "CausalConvWithState",
            2,
            op("Pad", x, [0, 0, 0, 0, reach, 0]),
            *map(half, self.parameters.depthwise(layer)),
            activation="silu",
            channels_last=1,
            **self.convolution_hint(),
            domain=MICROSOFT,
        )
        return op("Slice", x, [reach], [2**31], [1], [stride])

    def convolution_hint(self) -> dict[str, int]:
        """Naming the width changes no result, but selects a CUDA kernel that is twice as fast."""
        return {"input_channels": self.sizes.conv_channels}

    def add_and_norm(self, x: Value, branch: _Branch, gain: Value, shift: Value) -> list[Value]:
        """The norm of the sum, and the sum."""
        operands = branch.product, x, gain, shift, half(branch.bias)
        normal, _, _, total = self.graph.op_many(
            "SkipLayerNormalization", 4, *operands, epsilon=1e-5, domain=MICROSOFT
        )
        return [normal, total]

    def split(self, x: Value, count: int) -> list[Value]:
        return self.graph.op_many("Split", count, x, axis=2, num_outputs=count)

    def multiply(self, x: Value, matrix: Weights) -> Value:
        return self.op("MatMul", x, half(matrix.T))

    def branch(self, x: Value, layer: Affine) -> _Branch:
        return _Branch(self.multiply(x, layer.weight), layer.bias)

    def summed(self, branch: _Branch) -> Value:
        return self.op("Add", branch.product, half(branch.bias))
