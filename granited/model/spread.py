"""The float16 graph again, for Vulkan, whose kernels would leave a large GPU mostly idle."""

from granited.model.fused import FusedConformer, half
from granited.model.parameters import Weights
from granited.model.writer import Value

# A product is cut up until it has about this many output columns, or sums of this length.
_COLUMNS, _LONGEST_SUM, _SHORTEST_SUM = 8192, 512, 256


class SpreadConformer(FusedConformer):
    def multiply(self, x: Value, matrix: Weights) -> Value:
        """Each long sum is cut into parts that run side by side."""
        outputs, inputs = matrix.shape
        parts = min(max(_COLUMNS // outputs, inputs // _LONGEST_SUM), inputs // _SHORTEST_SUM)
        if parts < 2 or inputs % parts:
            return super().multiply(x, matrix)
        stacked = half(matrix.T.reshape(1, parts, -1, outputs))
        products = self.op("MatMul", self._stack(x, parts), stacked)
        return self.op("ReduceSum", products, [1], keepdims=0)

    def attend(self, queries: Value, keys: Value, values: Value, bias: Value) -> Value:
        op, heads = self.op, self.sizes.num_attention_heads
        keys = op("Transpose", op("Reshape", keys, [0, 0, heads, -1]), perm=[0, 2, 3, 1])
        scores = op("Add", op("MatMul", self._stack(queries, heads), keys), bias)
        mixed = op("MatMul", op("Softmax", scores), self._stack(values, heads))
        return op("Reshape", op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])

    def convolution_hint(self) -> dict[str, int]:
        return {}

    def _stack(self, x: Value, parts: int) -> Value:
        """From (batch, rows, columns) to (batch, parts, rows, columns / parts)."""
        return self.op("Transpose", self.op("Reshape", x, [0, 0, parts, -1]), perm=[0, 2, 1, 3])
