"""Two models joined into one compute what they do in turn."""

import numpy as np
import onnx
import onnx.parser
import pytest
from small_models import assert_close, noise, run, save_model, sizes


@pytest.fixture
def first(tmp_path):
    text = """(float[n,2,300] x) => (float[n,2,4] y, float[n,2,4] inner) {
        t = MatMul(x, w) y = Softmax<axis=1>(t) inner = Neg(t) }"""
    path = save_model(tmp_path / "a.onnx", text, opset=11, ir_version=6, w=(300, 4))
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="a.data")
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.onnx"


def test_other_opsets_and_the_same_names(netlathe, tmp_path, first, out):
    text = "(float[n,2,4] x) => (float[n,2,3] y) { t = MatMul(x, w) inner = Gelu(t) y = Softmax<axis=1>(inner) }"
    second = save_model(tmp_path / "b.onnx", text, opset=20, ir_version=9, w=(4, 3))
    netlathe("merge", first, second, out, "--connect", "y=x")
    x = noise(5, 2, 300)
    y, inner = run(first, x=x)
    assert_close(run(out, x=x), [inner, *run(second, x=y)])
    assert sizes(onnx.load(out).graph.output) == {"inner": ["n", 2, 4], "y": ["n", 2, 3]}


def test_inputs_stay_apart_unless_they_are_connected(native, tmp_path, first, out):
    text = "(float[n,2,4] y, float[n,2,300] x) => (float[n,2,304] z) { z = Concat<axis=2>(y, x) }"
    second = save_model(tmp_path / "b.onnx", text)
    x, other = noise(1, 2, 300), -noise(1, 2, 300)
    y, inner = run(first, x=x)
    assert "one is now 'x_1'" in native("merge", first, second, out).stdout
    assert_close(run(out, x=x, x_1=other), [inner, np.concatenate([y, other], 2)])
    native("merge", first, second, out, "--connect", "y=y", "--connect", "x=x", "--outputs", "z")
    assert_close(run(out, x=x), [np.concatenate([y, x], 2)])


def test_a_size_that_the_second_model_fixes_is_fixed_for_both(native, tmp_path, first, out):
    second = save_model(tmp_path / "b.onnx", "(float[1,2,4] y) => (float[1,8] z) { z = Reshape(y, a) }", a=[1, -1])
    native("merge", first, second, out)
    assert sizes(onnx.load(out).graph.input) == {"x": [1, 2, 300]}


def test_functions_of_one_name(native, tmp_path, out):
    for name, operator in (("a", "Neg"), ("b", "Exp")):
        text = f"""<ir_version: 8, opset_import: ["": 17, "own": 1]> g (float[2] x) => (float[2] y) {{ y = own.F(x) }}
            <domain: "own", opset_import: ["": 17]> F (p) => (q) {{ q = {operator}(p) }}"""
        onnx.save(onnx.parser.parse_model(text), tmp_path / f"{name}.onnx")
    native("merge", tmp_path / "a.onnx", tmp_path / "b.onnx", out)
    assert_close(run(out, x=noise(2)), [np.exp(-noise(2))])


@pytest.mark.parametrize(
    ("port", "words", "status", "cause"),
    [
        ("float[n,2,5] p", ["--connect", "y=p"], 1, "'y' is f32[n,2,4], but the input 'p' is f32[?,2,5]"),
        ("int64[n,2,4] p", ["--connect", "y=p"], 1, "the input 'p' is i64"),
        ("float[n,2,4] p", ["--connect", "iner=p"], 1, "did you mean 'inner'?"),
        ("float[n,2,4] p", [], 2, "say with --connect"),
    ],
)
def test_mistakes(native, tmp_path, first, out, port, words, status, cause):
    second = save_model(tmp_path / "b.onnx", f"({port}) => (float[?,?,?] q) {{ q = Cast<to=1>(p) }}")
    assert cause in native.error("merge", first, second, out, *words, status=status)
    assert not out.exists()
