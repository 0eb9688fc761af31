"""Files that state a number where a size varies with the data. Each ends in a SHAPE that must not be folded."""

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from tflite_models import Subgraph, load, new_model, open_interpreter, operator_names, save


def after_where(graph, x):
    positive = graph.op("GREATER", [x, graph.constant("zero", 0, "int32")], graph.tensor("positive", [4], "bool"))
    return graph.op("WHERE", [positive], graph.tensor("found", [1, 1], "int64"))


def after_fill(graph, x):
    return graph.op("FILL", [x, graph.constant("one", 1)], graph.tensor("filled", [1, 1, 1, 1]))


def entry(graph, x, index):
    """x[index : index + 1]"""
    bounds = [graph.constant(f"bound{index}_{number}", [number], "int32") for number in (index, 1)]
    return graph.op("SLICE", [x, *bounds], graph.tensor(f"entry{index}", [1], "int32"))


def after_strided_slice(graph, x):
    bounds = [entry(graph, x, 1), entry(graph, x, 0), graph.constant("step", [1], "int32")]
    return graph.op("STRIDED_SLICE", [x, *bounds], graph.tensor("part", [1], "int32"), schema.StridedSliceOptionsT())


def after_stride(graph, x):
    bounds = [graph.constant("first", [0], "int32"), graph.constant("last", [4], "int32"), entry(graph, x, 2)]
    options = schema.StridedSliceOptionsT(beginMask=1, endMask=1)
    return graph.op("STRIDED_SLICE", [x, *bounds], graph.tensor("part", [1], "int32"), options)


def after_row(graph, x):
    table = graph.constant("table", np.arange(12).reshape(4, 3), "int32")
    two = [graph.constant("start", [1], "int32"), graph.constant("count", [2], "int32")]
    begin = graph.op("SLICE", [x, *two], graph.tensor("begin", [2], "int32"))
    operands = [table, begin, begin, graph.constant("steps", [1, 1], "int32")]
    options = schema.StridedSliceOptionsT(beginMask=2, endMask=2, shrinkAxisMask=1)
    return graph.op("STRIDED_SLICE", operands, graph.tensor("row", [3], "int32"), options)


def after_slice(graph, x, size=-1):
    operands = [x, entry(graph, x, 1), graph.constant("size", [size], "int32")]
    # LiteRT refuses a wrong size here, so this states the one that the test's input gives.
    return graph.op("SLICE", operands, graph.tensor("rest", [3 if size == -1 else size], "int32"))


def after_window(graph, x):
    return after_slice(graph, x, size=2)


def after_reduction(graph, x):
    operands = [graph.constant("table", np.ones((2, 5))), entry(graph, x, 1)]
    return graph.op("SUM", operands, graph.tensor("sums", [5]), schema.ReducerOptionsT())


def after_loop(graph, x, grows=True):
    def subgraph(name):
        inner = Subgraph(graph.model, name)
        return inner, inner.input("i", [1], "int32"), inner.input("v", [4], "int32")

    condition, i, _ = subgraph("condition")
    condition.returns(
        condition.op("LESS", [i, condition.constant("n", [2], "int32")], condition.tensor("go", [1], "bool"))
    )
    body, i, v = subgraph("body")
    after = body.op("ADD", [i, body.constant("one", [1], "int32")], body.tensor("j", [1], "int32"))
    operator, options = ("CONCATENATION", schema.ConcatenationOptionsT(0)) if grows else ("ADD", None)
    body.returns(after, body.op(operator, [v, v], body.tensor("w", [4], "int32"), options))
    results = [graph.tensor("count", [1], "int32"), graph.tensor("last", [4], "int32")]
    return graph.op("WHILE", [graph.constant("start", [0], "int32"), x], results, schema.WhileOptionsT(1, 2))[1]


def after_steady_loop(graph, x):
    return after_loop(graph, x, grows=False)


def output(path):
    runner = open_interpreter(path)
    runner.allocate_tensors()
    runner.set_tensor(runner.get_input_details()[0]["index"], np.array([3, 1, 2, 2], np.int32))
    runner.set_tensor(runner.get_input_details()[1]["index"], np.zeros(1, np.int32))
    runner.invoke()
    return runner.get_tensor(runner.get_output_details()[0]["index"]).tolist()


@pytest.mark.parametrize(
    ("build", "sizes", "is_folded"),
    [
        (after_where, [4, 1], False),
        (after_fill, [3, 1, 2, 2], False),
        (after_strided_slice, [2], False),
        (after_stride, [2], False),
        (after_row, [3], True),
        (after_slice, [3], False),
        (after_window, [2], True),
        (after_reduction, [2], False),
        (after_loop, [16], False),
        (after_steady_loop, [4], True),
    ],
)
def test_sizes_that_vary_are_not_folded(native, tmp_path, build, sizes, is_folded):
    graph = Subgraph(new_model())
    varying = build(graph, graph.input("x", [4], "int32"))
    shape = graph.op("SHAPE", [varying], graph.tensor("shape", [len(sizes)], "int32"), schema.ShapeOptionsT(2))
    y = graph.op("ADD", [shape, graph.input("offset", [1], "int32")], graph.tensor("y", [len(sizes)], "int32"))
    before, after = save(graph.returns(y), tmp_path / "in.tflite"), tmp_path / "out.tflite"
    native("optimize", before, after)
    assert ("SHAPE" not in operator_names(load(after))) == is_folded
    assert output(after) == output(before) == sizes
