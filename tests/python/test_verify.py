"""netlathe verify and optimize --verify, with the library of the installed onnxruntime."""

import itertools
import json
import os
import resource
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from decoders import Spelling, decoder

CHAIN = "graph(x: f32[batch,4]) { a = Tanh(x); b = Mul(a, 2.0); c = Mul(b, 3.0); y = Neg(c); return y }"
PAIRS = json.loads((Path(__file__).parents[1] / "verify/pairs.json").read_text())
ENDLESS = """graph(x: f32[batch,4]) {
  y = Loop(_, bool[] {1}, x) body=graph(i: i64[], go: bool[], v: f32) { on = Identity(go); w = Neg(v); return on, w }
  return y }"""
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


@pytest.mark.parametrize("pair", PAIRS, ids=[pair["name"] for pair in PAIRS])
def test_the_shared_pairs(native, models, pair):
    """tests/js gives the same pairs to the package under Node, and to the page."""
    text = "\n".join(pair["model"])
    result = report(native, *models(text, text.replace(*pair["change"], 1)), status=int(pair["verdict"] != "passed"))
    assert result["verdict"] == pair["verdict"] and pair["says"] in result["message"]


def test_rounding_passes_at_two_sizes(netlathe, models):
    result = report(netlathe, *models(CHAIN, CHAIN.replace("2.0", "2.000001")))
    assert result["passed"] and result["runtimeName"] == "ONNX Runtime"
    assert {run["inputs"] for run in result["runs"]} == {"x: f32[1,4]", "x: f32[2,4]"}
    assert {run["verdict"] for run in result["runs"]} == {"close"}
    assert 0 < result["changed"]["lowSeconds"] <= result["changed"]["runSeconds"] <= result["changed"]["highSeconds"]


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
    assert (output["largestError"], output["topAgreement"]) == (2, 1)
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
        ("y = Reshape(x, [7, 7])", "y = Relu(x)", "not checked"),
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
    "options",
    [
        ["--outputs", "b"],
        ["--inputs", "a"],
        ["--input-shape", "x:3,4"],
        ["--fp16-io"],
        ["--opset", "13"],
        ["--rename", "x=z"],
        ["--input-type", "x:uint8"],
        ["--append", "y:softmax"],
    ],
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


DECODER = """graph(ids: i64[batch,new], attention_mask: i64[batch,total], past: f32[batch,old,2], use_cache: bool[]) {
  e = Gather(f32[9,2] random, ids)
  present = If(use_cache) then_branch=graph() { c = Concat(past, e) axis=1; return c }
    else_branch=graph() { d = Identity(e); return d }
  m = Cast(attention_mask) to=f32; row = Unsqueeze(m, [1]); y = MatMul(row, present); return y, present }"""


def test_a_decoder_gets_its_cache_back(native, models):
    result = report(native, *models(DECODER, DECODER))
    steps = [run["inputs"] for run in result["runs"] if run["purpose"].startswith("decoding")]
    assert steps == [
        f"attention_mask: i64[2,{n + 1}], ids: i64[2,1], past: f32[2,{n},2], use_cache: bool[] = 1"
        for n in (12, 13, 14)
    ]
    assert "past: f32[1,0,2]" in result["runs"][0]["inputs"]
    assert "differs" in native.error("verify", *models(DECODER, DECODER.replace("past, e)", "e, past)")))
    unmasked = DECODER.replace("m = Cast(attention_mask)", "o = Max(attention_mask, 1); m = Cast(o)")
    assert "differs" in native.error("verify", *models(DECODER, unmasked))


def test_branches_are_seen_inside_loops_and_functions(native, models):
    def choice(value, limit):
        return f"""s = Sin({value}); top = ReduceMax(s) keepdims=0; k = Constant() value_float={limit}; c = Greater(top, k)
          r = If(c) then_branch=graph() {{ a = Abs({value}); return a }}
            else_branch=graph() {{ b = Neg({value}); return b }}"""

    for limit, verdict in [("0.9", "passed"), ("2.0", "not checked")]:
        loop = f"""graph(x: f32[3]) {{ y = Loop(2, bool[] {{1}}, x) body=graph(i: i64[], go: bool[], v: f32[3]) {{
          on = Identity(go); {choice("v", limit)}; return on, r }}; return y }}"""
        call = (
            f"graph(x: f32[3]) {{ y = local.F(x); return y }}\nfunction local.F(v) {{ {choice('v', limit)}; return r }}"
        )
        for text in (loop, call):
            assert report(native, *models(text, text), status=None)["verdict"] == verdict


