"""LiteRT judges the TFLite cases of tests/rules, and what `optimize` does to a file around the graph."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from tflite_models import (
    Subgraph,
    add_metadata,
    assert_same_outputs,
    load,
    metadata,
    new_model,
    open_interpreter,
    operator_names,
    run,
    save,
)

RULES = Path(__file__).resolve().parents[1] / "rules"
PLAN = "OfflineMemoryAllocation"


def read_cases():
    for path in sorted(RULES.glob("tflite_*.txt")):
        for block in path.read_text().split("// test: ")[1:]:
            title, text = block.split("\n", 1)
            before, expectation = text.split("// expect", 1)
            if not expectation.startswith(": unchanged"):
                yield pytest.param(before, id=f"{path.stem}: {title}")


@pytest.mark.parametrize("text", list(read_cases()))
def test_the_runtime_agrees(native, tmp_path, text):
    source, before, after = tmp_path / "case.txt", tmp_path / "before.tflite", tmp_path / "after.tflite"
    source.write_text(text)
    native("convert", source, before)
    native("optimize", before, after, "--passes", re.search(r"// passes: (.*)", text).group(1).replace(" ", ","))
    assert after.read_bytes() != before.read_bytes()
    for open_size in (1, 4, 5):
        assert_same_outputs(before, after, open_size)


@pytest.fixture
def optimized(native, tmp_path):
    """Optimizes a model, and gives the paths of both files."""

    def optimize(model, *options):
        before, after = save(model, tmp_path / "in.tflite"), tmp_path / "out.tflite"
        native("optimize", before, after, *options)
        return before, after

    return optimize


def add_with_relu(graph, x, name, shape=(4,), **fields):
    """Two operators that become one."""
    total = graph.op("ADD", [x, x], graph.tensor(f"{name}_sum", shape, **fields))
    return graph.op("RELU", [total], graph.tensor(name, shape, **fields))


def chain(shape=(4,), **fields):
    graph = Subgraph(new_model())
    x = graph.input("x", shape, **fields)
    a = add_with_relu(graph, x, "a", shape, **fields)
    b = graph.op("TANH", [a], graph.tensor("b", shape, **fields))
    y = add_with_relu(graph, b, "y", shape, **fields)
    graph.model.signatureDefs = [
        schema.SignatureDefT([schema.TensorMapT("in", x)], [schema.TensorMapT("out", y)], "serve")
    ]
    return graph.returns(y)


def test_both_builds_write_the_same(native, wasm, tmp_path):
    source = save(chain(), tmp_path / "in.tflite")
    native("optimize", source, tmp_path / "native.tflite", "--passes", "default,tflite-arena")
    wasm("optimize", source, tmp_path / "wasm.tflite", "--passes", "default,tflite-arena")
    assert (tmp_path / "native.tflite").read_bytes() == (tmp_path / "wasm.tflite").read_bytes()


def test_signatures_and_metadata_follow_their_tensors(optimized):
    model = chain()
    add_metadata(model, "min_runtime_version", b"1.5.0")
    before, after = optimized(model)
    result = load(after)
    assert operator_names(result) == ["ADD", "TANH", "ADD"]
    assert (len(result.operatorCodes), len(result.subgraphs[0].tensors)) == (2, 4)
    assert metadata(result) == {"min_runtime_version": b"1.5.0"}
    feed = {"in": np.float32([-1, 0, 1, 2])}
    expected, actual = (open_interpreter(path).get_signature_runner("serve")(**feed) for path in (before, after))
    np.testing.assert_array_equal(actual["out"], expected["out"])


def test_pruning_updates_the_signature(optimized):
    _, after = optimized(chain(), "--inputs", "a", "--outputs", "b")
    assert operator_names(load(after)) == ["TANH"]
    result = open_interpreter(after).get_signature_runner("serve")(a=np.float32([0, 1, 2, 3]))
    np.testing.assert_allclose(result["b"], np.tanh([0, 1, 2, 3]), rtol=1e-5)


def test_open_sizes_stay_open_until_they_are_fixed(optimized, native):
    model = chain([1, 4], shapeSignature=[-1, 4])
    before, after = optimized(model)
    assert {tuple(tensor.shapeSignature) for tensor in load(after).subgraphs[0].tensors} == {(-1, 4)}
    assert_same_outputs(before, after, 3)
    _, after = optimized(model, "--input-shape", "x:3,4")
    assert {(*tensor.shape, *tensor.shapeSignature) for tensor in load(after).subgraphs[0].tensors} == {(3, 4, 3, 4)}
    assert "fixes axis 1" in native.error("inspect", before, "--input-shape", "x:3,5")


@pytest.mark.parametrize(
    "node",
    [
        "y = FILL(s, 1.0)",
        "y = BROADCAST_TO(f32[4] {1}, s) @overload(v2)",
        "y = TILE(x, i32[4] {2, 1, 3, 1})",
        "y = GATHER(x, i32[5,2] {1}) axis=-2",
        "y = GATHER(x, i32[3,5] {1}) axis=2 batch_dims=1",
        "y = EMBEDDING_LOOKUP(i32[7] {1}, x)",
        "a, y = SPLIT(i32[] {-1}, x) num_splits=2",
        "a, y = SPLIT_V(x, i32[2] {1, -1}, i32[] {0}) num_splits=2",
        "a, y = UNPACK(x) num=2 axis=1",
        "y = DEPTH_TO_SPACE(x) block_size=2",
        "y = SPACE_TO_DEPTH(x) block_size=2",
        "y = BATCH_MATMUL(x, f32[1,5,6] {1}) adj_x=1 adj_y=1",
        "y = TRANSPOSE_CONV(s, f32[4,1,1,4] {1}, x) stride_w=1 stride_h=1",
        "y = CUMSUM(x, i32[] {1})",
        "a = ARG_MAX(x, i32[] {2}) output_type=2; y = CAST(a); given y: f32[?,?,?]",
    ],
)
def test_fixed_sizes_reach_the_output(native, tmp_path, node):
    source, before, after = tmp_path / "case.txt", tmp_path / "before.tflite", tmp_path / "after.tflite"
    source.write_text(f'dialect "tflite"\ngraph(x: f32[?,2,6,4]) {{ s = SHAPE(x) out_type=2; {node}; return y }}')
    native("convert", source, before)
    native("optimize", before, after, "--input-shape", "x:3,2,6,4")
    graph = load(after).subgraphs[0]
    assert tuple(graph.tensors[graph.outputs[0]].shape) == run(before, 3)[0].shape
    assert_same_outputs(before, after, 3)


def test_subgraphs_are_optimized_and_keep_their_numbers(optimized):
    model = new_model()
    main, unused, then, otherwise = (Subgraph(model, name) for name in ("main", "unused", "then", "otherwise"))
    operands = [main.constant("yes", [True], "bool"), main.input("x", [4])]
    main.returns(main.op("IF", operands, main.tensor("y", [4]), schema.IfOptionsT(2, 3)))
    for graph in (unused, then, otherwise):
        graph.returns(add_with_relu(graph, graph.input("x", [4]), "y"))
    before, after = optimized(model)
    assert [operator_names(load(after), index) for index in range(4)] == [["IF"], ["ADD"], ["ADD"], ["ADD"]]
    assert_same_outputs(before, after)


def accumulator():
    """It returns the sum of all earlier inputs, and the sum with this one."""
    model = new_model()
    main, start = Subgraph(model), Subgraph(model, "start")
    name = schema.VarHandleOptionsT("", "total")
    handle = start.op("VAR_HANDLE", [], start.tensor("handle", [], "resource"), name)
    start.op("ASSIGN_VARIABLE", [handle, start.constant("zeros", [0] * 4)], [])
    main.op("CALL_ONCE", [], [], schema.CallOnceOptionsT(1))
    handle = main.op("VAR_HANDLE", [], main.tensor("handle", [], "resource"), name)
    old = main.op("READ_VARIABLE", [handle], main.tensor("old", [4]))
    total = main.op("ADD", [old, add_with_relu(main, main.input("x", [4]), "step")], main.tensor("total", [4]))
    main.op("ASSIGN_VARIABLE", [handle, total], [])
    return main.returns(old, main.op("READ_VARIABLE", [handle], main.tensor("new", [4])))


def test_state_keeps_its_order(optimized):
    before, after = optimized(accumulator())
    assert len(operator_names(load(after))) == len(operator_names(load(before))) - 1
    assert_same_outputs(before, after)
    _, after = optimized(accumulator(), "--outputs", "old")
    np.testing.assert_array_equal(run(after), run(before)[::2])


def test_the_handle_of_a_variable_needs_no_bound_in_a_plan(native, tmp_path):
    assert "handle" in native("plan", save(accumulator(), tmp_path / "in.tflite"), "--json").stdout


def test_readers_of_a_variable_are_neither_merged_nor_moved(optimized):
    graph = Subgraph(new_model())
    state = graph.tensor("state", [1, 2], isVariable=True)
    early = graph.op("NEG", [state], graph.tensor("early", [1, 2]))
    weights = [
        graph.constant("w", [[1, 2], [3, 4]]),
        graph.constant("r", [[1, 0], [0, 1]]),
        graph.constant("b", [1, 2]),
    ]
    graph.op("RNN", [graph.input("x", [1, 2]), *weights, state], graph.tensor("unused", [1, 2]), schema.RNNOptionsT())
    late = graph.op("NEG", [state], graph.tensor("late", [1, 2]))
    before, after = optimized(graph.returns(graph.op("SUB", [late, early], graph.tensor("y", [1, 2]))))
    assert operator_names(load(after)) == ["NEG", "RNN", "NEG", "SUB"]
    assert_same_outputs(before, after)


def test_control_dependencies_are_renumbered(optimized):
    graph = Subgraph(new_model())
    x = graph.input("x", [4])
    model = graph.returns(add_with_relu(graph, x, "a"), graph.op("TANH", [x], graph.tensor("b", [4])))
    # Version 1, one subgraph, one edge: from operator 1 to operator 2, each doubled.
    add_metadata(model, "model_control_dependencies", bytes([1, 1, 1, 2, 4]))
    result = load(optimized(model)[1])
    assert operator_names(result) == ["ADD", "TANH"]
    assert metadata(result) == {"model_control_dependencies": bytes([1, 1, 1, 0, 2])}


def test_an_inverse_pair_hands_on_its_ordering_edges(optimized):
    graph = Subgraph(new_model())
    x, swap = graph.input("x", [2, 3]), graph.constant("swap", [1, 0], "int32")
    first = graph.op("ABS", [x], graph.tensor("first", [2, 3]))
    there = graph.op("TRANSPOSE", [x, swap], graph.tensor("there", [3, 2]))
    back = graph.op("TRANSPOSE", [there, swap], graph.tensor("back", [2, 3]))
    model = graph.returns(graph.op("SOFTMAX", [back], graph.tensor("y", [2, 3]), schema.SoftmaxOptionsT(1)), first)
    add_metadata(model, "model_control_dependencies", bytes([1, 1, 1, 0, 2]))
    before, after = optimized(model)
    assert operator_names(load(after)) == ["ABS", "SOFTMAX"]
    assert metadata(load(after)) == metadata(load(before))
    assert_same_outputs(before, after)


def test_fixed_sizes_let_a_pad_fuse_and_a_shape_fold(optimized):
    graph = Subgraph(new_model())
    image = {"shapeSignature": [1, -1, -1, 1]}
    x, amounts = graph.input("x", [1, 4, 4, 1], **image), [[0, 0], [0, 1], [0, 1], [0, 0]]
    a = graph.op("PAD", [x, graph.constant("amounts", amounts, "int32")], graph.tensor("a", [1, 5, 5, 1], **image))
    layer = [a, graph.constant("w", np.arange(9).reshape(1, 3, 3, 1)), graph.constant("bias", [1])]
    options = schema.Conv2DOptionsT(schema.Padding.VALID, 2, 2)
    b = graph.op("CONV_2D", layer, graph.tensor("b", [1, 2, 2, 1], **image), options)
    sizes = graph.op("SHAPE", [b], graph.tensor("sizes", [4], "int32"), schema.ShapeOptionsT(2))
    model = graph.returns(graph.op("RESHAPE", [b, sizes], graph.tensor("y", [1, 2, 2, 1], **image)))
    assert "PAD" in operator_names(load(optimized(model)[1]))
    before, after = optimized(model, "--input-shape", "x:1,6,6,1")
    assert operator_names(load(after)) == ["CONV_2D"]
    assert_same_outputs(before, after, 6)


def test_a_compressed_model_is_not_rewritten(native, tmp_path):
    model = chain()
    add_metadata(model, "COMPRESSION_METADATA", b"by position")
    source = save(model, tmp_path / "in.tflite")
    native("convert", source, tmp_path / "out.tflite")
    assert "COMPRESSION_METADATA" in native.error("optimize", source, tmp_path / "out.tflite")


def test_block_quantization_keeps_its_scales(optimized):
    model = new_model()
    graph = Subgraph(model)
    a = add_with_relu(graph, graph.input("x", [4]), "a")
    blocks = schema.BlockwiseQuantizationT(scales=graph.constant("scales", [2], "float16"), zeroPoints=-1, blockSize=4)
    w = graph.constant(
        "w", [[1] * 4], "int8", quantization=schema.QuantizationParametersT(detailsType=2, details=blocks)
    )
    _, after = optimized(graph.returns(graph.op("FULLY_CONNECTED", [a, w, -1], graph.tensor("y", [1]))))
    result = load(after).subgraphs[0]
    assert len(result.operators) == 2
    _, weights, bias = result.operators[1].inputs
    assert (result.tensors[result.tensors[weights].quantization.details.scales].name, bias) == (b"scales", -1)


def test_equal_bytes_are_stored_once(optimized):
    graph = Subgraph(new_model())
    row, column = graph.constant("row", np.arange(64)), graph.constant("column", np.arange(64)[:, None])
    a = graph.op("ADD", [graph.input("x", [64]), row], graph.tensor("a", [64]))
    before, after = optimized(graph.returns(graph.op("MUL", [a, column], graph.tensor("y", [64, 64]))))
    assert sum(buffer.data is not None for buffer in load(after).buffers) == 1
    assert_same_outputs(before, after)


def arena_of_plan(model):
    """Checks that tensors which are alive together do not overlap."""
    graph = model.subgraphs[0]
    version, subgraphs, count, *offsets = np.frombuffer(metadata(model)[PLAN], np.int32)
    assert (version, subgraphs, count, len(offsets)) == (1, 1, len(graph.tensors), len(graph.tensors))
    steps = [graph.inputs, *([*op.inputs, *op.outputs] for op in graph.operators), graph.outputs]
    blocks = []
    for index, (tensor, offset) in enumerate(zip(graph.tensors, offsets, strict=True)):
        assert (offset == -1) == (model.buffers[tensor.buffer].data is not None)
        used = [step for step, indices in enumerate(steps) if index in indices]
        if offset >= 0:
            assert offset % 16 == 0
            blocks.append((used[0], used[-1], offset, offset + 4 * np.prod(tensor.shape)))
    for a, b in itertools.combinations(blocks, 2):
        assert a[1] < b[0] or b[1] < a[0] or a[3] <= b[2] or b[3] <= a[2]
    return max(block[3] for block in blocks)


def test_a_stale_plan_is_renewed(optimized, native, tmp_path):
    model = chain([1, 4], shapeSignature=[-1, 4])
    add_metadata(model, PLAN, np.int32([1, 1, 6, *range(0, 96, 16)]).tobytes())
    before, after = optimized(model)
    assert arena_of_plan(load(after)) == 32
    native("convert", before, tmp_path / "edited.txt")
    (tmp_path / "edited.txt").write_text((tmp_path / "edited.txt").read_text().replace("TANH(a)", "TANH(x)"))
    assert PLAN in native.error("convert", tmp_path / "edited.txt", after)


def test_planning_the_arena_reorders(optimized):
    graph = Subgraph(new_model())
    x, axis = graph.input("x", [1]), graph.constant("axis", [0], "int32")
    wide = [graph.op("ADD", [x, graph.constant(f"w{i}", [i] * 256)], graph.tensor(f"wide{i}", [256])) for i in range(4)]
    keep = schema.ReducerOptionsT(keepDims=True)
    sums = [graph.op("SUM", [each, axis], graph.tensor(f"sum{each}", [1]), keep) for each in wide]
    before, after = optimized(graph.returns(*sums), "--target", "tflite-micro")
    assert arena_of_plan(load(after)) < 2 * 1024
    assert_same_outputs(before, after)


def test_a_model_with_a_custom_operator_is_left_to_the_runtimes_planner(optimized):
    graph = Subgraph(new_model())
    model = graph.returns(graph.op("Fourier", [graph.input("x", [4])], graph.tensor("y", [4])))
    _, after = optimized(model, "--passes", "tflite-arena")
    assert metadata(load(after)) == {PLAN: np.int32([1, 1, 2, -1, -1]).tobytes()}


def test_the_xnnpack_target_spells_a_squeeze_as_a_reshape(optimized):
    graph = Subgraph(new_model())
    a = graph.op("SQUEEZE", [graph.input("x", [1, 4])], graph.tensor("a", [4]), schema.SqueezeOptionsT([0]))
    before, after = optimized(graph.returns(graph.op("TANH", [a], graph.tensor("y", [4]))), "--target", "xnnpack")
    assert operator_names(load(after)) == ["RESHAPE", "TANH"]
    assert_same_outputs(before, after)
