"""netlathe verify and optimize --verify on TFLite files, with the LiteRT of this Python."""

import json
import os
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from tflite_models import Subgraph, new_model, save

STEPS = {"kind": "int8", "quantization": schema.QuantizationParametersT(scale=[0.5], zeroPoint=[0])}


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    """Also checks that no temporary model stays."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    monkeypatch.setenv("NETLATHE_PYTHON", sys.executable)
    yield
    assert not list((tmp_path / "scratch").glob(".netlathe*"))


@pytest.fixture
def files(tmp_path):
    return lambda *models: [save(model, tmp_path / f"{index}.tflite") for index, model in enumerate(models)]


def report(native, *arguments, status=0):
    return json.loads(native("verify", *arguments, "--json", status=status).stdout)


def add_chain(model, factor, key):
    number, graph = len(model.subgraphs), Subgraph(model)
    x = graph.input("x", [1, 4], shapeSignature=[-1, 4])
    a, b, y = (graph.tensor(name, [1, 4], shapeSignature=[-1, 4]) for name in "aby")
    graph.op("TANH", [x], a)
    graph.op("MUL", [a, graph.constant("factor", factor)], b)
    graph.op("RELU", [b], y)
    if key:
        signature = schema.SignatureDefT(
            [schema.TensorMapT(f"{key}_in", x)], [schema.TensorMapT("out", y)], key, number
        )
        model.signatureDefs = [*(model.signatureDefs or []), signature]
    return graph.returns(y)


def chain(factor=2.0, key=None):
    return add_chain(new_model(), factor, key)


def one_operator(name, *constants, **fields):
    graph = Subgraph(new_model())
    operands = [graph.input("x", [64], **fields), *(graph.constant("k", each, **fields) for each in constants)]
    return graph.returns(graph.op(name, operands, graph.tensor("y", [64], **fields)))


def test_rounding_passes_at_two_sizes(native, files):
    result = report(native, *files(chain(), chain(2.000001)))
    assert (result["passed"], result["runtimeName"], result["runtime"]) == (True, "LiteRT", version("ai-edge-litert"))
    assert {run["inputs"] for run in result["runs"]} == {"x: f32[1,4]", "x: f32[2,4]"}
    assert {run["outputs"][0]["verdict"] for run in result["runs"]} == {"close"}
    assert min(result["changed"].values()) > 0


def test_a_mismatch_names_the_first_value_that_differs(native, files):
    line = native.error("verify", *files(chain(), chain(2.1)), "--provider", "xnnpack")
    assert "'y' differs" in line and "first value that differs is 'b'" in line


def test_every_signature_is_compared(native, files):
    paths = files(*(add_chain(chain(key="one"), factor, "two") for factor in (3.0, 3.1)), chain(key="one"))
    result = report(native, paths[0], paths[1], status=1)
    assert [run["signature"] for run in result["runs"]] == ["one"] * 3 + ["two"] * 3
    assert "'out' of 'two' differs" in result["failure"] and "differs is 'b'" in result["failure"]
    assert "no signature 'two'" in native.error("verify", paths[0], paths[2])


def test_files_name_inputs_as_the_signature_or_the_graph_does(native, files, tmp_path):
    [path], x = files(add_chain(chain(key="one"), 3.0, "two")), np.arange(12, dtype=np.float32).reshape(3, 4)
    for name in ("two_in", "x", "other"):
        np.savez(tmp_path / f"{name}.npz", **{name: x})
    result = report(native, path, path, "--inputs-from", tmp_path / "two_in.npz")
    assert result["runs"][-1]["inputs"] == "two_in: f32[3,4]" and "'one'" in result["notes"][0]
    runs = report(native, path, path, "--inputs-from", tmp_path / "x.npz")["runs"]
    assert [run["purpose"] for run in runs] == ["x.npz"] * 2
    assert "no array" in native.error("verify", path, path, "--inputs-from", tmp_path / "other.npz")


def test_quantized_inputs_span_their_type(native, files):
    paths = files(one_operator("MAXIMUM", [-128], **STEPS), one_operator("MAXIMUM", [-100], **STEPS))
    assert "'y' differs" in native.error("verify", *paths)


def test_a_quantized_model_keeps_every_bit(native, files):
    def model(factor):
        graph = Subgraph(new_model())
        a = graph.op("QUANTIZE", [graph.input("x", [64])], graph.tensor("a", [64], **STEPS))
        b = graph.op("DEQUANTIZE", [a], graph.tensor("b", [64]))
        return graph.returns(graph.op("MUL", [b, graph.constant("factor", factor)], graph.tensor("y", [64])))

    paths = files(model(2.0), model(2.000001))
    assert "'y' differs" in native.error("verify", *paths)
    assert report(native, *paths, "--tolerance", "1e-4")["passed"]


def test_state_carries_over_from_run_to_run(native, files):
    def model(recurrence):
        graph = Subgraph(new_model())
        weights = [graph.constant("w", [[1, 2], [3, 4]]), graph.constant("r", recurrence * np.eye(2))]
        weights += [graph.constant("b", [1, 2]), graph.tensor("state", [1, 2], isVariable=True)]
        operands = [graph.input("x", [1, 2]), *weights]
        return graph.returns(graph.op("RNN", operands, graph.tensor("y", [1, 2]), schema.RNNOptionsT()))

    result = report(native, *files(model(0.5), model(0.25)), status=1)
    assert [run["outputs"][0]["verdict"] for run in result["runs"]][:2] == ["identical", "differs"]


def test_outputs_of_every_kind(native, files):
    graph = Subgraph(new_model())
    x, words = graph.input("", [8]), graph.input("", [2], "string")
    positive = graph.op("GREATER", [x, graph.constant("zero", 0)], graph.tensor("", [8], "bool"))
    places = graph.op("WHERE", [positive], graph.tensor("", [1, 1], "int64", shapeSignature=[-1, 1]))
    sizes = graph.op("SHAPE", [x], graph.tensor("", [1], "int32"), schema.ShapeOptionsT(2))
    graph.op("NEG", [x], graph.tensor("", [8]))
    [path] = files(graph.returns(places, sizes, words, graph.op("ABS", [x], graph.tensor("", [8]))))
    result = json.loads(native(path, path.with_name("out.tflite"), "--verify", "--json").stdout)["verification"]
    assert [output["verdict"] for output in result["runs"][0]["outputs"]] == ["identical"] * 4
    assert not result["notes"]
    assert report(native, path, path.with_name("out.tflite"))["passed"]


@pytest.mark.parametrize(
    "options", [["--outputs", "b"], ["--inputs", "a"], ["--input-shape", "x:3,4"], ["--target", "tflite-micro"]]
)
def test_optimize_compares_the_same_interface(native, files, tmp_path, options):
    assert "Passed in LiteRT" in native(*files(chain(key="one")), tmp_path / "out.tflite", "--verify", *options).stdout


def test_a_custom_operator_is_not_checked(native, files, tmp_path):
    line = native.error(*files(one_operator("Fourier")), tmp_path / "out.tflite", "--verify")
    assert "not checked" in line and "custom operator 'Fourier'" in line and "install" in line
    assert not (tmp_path / "out.tflite").exists()


def test_the_package_is_found_but_not_in_the_current_folder(native, files, monkeypatch, tmp_path):
    monkeypatch.delenv("NETLATHE_PYTHON")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    assert native("verify", *files(chain(), chain()), cwd=tmp_path).stdout.count("Passed") == 1


def test_without_the_runtime_nothing_passes(native, files, monkeypatch, tmp_path):
    paths = files(chain(), chain())
    assert "no provider 'cuda'" in native.error("verify", *paths, "--provider", "cuda")
    (tmp_path / "onnx.txt").write_text("graph(x: f32[2]) { y = Relu(x); return y }")
    assert "not checked: one model is ONNX" in native.error("verify", paths[0], tmp_path / "onnx.txt")
    monkeypatch.setenv("NETLATHE_PYTHON", str(tmp_path / "missing"))
    assert "not checked: NETLATHE_PYTHON" in native.error("verify", *paths)
    line = native.error("verify", *paths, env={"PATH": str(tmp_path)})
    assert "not checked" in line and "pip install ai-edge-litert" in line


def test_both_branches_of_an_if_run(native, files):
    def model(otherwise):
        made = new_model()
        main, *branches = (Subgraph(made, name) for name in ("main", "then", "else"))
        x = main.input("x", [4])
        top = main.op(
            "REDUCE_MIN", [x, main.constant("axes", [0], "int32")], main.tensor("top", []), schema.ReducerOptionsT()
        )
        loud = main.op("GREATER", [top, main.constant("limit", 50)], main.tensor("loud", [], "bool"))
        main.returns(main.op("IF", [loud, x], main.tensor("y", [4]), schema.IfOptionsT(1, 2)))
        for graph, name in zip(branches, (otherwise, "ABS"), strict=True):
            graph.returns(graph.op(name, [graph.input("x", [4])], graph.tensor("y", [4])))
        return made

    assert report(native, *files(model("NEG"), model("NEG")))["passed"]
    assert "'y' differs" in native.error("verify", *files(model("NEG"), model("SQUARE")))


def test_the_wasm_command_says_what_to_use(wasm, files):
    assert "not checked: LiteRT does not run under Node" in wasm.error("verify", *files(chain(), chain()))
