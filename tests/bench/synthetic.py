"""Models that are large in one way each. NumPy computes their outputs while they are built."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from subject import Subject

LAYER_WIDTH = 2048


class Sketch:
    """A graph from one input, `x`, whose first size is dynamic."""

    def __init__(self, *sizes: int) -> None:
        self.random = np.random.default_rng(1)
        self.x = self.noise(2, *sizes)
        self.graph = onnx.GraphProto(name="bench")

    def noise(self, *sizes: int) -> NDArray[np.float32]:
        return self.random.random(sizes, np.float32) * np.float32(2) - np.float32(1)

    def node(self, operator: str, *operands: str, **attributes: Any) -> str:
        result = f"t{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(operator, operands, [result], **attributes))
        return result

    def constant(self, array: NDArray[Any]) -> str:
        name = f"k{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def external_constant(self, array: NDArray[np.float32], file: Path) -> str:
        tensor = self.graph.initializer.add(name=f"k{len(self.graph.initializer)}", dims=array.shape)
        tensor.data_type, tensor.data_location = TensorProto.FLOAT, TensorProto.EXTERNAL
        with file.open("ab") as data:
            for key, value in (("location", file.name), ("offset", data.tell()), ("length", array.nbytes)):
                tensor.external_data.add(key=key, value=str(value))
            data.write(array.data)
        return str(tensor.name)

    def finish(self, name: str, folder: Path, output: str, expected: NDArray[Any]) -> Subject:
        for ports, value in ((self.graph.input, "x"), (self.graph.output, output)):
            ports.append(helper.make_tensor_value_info(value, TensorProto.FLOAT, ["batch", *self.x.shape[1:]]))
        path = folder / "model.onnx"
        model = helper.make_model(self.graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
        path.write_bytes(model.SerializeToString())
        return Subject(name, path, {"x": self.x}, [expected])


def deep(nodes: int, folder: Path) -> Subject:
    """A chain of blocks of ten nodes, of which only an Add and a Tanh do anything."""
    sketch = Sketch(4, 8)
    value, expected = "x", sketch.x
    batch_axis, other_sizes = sketch.constant(np.array([0])), sketch.constant(np.array([4, 8]))
    for _ in range(nodes // 10):
        bias = sketch.noise(8)
        expected = np.tanh(expected + bias)
        value = sketch.node("Add", value, sketch.constant(bias))
        value = sketch.node("Transpose", value, perm=[0, 2, 1])
        value = sketch.node("Transpose", sketch.node("Tanh", value), perm=[0, 2, 1])
        batch = sketch.node("Gather", sketch.node("Shape", value), batch_axis)
        value = sketch.node("Reshape", value, sketch.node("Concat", batch, other_sizes, axis=0))
        value = sketch.node("Cast", sketch.node("Identity", value), to=TensorProto.FLOAT)
    return sketch.finish(f"deep {nodes:,}", folder, value, expected)


def wide(nodes: int, folder: Path) -> Subject:
    """The sum of many equal branches."""
    sketch = Sketch(8)
    terms = [sketch.node("Tanh", sketch.node("Identity", "x")) for _ in range(nodes // 2)]
    # One by one, as the rounding of so long a sum is part of its result.
    term, expected = np.tanh(sketch.x), np.zeros_like(sketch.x)
    for _ in terms:
        expected += term
    return sketch.finish(f"wide {nodes:,}", folder, sketch.node("Sum", *terms), expected)


def filled(nodes: int, folder: Path) -> Subject:
    """`t[:, i] = s` in a loop, exported as two Slices and a Concat for each step."""
    steps = nodes // 4
    sketch = Sketch(steps)
    axis, ends = sketch.constant(np.array([1])), [sketch.constant(np.array([index])) for index in range(steps + 1)]
    table, state = "x", sketch.node("Slice", "x", ends[0], ends[1], axis)
    columns = [sketch.x[:, :1]]
    for step in range(steps):
        state = sketch.node("Cos", state)
        columns.append(np.cos(columns[-1]))
        before = sketch.node("Slice", table, ends[0], ends[step], axis)
        after = sketch.node("Slice", table, ends[step + 1], ends[steps], axis)
        table = sketch.node("Concat", before, state, after, axis=1)
    return sketch.finish(f"filled {nodes:,}", folder, table, np.concatenate(columns[1:], axis=1))


def layers(name: str, megabytes: int, folder: Path, with_scales: bool) -> Subject:
    sketch = Sketch(LAYER_WIDTH)
    value, expected = "x", sketch.x
    for _ in range(max(1, round(megabytes * 1e6 / (4 * LAYER_WIDTH**2)))):
        weight = sketch.noise(LAYER_WIDTH, LAYER_WIDTH) * np.float32((3 / LAYER_WIDTH) ** 0.5)
        value = sketch.node("MatMul", value, sketch.external_constant(weight, folder / "model.data"))
        expected = expected @ weight
        if with_scales:
            scale = np.float32(1) + sketch.noise(LAYER_WIDTH) / np.float32(4)
            value, expected = sketch.node("Mul", value, sketch.constant(scale)), expected * scale
        else:
            value = sketch.node("Identity", value)
        value, expected = sketch.node("Tanh", value), np.tanh(expected)
    return sketch.finish(f"{name} {megabytes:,} MB", folder, value, expected)


def heavy(megabytes: int, folder: Path) -> Subject:
    """Few nodes over weights that need no change."""
    return layers("heavy", megabytes, folder, with_scales=False)


def halved(megabytes: int, folder: Path) -> Subject:
    """The same, for `--fp16`."""
    return replace(heavy(megabytes, folder), name=f"heavy {megabytes:,} MB, --fp16", is_halved=True)


def scaled(megabytes: int, folder: Path) -> Subject:
    """Few nodes, with a scale to fold into every weight."""
    return layers("scaled", megabytes, folder, with_scales=True)
