"""netlathe verify and optimize --verify, with the library of the installed onnxruntime."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

CHAIN = "graph(x: f32[batch,4]) { a = Tanh(x); b = Mul(a, 2.0); c = Mul(b, 3.0); y = Neg(c); return y }"
MASK = "f32[1,8] {" + "-1e30, " * 7 + "0}"


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    """Also checks that no temporary model stays."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    monkeypatch.setenv("NETLATHE_ONNXRUNTIME", str(Path(onnxruntime.__file__).parent / "capi"))
    yield
    assert not list((tmp_path / "scratch").glob(".netlathe*"))


@pytest.fixture
def models(tmp_path):
    def models(*texts):
        paths = [tmp_path / f"{index}.txt" for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return paths

    return models


def report(native, *arguments, status=0):
    return json.loads(native("verify", *arguments, "--json", status=status).stdout)


def test_rounding_passes_at_two_sizes(native, models):
    result = report(native, *models(CHAIN, CHAIN.replace("2.0", "2.000001")))
    assert result["passed"] and result["runtime"] == onnxruntime.__version__
    assert [run["inputs"] for run in result["runs"]] == ["x: f32[1,4]", "x: f32[2,4]"]
    assert {run["outputs"][0]["verdict"] for run in result["runs"]} == {"close"}
    assert result["changed"]["runSeconds"] > 0


def test_a_mismatch_names_the_first_value_that_differs(native, models):
    paths = models(CHAIN, CHAIN.replace("2.0", "2.1"))
    line = native.error("verify", *paths)
    assert "'y' differs" in line and "first value that differs is 'b'" in line
    assert "Passed" not in native("verify", *paths, status=1).stdout
    assert "Passed" in native("verify", *paths, "--tolerance", "0.1").stdout


def test_the_figures_are_those_of_numpy(native, models, tmp_path):
    x = np.array([[1, -2, 3, 4]], np.float32)
    np.save(tmp_path / "x.npy", x)
    paths = models(*(f"graph(x: f32[n,4]) {{ y = {op}(x); return y }}" for op in ("Identity", "Relu")))
    output = report(native, *paths, "--inputs-from", tmp_path / "x.npy", status=1)["runs"][0]["outputs"][0]
    y = np.maximum(x, 0)
    assert output["largestError"] == 2
    assert output["cosine"] == pytest.approx((x * y).sum() / np.linalg.norm(x) / np.linalg.norm(y))
    assert output["signalToNoise"] == pytest.approx(10 * np.log10((x**2).sum() / ((x - y) ** 2).sum()))


@pytest.mark.parametrize(
    ("original", "changed", "cause"),
    [
        ("y = Relu(x)", "y = ReduceSum(x)", "became f32[1,1]"),
        ("y = Relu(x)", "y = Sqrt(x)", "nan"),
        ("y = ArgMax(x) axis=1", "y = ArgMin(x) axis=1", "'y' differs"),
        (f"y = Concat(x, {MASK}) axis=0", f"a = Neg(x); y = Concat(a, {MASK}) axis=0", "differs"),
        ("y = SequenceConstruct(x, x)", "y = SequenceConstruct(x)", "2 tensors became 1"),
        ("a = Sub(x, x); y = Div(a, a)", "a = Sub(x, x); y = Div(a, a)", "not checked"),
        ("y = Reshape(x, [7, 7])", "y = Relu(x)", "not checked"),
        ("y = Relu(x)", "y = Reshape(x, [1, 8])", "does not run on x: f32[2,8]"),
    ],
)
def test_what_does_not_pass(native, models, original, changed, cause):
    texts = (f"graph(x: f32[n,8]) {{ {body}; return y }}" for body in (original, changed))
    assert cause in native.error("verify", *models(*texts))


def test_a_lost_output_fails(native, models):
    assert "no output 'y'" in native.error("verify", *models(CHAIN, CHAIN.replace("y", "z")))


def test_token_ids_reach_the_whole_table(native, models):
    text = "graph(ids: i64[batch,seq]) { y = Gather([1.0, 2.0, 3.0, 4.0], ids); return y }"
    assert "differs" in native.error("verify", *models(text, text.replace("4.0", "5.0")))


def test_random_operators_get_one_seed(native, models):
    text = "graph(x: f32[n,4]) { r = RandomNormalLike(x); y = Add(x, r); return y }"
    assert report(native, *models(text, text))["passed"]
    assert not report(native, *models(text, text.replace("Add", "Sub")), status=1)["passed"]


def test_strings(native, models):
    text = "graph(x: string[n]) { y = Identity(x); return y }"
    assert report(native, *models(text, text))["runs"][0]["outputs"][0]["verdict"] == "identical"


def test_optimize_writes_only_what_passed(native, models, tmp_path):
    [source], out = models(CHAIN), tmp_path / "out.onnx"
    assert "nothing was written" in native.error(source, out, "--verify", "--fp16-io", "--tolerance", "1e-6")
    assert not out.exists()
    assert json.loads(native(source, out, "--verify", "--json").stdout)["verification"]["passed"]
    assert "Passed" in native("verify", source, out).stdout


@pytest.mark.parametrize(
    "options", [["--outputs", "b"], ["--inputs", "a"], ["--input-shape", "x:3,4"], ["--fp16-io"], ["--opset", "13"]]
)
def test_optimize_compares_the_same_interface(native, models, tmp_path, options):
    assert "Passed" in native(*models(CHAIN), tmp_path / "out.onnx", "--verify", *options).stdout


def test_the_wheel_is_found(native, models, monkeypatch):
    monkeypatch.delenv("NETLATHE_ONNXRUNTIME")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    assert report(native, *models(CHAIN, CHAIN))["passed"]


def test_without_the_runtime_nothing_passes(native, models, monkeypatch, tmp_path):
    paths = models(CHAIN, CHAIN)
    assert "no provider 'abacus'" in native.error("verify", *paths, "--provider", "abacus")
    monkeypatch.setenv("NETLATHE_ONNXRUNTIME", str(tmp_path / "missing.so"))
    assert "not checked: NETLATHE_ONNXRUNTIME" in native.error("verify", *paths)
    assert "not checked" in native.error(paths[0], tmp_path / "out.onnx", "--verify")
    assert not (tmp_path / "out.onnx").exists()


def test_the_wasm_command_says_what_to_install(wasm, models):
    line = wasm.error("verify", *models(CHAIN, CHAIN))
    assert "not checked" in line and "pip install onnxruntime" in line
