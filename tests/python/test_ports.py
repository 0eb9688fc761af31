"""What a model takes and gives: names, types, frames, functions at the end, metadata and cuts."""

import numpy as np
import onnx
import pytest
from small_models import assert_close, noise, operators, run, save_model, sizes

MEAN, DEVIATION = [123.7, 116.3, 103.5], [58.4, 57.1, 50]
FRAME = [
    *("--input-type", "x:uint8", "--input-layout", "x:nhwc", "--reverse-channels", "x"),
    *("--input-mean", "x:123.7,116.3,103.5", "--input-std", "x:58.4,57.1,50"),
]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.onnx"


@pytest.fixture
def layer(tmp_path):
    text = "(float[n,3] x) => (float[n,4] y, float[n,4] z) { y = Gemm(x, w, b) inner = Neg(y) z = Exp(inner) }"
    return save_model(tmp_path / "in.onnx", text, w=(3, 4), b=(4,))


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ("y = Conv(x, k, b)", ["Cast", "Conv", "Transpose"]),
        ("y = Conv<pads=[1,1,1,1]>(x, k)", ["Cast", "Conv", "Sub", "Transpose"]),
        ('y = Conv<auto_pad="SAME_UPPER">(x, k)', ["Cast", "Conv", "Sub", "Transpose"]),
        ("p = Pad(x, pads) y = Conv(p, k, b)", ["Cast", "Conv", "Sub", "Transpose"]),
        ("c = Conv<pads=[1,1,1,1]>(x, k) y = Add(c, x)", None),
        ("y = Conv<group=3>(x, single)", None),
    ],
)
def test_a_camera_frame(native, tmp_path, out, body, left):
    constants = {"k": (3, 3, 3, 3), "b": (3,), "single": (3, 1, 3, 3), "pads": [0, 0, 1, 1] * 2}
    before = save_model(tmp_path / "in.onnx", f"(float[n,3,h,w] x) => (float[n,3,?,?] y) {{ {body} }}", **constants)
    native(before, out, *FRAME)
    pixels = np.random.default_rng(0).integers(0, 256, (2, 5, 6, 3), np.uint8)
    x = np.float32((pixels[..., ::-1] - MEAN) / DEVIATION).transpose(0, 3, 1, 2)
    assert_close(run(out, x=pixels), run(before, x=x))
    assert sizes(onnx.load(out).graph.input) == {"x": ["n", "h", "w", 3]}
    assert left in (None, sorted(operators(out)))


def test_a_model_with_its_channels_last(native, tmp_path, out):
    text = "(float[1,3,3,3] x) => (float[1,2,3,3] y) { t = Transpose<perm=[0,3,1,2]>(x) y = Conv(t, k) }"
    before = save_model(tmp_path / "in.onnx", text, k=(2, 3, 1, 1))
    native(before, out, "--input-layout", "x:nchw", "--input-mean", "x:1,2,3", "--input-std", "2")
    x = noise(1, 3, 3, 3)
    assert_close(run(out, x=x), run(before, x=np.float32((x.transpose(0, 2, 3, 1) - [1, 2, 3]) / 2)))
    assert operators(out) == ["Conv"]
    native(before, out, "--input-layout", "x:nhwc")
    assert_close(run(out, x=x), run(before, x=x))


def test_features_are_scaled_in_the_weights_unless_that_must_be_exact(native, layer, out):
    x = noise(2, 3)
    expected = run(layer, x=(x - np.float32([1, 2, 3])) / 4)
    native(layer, out, "--input-mean", "x:1,2,3", "--input-std", "x:4")
    assert operators(out) == operators(layer)
    assert_close(run(out, x=x), expected)
    native(layer, out, "--input-mean", "x:1,2,3", "--input-std", "x:4", "--exact")
    np.testing.assert_array_equal(run(out, x=x)[0], expected[0])


def test_narrow_integers(native, tmp_path, out):
    text = "(int64[n] ids) => (int64[n] y) { e = Gather(table, ids) y = ArgMax<axis=1, keepdims=0>(e) }"
    before = save_model(tmp_path / "in.onnx", text, table=(9, 4))
    native(before, out, "--input-type", "ids:int32", "--output-type", "y:i32")
    assert_close(run(out, ids=np.int32([1, 8])), [np.int32(run(before, ids=np.int64([1, 8]))[0])])
    assert operators(out) == ["Gather", "ArgMax", "Cast"]


