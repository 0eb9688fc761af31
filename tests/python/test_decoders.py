"""Decoders generate the same in every form that a target gets, also at the positions that a mask hides."""

import os
from collections import Counter

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from conftest import Program
from decoders import CACHES, LAYERS, WIDTH, Spelling, decoder, generate, step_inputs
from onnx import TensorProto, helper
from test_other_runtimes import RUNNER
from test_rule_cases import assert_same, open_session

SCRIPTS = [
    ([[1] * 7], [4, 2, 1]),
    ([[1] * 7, [0, 0, 0, 1, 1, 1, 1]], [2, 4, 1]),
    ([[1, 1, 0, 0, 1, 1, 1], [1] * 7], [5, 1, 1]),
]
SPELLINGS = {
    "lowest float": Spelling(),
    "-inf and a window": Spelling(guarded=True, window=3),
    "partial, without groups": Spelling(groups=1, rotated=4, guarded=True),
    "interleaved, one shared head": Spelling(groups=4, interleaved=True),
    "cap": Spelling(cap=50.0),
    "half precision": Spelling(dtype=np.float16, guarded=True),
    "merged": Spelling(merged=True, guarded=True),
}


def operators(graph):
    counts = Counter(node.op_type for node in graph.node)
    for node in graph.node:
        counts += sum((operators(each.g) for each in node.attribute if each.HasField("g")), Counter())
    return counts


@pytest.fixture
def optimize(native, tmp_path):
    """Gives the sessions of the original and of the result, and the result."""

    def optimize(model, *options):
        before, after, again = (tmp_path / name for name in ("a.onnx", "b.onnx", "c.onnx"))
        onnx.save(model, before)
        native(before, after, *options)
        result = onnx.load(after)
        onnx.checker.check_model(result, full_check=True)
        native(after, again, *options)
        assert operators(onnx.load(again).graph).total() <= operators(result.graph).total()
        settings = ort.SessionOptions()
        settings.intra_op_num_threads = 1
        return open_session(before), ort.InferenceSession(after, settings), result

    return optimize


@pytest.mark.parametrize("options", ["", "--opset 24", "--target cpu", "--target cuda", "--target webgpu"])
@pytest.mark.parametrize("spelling", SPELLINGS.values(), ids=SPELLINGS)
def test_generation_stays_the_same(optimize, spelling, options):
    original, optimized, result = optimize(decoder(spelling), *options.split())
    for script in SCRIPTS:
        assert_same(generate(optimized, spelling, *script), generate(original, spelling, *script))
    counts, attentions = operators(result.graph), LAYERS * (1 + spelling.merged)
    # The branches of a merged decoder share the work of their first layer.
    assert counts["RotaryEmbedding"] >= 2 * LAYERS if options else counts["RotaryEmbedding"] == 0
    if "opset" in options:
        assert (counts["Attention"], counts["Softmax"], counts["Sqrt"]) == (attentions, 0, 0)
    if ("cpu" in options and not spelling.cap) or ("cuda" in options and spelling.groups == 1):
        assert counts["MultiHeadAttention"] == attentions
    if "webgpu" in options:
        assert counts["IsNaN"] == 0


def test_grouped_heads_are_reordered_in_the_weights(optimize):
    result = optimize(decoder(Spelling()), "--target", "cpu")[2]
    makers = {node.output[0]: node for node in result.graph.node}
    for attention in (node for node in result.graph.node if node.op_type == "MultiHeadAttention"):
        rows = makers[attention.input[0]]
        assert (rows.op_type, makers[rows.input[0]].op_type) == ("Reshape", "RotaryEmbedding")
    assert operators(result.graph)["Transpose"] == 0


