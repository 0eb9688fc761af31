"""What `optimize` prints and writes, and that each option reaches the optimizer."""

import json
import re

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper
from sample_model import WIDTH, assert_optimized, run_sample, sample_model, save_sample


@pytest.fixture
def source(tmp_path):
    save_sample(tmp_path / "in é.onnx")
    return tmp_path / "in é.onnx"


@pytest.fixture
def result(tmp_path):
    return tmp_path / "out é.onnx"


def input_shapes(path):
    inputs = onnx.load(path).graph.input
    return {entry.name: [d.dim_param or d.dim_value for d in entry.type.tensor_type.shape.dim] for entry in inputs}


def operators(path):
    return [node.op_type for node in onnx.load(path).graph.node]


def test_table(netlathe, source, result):
    finished = netlathe(source, result)
    assert_optimized(source, result)
    assert finished.stderr == ""
    for row in (r"Identity +2 +0 +-2", r"MatMul +1 +1", r"Nodes +6 +3 +-3", r"Weights +256.0 KiB +256.0 KiB"):
        assert re.search(f"^{row}$", finished.stdout, re.M)


def test_both_commands_write_the_same_bytes(native, wasm, source, tmp_path):
    assert native(source, tmp_path / "a.onnx").stdout == wasm(source, tmp_path / "b.onnx").stdout
    assert (tmp_path / "a.onnx").read_bytes() == (tmp_path / "b.onnx").read_bytes()


@pytest.mark.parametrize("data_file", [None, "model.onnx.data"])
def test_in_place(netlathe, source, tmp_path, data_file):
    model = tmp_path / "model.onnx"
    save_sample(model, data_file)
    assert netlathe("optimize", "--quiet", model, model).stdout == ""
    assert_optimized(source, model)
    assert not list(tmp_path.glob(".*"))


def test_report(netlathe, source, result, tmp_path):
    report = json.loads(netlathe(source, result, "--json", "--report", tmp_path / "report.json").stdout)
    assert report == json.loads((tmp_path / "report.json").read_text())
    assert report["before"]["fileBytes"] == source.stat().st_size
    assert report["after"] == {
        "nodes": 3,
        "initializers": 1,
        "parameters": WIDTH * WIDTH,
        "weightBytes": 4 * WIDTH * WIDTH,
        "fileBytes": result.stat().st_size,
        "operators": {"MatMul": 1, "Mul": 1, "Relu": 1},
    }
    assert sum(report["rules"].values()) == sum(entry["rewrites"] for entry in report["passes"]) > 0
    listed = json.loads(netlathe("passes", "--json").stdout)["passes"]
    assert set(report["rules"]) <= {rule["name"] for entry in listed for rule in entry["rules"]}
    assert set(report["rules"]) <= set(netlathe("passes").stdout.split())


def test_names_from_a_model_cannot_control_the_terminal(netlathe, source, result):
    model = sample_model()
    model.graph.node[5].op_type, model.graph.node[5].domain = "Red\x1b[31m", "custom"
    model.opset_import.append(helper.make_opsetid("custom", 1))
    source.write_bytes(model.SerializeToString().replace(b"Red", b"R\xffd"))
    assert "custom.r\\xffd\\x1b[31m" in netlathe(source, result).stdout.lower()
    assert "custom.R\ufffdd\x1b[31m" in json.loads(netlathe(source, result, "--json").stdout)["after"]["operators"]


@pytest.mark.parametrize(
    ("words", "x", "scale"),
    [
        (["x:0:2,3,256"], [2, 3], 2),
        (["x:0:2x3x256"], [2, 3], 2),
        (["x:0: [2, 3, 256]"], [2, 3], 2),
        (["x:0:?,max_length,-1"], ["batch", "max_length"], "batch"),
        (["x:0:?x3x256 scale:2,1,1"], [2, 3], 2),
        (["x:0:?,3,256", "scale:2,1,1"], [2, 3], 2),
    ],
)
def test_input_shape(native, source, result, words, x, scale):
    native("--input-shape", *words, source, result, "--quiet")
    assert input_shapes(result) == {"x:0": [*x, WIDTH], "scale": [scale, 1, 1]}


def test_a_loop_that_the_input_shape_rules_out_goes(native, tmp_path, result):
    (tmp_path / "in.txt").write_text("""graph(x: f32[2,n], m: i64[]) {
      y = Loop(m, _, x) body=graph(i: i64[], go: bool[], v: f32[?,?]) {
        on = Identity(go); w = MatMul(v, x); return on: bool[], w: f32[?,?]
      }
      return y: f32[2,?]
    }""")
    native(tmp_path / "in.txt", result, "--input-shape", "x:2,4")
    x = np.arange(8, dtype="f4").reshape(2, 4)
    (y,) = onnxruntime.InferenceSession(result).run(None, {"x": x, "m": np.array(0)})
    np.testing.assert_array_equal(y, x)