def test_samples_are_varied_to_take_other_branches(native, models, tmp_path):
    np.savez(tmp_path / "real.npz", x=np.arange(8, dtype=np.float32).reshape(2, 4), rate=np.array(16000))
    np.save(tmp_path / "x.npy", np.arange(3, dtype=np.float32))
    texts = {pair["name"]: "\n".join(pair["model"]) for pair in PAIRS}
    paths = models(texts["a rate"], texts["a rate"].replace("Neg", "Abs"))
    assert "rate: i64[] = 16001" in native.error("verify", *paths, "--inputs-from", tmp_path / "real.npz")
    line = native.error(
        "verify", *models(*[texts["a branch that nothing takes"]] * 2), "--inputs-from", tmp_path / "x.npy"
    )
    assert "never ran" in line and "--inputs-from" not in line


def test_a_freed_batch_is_checked_row_by_row(native, models, tmp_path):
    [source] = models("graph(x: f32[1,3,8,8]) { a = Reshape(x, [1, 192]); y = Softmax(a) axis=1; return y }")
    np.save(tmp_path / "x.npy", np.random.default_rng(0).random((1, 3, 8, 8), np.float32))
    for (batch, rows), more in itertools.product([("batch", 3), ("4", 4)], [[], ["--inputs-from", tmp_path / "x.npy"]]):
        run = native(source, tmp_path / "out.onnx", "--input-shape", f"x:{batch},3,8,8", "--verify", "--json", *more)
        runs = json.loads(run.stdout)["verification"]["runs"]
        assert any(run["inputs"] == f"x: f32[{rows},3,8,8]" and "row by row" in run["purpose"] for run in runs)


def test_sizes_that_only_the_result_fixes_are_noted(native, models):
    result = report(native, *models(CHAIN, CHAIN.replace("batch", "1")))
    assert result["passed"] and "axis 0 of 'x'" in result["notes"][0]


def test_other_fixed_sizes_are_not_checked(native, models):
    texts = (f"graph(x: f32[1,{size}]) {{ y = Relu(x); return y }}" for size in (4, 5))
    assert "not checked: axis 1 of 'x' is 4" in native.error("verify", *models(*texts))


def test_a_run_that_never_ends_is_a_verdict(netlathe, models):
    result = report(netlathe, *models(CHAIN, ENDLESS), "--timeout", "10", status=1)
    assert result["verdict"] == "fails" and "no answer within 10 s" in result["message"]


def test_a_crash_is_a_verdict(native, models):
    """The runtime's process is ended by a limit on its processor time, which the waiting command does not reach."""
    paths = models(CHAIN, ENDLESS)
    line = native.error("verify", *paths, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (1, 1)))
    assert "ONNX Runtime crashed" in line and "not checked" not in line


def test_a_lossy_change_has_its_own_threshold(native, models):
    paths = models(CHAIN, CHAIN.replace("2.0", "2.02"))
    result = report(native, *paths, "--min-snr", "39")
    assert result["outputs"][0]["verdict"] == "approximate" and result["outputs"][0]["signalToNoise"] == pytest.approx(
        40, abs=0.01
    )
    assert "40 dB, and --min-snr is 41" in native.error("verify", *paths, "--min-snr", "41")


def test_a_merged_model_is_verified(native, models, tmp_path):
    report = native("merge", *models(CHAIN, CHAIN), tmp_path / "out.onnx", "--connect", "y=x", "--verify").stdout
    assert "Passed" in report


@pytest.mark.parametrize("option", ["--last-logits", "--unpadded"])
def test_a_decoder_is_compared_with_an_original_that_is_changed_alike(native, tmp_path, option):
    onnx.save(decoder(Spelling()), tmp_path / "a.onnx")
    assert "Passed" in native(tmp_path / "a.onnx", tmp_path / "b.onnx", option, "--opset", "24", "--verify").stdout