@pytest.mark.parametrize(("past", "count"), [(0, 5), (4, 3), (6, 1)])
@pytest.mark.parametrize("groups", [1, 2])
def test_the_oldest_runtime_takes_a_step(native, tmp_path, groups, past, count):
    spelling, before, after = Spelling(groups=groups), tmp_path / "a.onnx", tmp_path / "b.onnx"
    onnx.save(decoder(spelling), before)
    native(before, after, "--target", "cpu")
    mask = np.array(SCRIPTS[1][0])[:, : past + count]
    caches = np.random.default_rng(0).standard_normal((len(CACHES), 2, 4 // groups, past, WIDTH), np.float32)
    original = open_session(before)
    feeds = step_inputs(original, mask, count, caches)
    np.savez(tmp_path / "feeds.npz", **feeds)
    Program(os.environ["NETLATHE_OLDER_PYTHON"], RUNNER, "onnxruntime", tmp_path / "feeds.npz")(after)
    assert_same(np.load(f"{after}.npy"), original.run(None, feeds)[0])


def test_a_model_in_half_precision_may_convert_its_caches(optimize, native, tmp_path):
    spelling, single, half = Spelling(guarded=True), tmp_path / "single.onnx", tmp_path / "half.onnx"
    onnx.save(decoder(spelling), single)
    native(single, half, "--fp16", "--passes", "clean-up")
    original, optimized, result = optimize(onnx.load(half), "--opset", "24")
    assert operators(result.graph)["Attention"] == LAYERS
    logits = [generate(session, spelling, *SCRIPTS[1])[-1][0].astype(np.float16) for session in (optimized, original)]
    assert_same(*logits)


@pytest.mark.parametrize("options", ["", "--opset 24", "--target cpu"])
def test_a_later_layer_may_have_a_shorter_cache(optimize, options):
    original, optimized, _ = optimize(decoder(Spelling()), *options.split())
    random = np.random.default_rng(0)
    feeds = {
        "input_ids": np.array([[3]]),
        "position_ids": np.array([[5]]),
        "attention_mask": np.array([[0, 1, 1, 1, 1, 1]]),
    }
    feeds |= {
        f"past.{name}": random.standard_normal((1, 2, 5 - 2 * int(name[0]), WIDTH), np.float32) for name in CACHES
    }
    assert_same(optimized.run(None, feeds), original.run(None, feeds))


@pytest.mark.parametrize(
    ("spelling", "batch", "target", "fused"),
    [
        (Spelling(padded=False), 1, "webgpu@1.23", LAYERS),
        (Spelling(padded=False, dtype=np.float16, cap=50.0), 1, "cuda@1.23", LAYERS),
        (Spelling(padded=False), 1, "webgpu", 0),
        (Spelling(padded=False), 2, "webgpu@1.23", 0),
        (Spelling(padded=False, window=3), 1, "webgpu@1.23", 0),
        (Spelling(), 1, "webgpu@1.23", 0),
    ],
    ids=["causal", "half precision", "an older release", "two sequences", "a window", "padding"],
)
def test_only_causal_masks_become_group_query_attention(optimize, spelling, batch, target, fused):
    shapes = [f"{name}:{batch},new" for name in ("input_ids", "position_ids")]
    shapes += [f"past.{name}:{batch},2,past,{WIDTH}" for name in CACHES]
    options = ["--target", target, *(f"--input-shape={shape}" for shape in shapes)]
    original, optimized, result = optimize(decoder(spelling), *options)
    assert operators(result.graph)["GroupQueryAttention"] == fused
    script = [[1] * 7] * batch, [4, 2, 1]
    assert_same(generate(optimized, spelling, *script), generate(original, spelling, *script))


UNPADDED = ["--unpadded", "--target", "webgpu@1.23", "--input-shape", "input_ids:1,?"]


@pytest.mark.parametrize("options", [UNPADDED, ["--unpadded", "--opset", "24"]], ids=["webgpu", "opset 24"])
@pytest.mark.parametrize("spelling", [Spelling(), Spelling(guarded=True, window=3)], ids=["causal", "a window"])
def test_without_padding_a_causal_mask_is_left_to_the_operator(optimize, spelling, options):
    original, optimized, result = optimize(decoder(spelling), *options)
    assert_same(generate(optimized, spelling, *SCRIPTS[0]), generate(original, spelling, *SCRIPTS[0]))
    assert (operators(result.graph)["Where"] == 0) == (spelling.window == 0)


def test_without_padding_past_and_present_may_share_a_buffer(optimize):
    spelling, room = Spelling(), 16
    original, optimized, _ = optimize(decoder(spelling), *UNPADDED)
    binding, total = optimized.io_binding(), 0
    buffers = [ort.OrtValue.ortvalue_from_numpy(np.zeros((1, 2, room, WIDTH), np.float32)) for _ in CACHES]
    for count, (logits, *caches) in zip(SCRIPTS[0][1], generate(original, spelling, *SCRIPTS[0]), strict=True):
        total += count
        for name, feed in step_inputs(optimized, np.ones((1, total), np.int64), count, caches).items():
            binding.bind_cpu_input(name, feed)
        binding.bind_output("logits")
        for name, buffer in zip(CACHES, buffers, strict=True):
            binding.bind_ortvalue_input(f"past.{name}", buffer)
            binding.bind_ortvalue_output(f"present.{name}", buffer)
        optimized.run_with_iobinding(binding)
        assert_same(binding.copy_outputs_to_cpu()[0], logits)
        assert_same([buffer.numpy()[:, :, :total] for buffer in buffers], caches)


def test_unpadded_needs_a_mask(native, tmp_path):
    onnx.save(decoder(Spelling(padded=False)), tmp_path / "a.onnx")
    assert "an input 'attention_mask'" in native.error(tmp_path / "a.onnx", tmp_path / "b.onnx", "--unpadded")


@pytest.mark.parametrize("merged", [False, True], ids=["plain", "merged"])
def test_last_logits_spare_the_other_positions(native, tmp_path, merged):
    spelling, before, after = Spelling(merged=merged), tmp_path / "a.onnx", tmp_path / "b.onnx"
    onnx.save(decoder(spelling), before)
    native(before, after, "--last-logits")
    expected = [[logits[:, -1:], *caches] for logits, *caches in generate(open_session(before), spelling, *SCRIPTS[1])]
    assert_same(generate(open_session(after), spelling, *SCRIPTS[1]), expected)
    result = onnx.load(after)
    onnx.checker.check_model(result, full_check=True)
    assert result.graph.output[0].type.tensor_type.shape.dim[1].dim_value == 1
    for graph in [each.g for each in result.graph.node[-1].attribute] if merged else [result.graph]:
        assert next(node.op_type for node in graph.node if graph.output[0].name in node.output) == "MatMul"


def test_last_logits_need_positions(native, tmp_path):
    onnx.save(encoder_attention(17), tmp_path / "a.onnx")
    assert "batch, position and token" in native.error(tmp_path / "a.onnx", tmp_path / "b.onnx", "--last-logits")


def encoder_attention(opset):
    nodes = [
        helper.make_node("Transpose", ["x"], ["t"], perm=[0, 1, 3, 2]),
        helper.make_node("MatMul", ["x", "t"], ["scores"]),
        helper.make_node("Add", ["scores", "mask"], ["logits"]),
        helper.make_node("Softmax", ["logits"], ["weights"], axis=-1),
        helper.make_node("MatMul", ["weights", "x"], ["y"]),
    ]
    shapes = {"x": [2, 3, 4, 8], "mask": [2, 1, 4, 4], "y": [2, 3, 4, 8]}
    x, mask, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items())
    graph = helper.make_graph(nodes, "attention", [x, mask], [y])
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", opset)])


@pytest.mark.parametrize(("opset", "options"), [(23, ""), (17, "--target cpu"), (17, "--target cpu@1.23")])
def test_rows_that_a_mask_hides_altogether_stay(optimize, opset, options):
    original, optimized, result = optimize(encoder_attention(opset), *options.split())
    assert operators(result.graph)["Softmax"] == 0
    lowest, mask = np.finfo(np.float32).min, np.zeros((2, 1, 4, 4), np.float32)
    mask[1, 0] = [[lowest] * 4, [-np.inf] * 4, [lowest, -np.inf, lowest, -np.inf], [0, lowest, -1, -np.inf]]
    feeds = {"x": np.random.default_rng(0).standard_normal((2, 3, 4, 8), np.float32), "mask": mask}
    assert_same(optimized.run(None, feeds), original.run(None, feeds))


@pytest.mark.parametrize(
    ("target", "expands", "ir_version"), [("cpu", 1, 8), ("cpu@1.22.1", 1, 8), ("cpu@1.23", 0, 11)]
)
def test_a_bias_is_broadcast_only_where_older_releases_refuse_the_model(optimize, target, expands, ir_version):
    result = optimize(encoder_attention(17), "--target", target)[2]
    assert (operators(result.graph)["Expand"], result.ir_version) == (expands, ir_version)


@pytest.mark.parametrize(
    ("target", "cause"), [("cpu@1.17", "from 1.18 on"), ("cpu@new", "such as 1.23"), ("qnn@1.23", "takes no release")]
)
def test_a_wrong_release_is_refused(native, tmp_path, target, cause):
    onnx.save(encoder_attention(17), tmp_path / "a.onnx")
    assert cause in native.error(tmp_path / "a.onnx", tmp_path / "b.onnx", "--target", target, status=2)