@pytest.mark.parametrize("opset", [9, 17])
@pytest.mark.parametrize(
    ("function", "compute"),
    [
        ("softmax", lambda y: np.exp(y) / np.exp(y).sum(-1, keepdims=True)),
        ("sigmoid", lambda y: 1 / (1 + np.exp(-y))),
        ("argmax", lambda y: y.argmax(-1)),
        ("l2norm", lambda y: y / np.linalg.norm(y, axis=-1, keepdims=True)),
    ],
)
def test_append(native, tmp_path, out, opset, function, compute):
    text = "(float[n,3,4] x) => (float[n,3,4] y, float[n,3,4] z) { y = Neg(x) z = Exp(y) }"
    native(save_model(tmp_path / "in.onnx", text, opset), out, "--append", f"y:{function}")
    x = noise(2, 3, 4)
    assert_close(run(out, x=x), [compute(-x), np.exp(-x)])
    assert list(sizes(onnx.load(out).graph.output)) == ["y", "z"]


def test_renaming_swaps_and_displaces_while_other_options_use_the_old_name(netlathe, layer, out):
    netlathe(layer, out, "--rename", "x=inner", "--rename", "y=z", "--rename", "z=y", "--input-shape", "x:2,3")
    assert sizes(onnx.load(out).graph.input) == {"inner": [2, 3]}
    assert list(sizes(onnx.load(out).graph.output)) == ["z", "y"]
    assert_close(run(out, inner=noise(2, 3)), run(layer, x=noise(2, 3)))


def test_metadata(native, layer, out):
    native(layer, out, "--metadata", "a=1", "--metadata", "b=2", "--metadata", "labels=x=1,y=2")
    native(out, out, "--metadata", "a=3", "--metadata", "b=")
    assert [(entry.key, entry.value) for entry in onnx.load(out).metadata_props] == [("a", "3"), ("labels", "x=1,y=2")]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--rename", "y=z"], 1, "two inputs or outputs would be named 'z'"),
        (["--rename", "inner=a"], 1, "no input or output 'inner'"),
        (["--append", "y:relu"], 2, "one of softmax, sigmoid, argmax, l2norm"),
        (["--append", "softmax"], 1, "has 2 outputs"),
        (["--input-type", "x:int33"], 2, "'int33' is not a type"),
        (["--input-mean", "x:1,2"], 1, "has 3 channels, but 2 numbers"),
        (["--input-std", "x:1,0,1"], 2, "must not be 0"),
        (["--input-layout", "x:nhwc"], 1, "its layout cannot be nhwc"),
        (["--inputs", "inner:int64"], 1, "'inner' is f32, not i64"),
    ],
)
def test_mistakes(native, layer, out, words, status, cause):
    assert cause in native.error(layer, out, *words, status=status)
    assert not out.exists()


@pytest.mark.parametrize("word", ["p:float32", "p:fp32"])
def test_a_cut_after_an_unknown_operator(native, tmp_path, out, word):
    before = save_model(tmp_path / "in.onnx", "(float[2] x) => (float[3] y) { p = custom.Plugin(x) y = Neg(p) }")
    assert "p:float32" in native.error(before, out, "--inputs", "p")
    native(before, out, "--inputs", word, "--input-shape", "p:3")
    assert_close(run(out, p=noise(3)), [-noise(3)])


@pytest.mark.parametrize("batch", ["2", "n"])
def test_a_cut_drops_an_input_of_which_only_known_sizes_are_read(native, tmp_path, out, batch):
    text = f"(float[{batch},4] x) => (float[?,4] y) {{ m = ReduceMax<axes=[1]>(x) s = Shape(x) y = Expand(m, s) }}"
    native(save_model(tmp_path / "in.onnx", text), out, "--inputs", "m")
    assert_close(run(out, m=noise(2, 1)), [np.tile(noise(2, 1), 4)])


def test_a_cut_inside_a_branch(native, tmp_path, out):
    text = """(float[n] x, int64 rate) => (float[n] y) { c = Equal(rate, usual) y = If(c) <
        then_branch = a () => (float[n] last) { first = Abs(x) last = Neg(first) },
        else_branch = b () => (float[n] other) { other = Exp(x) }> }"""
    before = save_model(tmp_path / "in.onnx", text, usual=16000)
    native(before, out, "--input-value", "rate:16000", "--inputs", "first", "--outputs", "last")
    assert_close(run(out, first=noise(3)), [-noise(3)])
    for choice in ([], ["--input-value", "rate:8000"]):
        assert "choose that branch with --input-value" in native.error(before, out, "--outputs", "first", *choice)
