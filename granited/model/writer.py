"""A small way to write ONNX graphs, with their weights going straight to disk."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import ml_dtypes  # noqa: F401  (teaches numpy a checkpoint's bfloat16)
import numpy as np
import onnx
from numpy.typing import DTypeLike, NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

from granited.model.parameters import Weights

Value = str
Operand = Value | NDArray[Any] | Sequence[int]

MICROSOFT = "com.microsoft"

# Page-aligned weights can be mapped into memory in place of being read.
_ALIGNMENT = 4096


class GraphWriter:
    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._graph = onnx.GraphProto(name="granited")

    def input(self, name: str, dtype: DTypeLike, *shape: int | str) -> Value:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: Value, dtype: DTypeLike) -> None:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, kind, None))

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> Value:
        return self.op_many(kind, 1, *operands, **attributes)[0]

    def op_many(self, kind: str, count: int, *operands: Operand, **attributes: Any) -> list[Value]:
        """Add a node. Arrays and lists of integers among the operands become constants."""
        inputs = [each if isinstance(each, str) else self.constant(each) for each in operands]
        name = attributes.pop("name", f"{kind}_{len(self._graph.node)}")
        outputs = [f"{name}_{index}" for index in range(count)]
        self._graph.node.append(helper.make_node(kind, inputs, outputs, name, **attributes))
        return outputs

    def constant(self, values: NDArray[Any] | Sequence[int]) -> Value:
        array = values if isinstance(values, np.ndarray) else np.array(values, np.int64)
        name = f"constant_{len(self._graph.initializer)}"
        if array.nbytes <= 16 * _ALIGNMENT:
            self._graph.initializer.append(numpy_helper.from_array(array, name))
            return name
        offset = self._weights.seek(-self._weights.tell() % _ALIGNMENT, 1)
        self._weights.write(array.tobytes())
        tensor = self._graph.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
        )
        place = {
            "location": Path(self._weights.name).name,
            "offset": offset,
            "length": array.nbytes,
        }
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return name

    def save(self, file: Path) -> None:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=10)
        file.write_bytes(model.SerializeToString())


@contextlib.contextmanager
def writing_graph(
    checkpoint: Path, file: Path
) -> Iterator[tuple[GraphWriter, Callable[[str], Weights]]]:
    """Gives an empty graph, which is saved at the end, and a reader of the checkpoint's weights."""
    with (
        safe_open(checkpoint / "model.safetensors", "numpy") as tensors,
        file.with_suffix(".weights").open("wb") as weights,
    ):
        graph = GraphWriter(weights)
        yield graph, lambda name: np.asarray(tensors.get_tensor(name), np.float32)
    graph.save(file)
