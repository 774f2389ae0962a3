"""A matrix product with its bias, in 8 bits or exact."""

from typing import Protocol

import numpy as np

from granited.model.parameters import Affine
from granited.model.settings import Precision
from granited.model.writer import MICROSOFT, GraphWriter, Value

# Without VNNI, a CPU adds pairs of 8-bit products in 16 bits, and larger weights saturate the sum.
_INT8_LIMIT = 63


class Linear(Protocol):
    def __call__(self, x: Value, spiky: bool = False) -> Value:
        """`spiky` inputs are mostly near zero, with a few large positive values."""


def add_linear(graph: GraphWriter, layer: Affine, precision: Precision) -> Linear:
    op, (matrix, bias) = graph.op, layer
    if precision == "float32":
        stored = graph.constant(matrix.T)

        def exact(x: Value, spiky: bool = False) -> Value:
            return op("Add", op("MatMul", x, stored), bias)

        return exact

    scales = np.abs(matrix).max(axis=1).clip(1e-12) / _INT8_LIMIT
    stored = graph.constant(np.rint(matrix / scales[:, None]).astype(np.int8).T)

    def quantised(x: Value, spiky: bool = False) -> Value:
        if not spiky:
            return op("DynamicQuantizeMatMul", x, stored, scales, "", bias, domain=MICROSOFT)
        # With a scale for each row, one frame's spike does not coarsen its neighbours.
        largest = op("Max", op("ReduceMax", x, [-1]), np.array(0.25, np.float32))
        x = op("Div", x, largest)
        x = op("DynamicQuantizeMatMul", x, stored, scales, domain=MICROSOFT)
        return op("Add", op("Mul", x, largest), bias)

    return quantised
