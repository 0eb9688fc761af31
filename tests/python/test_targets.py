"""--target, netlathe targets and inspect --target."""

import json
import math

import numpy as np
import onnx
import pytest

BUILT_IN = {"portable", "cpu", "cuda", "tensorrt", "openvino", "coreml", "qnn", "wasm", "webgpu", "webnn"}
GATED = "opset 14\ngraph(x: f32[n,4]) { s = Sigmoid(x); g = Mul(x, s); y = HardSwish(g); return y }"
MASKED = "graph(x: f32[n], m: bool[n]) { i = NonZero(m); j = Squeeze(i, [0]); y = Gather(x, j); return y }"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def operators(native, write, tmp_path):
    def operators(text, *options):
        native(write("in.txt", text), tmp_path / "out.onnx", *options)
        model = onnx.load(tmp_path / "out.onnx")
        onnx.checker.check_model(model)
        return [node.op_type for node in model.graph.node]

    return operators


def test_every_built_in_profile_names_its_source_and_optimizes(netlathe, write, tmp_path):
    profiles = json.loads(netlathe("targets", "--json").stdout)
    assert set(profiles) >= BUILT_IN
    assert "onnxruntime-web" in netlathe("targets").stdout
    for name in BUILT_IN:
        assert profiles[name]["source"] and (profiles[name]["version"] or name == "portable")
        netlathe(write("in.txt", GATED), tmp_path / "out.onnx", "--target", name)


def test_a_target_fuses_what_it_has_and_decomposes_what_it_lacks(operators):
    assert operators(GATED) == ["Sigmoid", "Mul", "HardSwish"]
    assert operators(GATED, "--target", "cpu") == ["QuickGelu", "HardSwish"]
    assert operators(GATED, "--target", "coreml") == ["Sigmoid", "Mul", "HardSigmoid", "Mul"]


def test_a_lacking_operator_is_not_made(operators, write):
    assert "Compress" in operators(MASKED, "--target", "cpu")
    lacking = write("mine.json", '{"extends": "tensorrt", "passes": ["mask-to-compress"]}')
    assert "Compress" not in operators(MASKED, "--target", lacking)


def test_the_user_overrules_the_profile(operators):
    assert "QuickGelu" not in operators(GATED, "--target", "cpu", "--skip", "ort-quick-gelu")
    assert "QuickGelu" not in operators(GATED, "--target", "cpu", "--passes", "clean-up")
    assert "Compress" in operators(MASKED, "--target", "tensorrt", "--passes", "default,gather-by-mask")


def test_a_profile_as_an_editor_saves_it(operators, write):
    text = '\ufeff{\r\n  // Mine\r\n  "extends": "cpu",\r\n  "skip": ["ort-quick-gelu"]\r\n}\r\n'
    assert operators(GATED, "--target", write("mine.json", text)) == ["Sigmoid", "Mul", "HardSwish"]


def test_explicit_broadcasts(operators, write):
    text = "graph(x: f32[2,4], b: f32[4]) { y = Add(x, b); return y }"
    assert operators(text, "--target", write("p.json", '{"explicitBroadcasts": true}')) == ["Expand", "Add"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"maxRank": 5,\n}', "line 3"),
        ("", "not JSON"),
        ("[]", "JSON object"),
        ('{"maxrank": 5}', "did you mean 'maxRank'"),
        ('{"maxRank": -1}', "whole numbers"),
        ('{"alignment": 48}', "power of two"),
        ('{"operators": {"float": "Add"}}', "'float'"),
        ('{"extends": "gpu"}', "no target 'gpu'"),
        ("[" * 100000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_profile_is_named_with_the_cause(native, write, tmp_path, text, cause):
    line = native.error(write("in.txt", GATED), tmp_path / "out.onnx", "--target", write("p.json", text))
    assert "p.json" in line and cause in line


def test_an_unknown_target(native, write, tmp_path):
    line = native.error(write("in.txt", GATED), tmp_path / "out.onnx", "--target", "webgpo", status=2)
    assert "did you mean 'webgpu'" in line


def test_static_shapes_are_asked_for(native, write, tmp_path):
    arguments = write("in.txt", GATED), tmp_path / "out.onnx", "--target", "qnn"
    assert "--input-shape" in native(*arguments).stdout
    assert "--input-shape" not in native(*arguments, "--input-shape", "x:2,4").stdout


def test_inspect_counts_fallbacks_and_partitions(netlathe, write):
    text = "opset 14\ngraph(x: f32[2]) { a = Relu(x); b = HardSwish(a); c = Tanh(a); y = Add(b, c); return y }"
    fit = json.loads(netlathe("inspect", write("in.txt", text), "--target", "coreml", "--json").stdout)
    fallback = {"node": "b", "operator": "HardSwish", "reason": "no such operator"}
    assert fit["before"] == {"nodes": 4, "partitions": 2, "transposes": 0, "fallbacks": [fallback]}
    assert fit["after"] == {"nodes": 5, "partitions": 1, "transposes": 0, "fallbacks": []}


@pytest.mark.parametrize(
    ("profile", "reason"),
    [
        ({"operators": {"f16": "Add"}}, "no kernel for f32"),
        ({"lackedTypes": ["f32"]}, "no kernel for f32"),
        ({"operandRanks": {"Add": [4]}}, "no kernel for rank 2"),
        ({"constantOperands": {"Add": [1]}}, "operand 1 is not a constant"),
        ({"maxRank": 1}, "a rank is above 1"),
        ({"maxSize": 3}, "a size is above 3"),
        ({"staticShapes": True}, "a shape is not static"),
        ({"explicitBroadcasts": True}, "it broadcasts"),
    ],
)
def test_inspect_gives_the_reason(native, write, profile, reason):
    model = write("in.txt", "graph(x: f32[n,4], b: f32[4]) { y = Add(x, b); return y }")
    assert reason in native("inspect", model, "--target", write("p.json", json.dumps(profile))).stdout


@pytest.mark.parametrize(("target", "alignment"), [("portable", 16), ("cuda", 256), ('{"alignment": 8192}', 8192)])
def test_external_data_is_aligned(netlathe, tmp_path, target, alignment):
    weights = [onnx.numpy_helper.from_array(np.arange(size, dtype=np.float32), f"w{size}") for size in (301, 303)]
    x, y = (onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [name]) for name in "xy")
    node = onnx.helper.make_node("Concat", ["w301", "x", "w303"], ["y"], axis=0)
    graph = onnx.helper.make_graph([node], "g", [x], [y], weights)
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)])
    onnx.save(model, tmp_path / "in.onnx", save_as_external_data=True)
    netlathe(tmp_path / "in.onnx", tmp_path / "out.onnx", "--target", target)
    stored = onnx.load(tmp_path / "out.onnx", load_external_data=False).graph.initializer
    offsets = [int(entry.value) for tensor in stored for entry in tensor.external_data if entry.key == "offset"]
    assert offsets == [0, math.ceil(301 * 4 / alignment) * alignment]
    np.testing.assert_array_equal(
        onnx.numpy_helper.to_array(onnx.load(tmp_path / "out.onnx").graph.initializer[1]), range(303)
    )