def test_input_value(native, source, result):
    native(source, result, "--input-shape", "scale:2,1,1", "--input-value", "scale:0.5,-2")
    assert list(input_shapes(result)) == ["x:0"]
    expected = run_sample(source, scale=np.float32([0.5, -2]).reshape(2, 1, 1))
    np.testing.assert_array_equal(run_sample(result), expected)


def test_shape_of_an_input_that_a_cut_makes(native, source, result):
    native(source, result, "--inputs", "product,scale", "--outputs", "scaled", "--input-shape", "product:?,7,?")
    assert operators(result) == ["Mul"]
    assert input_shapes(result)["product"][1:] == [7, WIDTH]


def test_choice_of_rewrites(native, source, result):
    native(source, result, "--skip", "no-ops,dead-nodes")
    assert {"Identity", "Neg"} <= set(operators(result))
    assert json.loads(native(source, result, "--json", "--passes", "dead-nodes").stdout)["rules"] == {"dead-nodes": 1}
    native(source, result, "--keep", "copy")
    assert operators(result) == ["Identity", "MatMul", "Mul", "Relu"]
    assert "Stopped after rewrite 1" in native(source, result, "--stop-after", "1").stdout
    assert len(operators(result)) == 5


def test_hint_to_freeze_initializers(native, source, result):
    model = sample_model()
    model.graph.input.append(helper.make_tensor_value_info("weight", TensorProto.FLOAT, [WIDTH, WIDTH]))
    onnx.save(model, source)
    assert "--freeze-initializers" in native(source, result).stdout
    assert "weight" in input_shapes(result)
    assert "--freeze-initializers" not in native(source, result, "--freeze-initializers").stdout
    assert "weight" not in input_shapes(result)


def test_provenance_and_checks(netlathe, tmp_path, result):
    source = tmp_path / "chain.txt"
    source.write_text("graph(x: f32[2,3,4]) { a = Flatten(x) axis=2; y = Flatten(a) axis=0; return y }")
    flags = ["--json", "--provenance", "--check-rewrites", "--validate-each-pass"]
    report = json.loads(netlathe(source, result, *flags).stdout)
    (origin,) = report["provenance"]
    assert origin["outputs"] == ["y"]
    assert origin["rule"] in report["rules"]
    assert [node["outputs"] for node in origin["from"]] == [["a"], ["y"]]
    assert report["checks"]["checked"] > 0


def test_dumps(netlathe, source, result, tmp_path):
    netlathe(source, result, "--dump-after-each-pass", tmp_path / "new/dumps")
    first, *_, last = sorted((tmp_path / "new/dumps").iterdir())
    assert first.name == "000-start.txt"
    assert "Identity" in first.read_text()
    assert "Identity" not in last.read_text()


def test_the_table_starts_with_totals_and_ends_with_the_interface(native, source, result):
    lines = native(source, result, "--input-shape", "x:0:2,3,256").stdout.splitlines()
    assert lines[2].startswith("Nodes")
    assert any(re.fullmatch(r"Input +x:0 +f32\[batch,.*\] +f32\[2,3,256\]", line) for line in lines)
    report = json.loads(native(source, result, "--json", "--outputs", "product").stdout)
    assert [(port["name"], "before" in port, "after" in port) for port in report["outputs"]][-1] == (
        "product",
        False,
        True,
    )
    assert "after" not in report["outputs"][0]


def test_a_constant_node_is_no_node(native, source, result):
    model = sample_model()
    weight = model.graph.initializer.pop()
    model.graph.node.insert(0, helper.make_node("Constant", [], [weight.name], value=weight))
    onnx.save(model, source)
    before = json.loads(native(source, result, "--json").stdout)["before"]
    assert before["nodes"] == sum(before["operators"].values()) == 6
    assert before["nodes"] == json.loads(native("inspect", source, "--json").stdout)["nodes"]


def test_transforms_are_logged_like_passes(native, source, result):
    report = json.loads(native(source, result, "--json", "--outputs", "scaled", "--fp16").stdout)
    rewrites = {entry["name"]: entry["rewrites"] for entry in report["passes"]}
    assert rewrites["interface"] > 0
    assert rewrites["fp16"] > 0
    assert sum(rewrites.values()) == sum(report["rules"].values())
