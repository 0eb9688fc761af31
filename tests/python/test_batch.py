"""Another batch: row i of the result is what the original gives for row i."""

import numpy as np
import onnx
import pytest
from small_models import assert_close, noise, operators, run, save_model, sizes

# Each takes x of the sizes [1,4,6], and gives y with the rows along axis 0.
BODIES = {
    "flatten": ("f = Reshape(x, a) y = Softmax(f)", {"a": [1, -1]}),
    "vector": ("f = Reshape(x, a) s = Softmax(f) y = Reshape(s, b)", {"a": [-1], "b": [1, -1]}),
    "joined vectors": (
        "f = Reshape(x, a) j = Concat<axis=0>(f, w) y = Reshape(j, b)",
        {"a": [-1], "b": [1, -1], "w": (5,)},
    ),
    "merged heads": (
        "h = Reshape(x, a) t = Transpose<perm=[0,2,1,3]>(h) m = Reshape(t, b) k = Transpose<perm=[0,2,1]>(m)"
        " s = MatMul(m, k) p = Add(s, bias) y = Reshape(p, c)",
        {"a": [1, 4, 2, 3], "b": [2, 4, 3], "c": [1, 2, 4, 4], "bias": (2, 4, 4)},
    ),
    "time-major heads": (
        "t = Transpose<perm=[1,0,2]>(x) h = Reshape(t, a) m = Transpose<perm=[1,0,2]>(h) p = Mul(m, w)"
        " y = Reshape(p, b)",
        {"a": [4, 2, 3], "b": [1, 24], "w": (2, 1, 3)},
    ),
    "dropped batch": (
        "m = Squeeze(x, a) t = Transpose(m) s = MatMul(m, t) p = Softmax(s) y = Unsqueeze(p, a)",
        {"a": [0]},
    ),
    "first row": ("m = Gather(x, zero) p = Add(m, w) y = Unsqueeze(p, a)", {"zero": 0, "a": [0], "w": (4, 6)}),
    "outer sum": (
        "c = Reshape(x, a) r = Reshape(x, b) s = Add(c, r) y = Reshape(s, d)",
        {"a": [24, 1], "b": [24], "d": [1, -1]},
    ),
    "class token": ("y = Concat<axis=1>(token, x)", {"token": (1, 1, 6)}),
    "stacked": (
        "n = Neg(x) s = Concat<axis=0>(x, n) p = Mul(s, w) y = Reshape(p, a)",
        {"w": (2, 1, 6), "a": [1, 8, 6]},
    ),
    "tile": ("t = Tile(x, a) y = Reshape(t, b)", {"a": [2, 1, 3], "b": [1, -1]}),
    "expand": ("m = ReduceMean<axes=[1]>(x) y = Expand(m, a)", {"a": [1, 5, 6]}),
    "slice of one row": ("y = Slice(x, a, b)", {"a": [0, 1], "b": [1, 3]}),
    "resize": ('i = Unsqueeze(x, a) y = Resize<mode="linear">(i, , , b)', {"a": [1], "b": [1, 1, 7, 9]}),
    "own sizes": (
        "s = Shape(x) z = ConstantOfShape(s) j = Concat<axis=2>(x, z) y = Softmax(j)",
        {},
    ),
    "initial state": (
        "t = Reshape(x, a) all, last = GRU<hidden_size=2>(t, w, r, , , h) y = Reshape(all, b)",
        {"a": [4, 1, 6], "b": [1, 4, 2], "w": (1, 6, 6), "r": (1, 6, 2), "h": (1, 1, 2)},
    ),
    "own indices": (
        "m = ReduceSum<keepdims=0>(x, a) i = ArgMax<axis=1, keepdims=0>(m) k = Sub(i, two)"
        " f = Flatten<axis=2>(x) y = Gather(f, k)",
        {"a": [2], "two": 2},
    ),
    "shared indices": ("g = GatherND(x, i) y = Reshape(g, a)", {"i": [[0, 1, 2], [0, 3, 5]], "a": [1, 2]}),
    "scatter": ("y = ScatterND(w, i, x)", {"w": (1, 4, 6), "i": [[0]]}),
    "einsum": ('y = Einsum<equation="bij,bjk->bik">(x, w)', {"w": (1, 6, 2)}),
    "branches": (
        "c = Greater(gate, limit) y = If(c) <then_branch = a () => (float[1,24] p) { p = Reshape(x, flat) },"
        " else_branch = b () => (float[1,24] q) { q = Identity(w) }>",
        {"flat": [1, 24], "w": (1, 24), "limit": np.float32(0)},
    ),
    "loop": (
        "y = Loop(n, , w) <body = b (int64 i, bool go, float[1,24] s) => (bool on, float[1,24] t)"
        " { on = Identity(go) f = Reshape(x, flat) u = Add(s, f) t = Tanh(u) }>",
        {"n": 40, "flat": [1, 24], "w": (1, 24)},
    ),
    "scan": (
        "y = Scan<num_scan_inputs=1, scan_input_axes=[1], scan_output_axes=[1],"
        " body = b (float[1,6] s) => (float[1,2,3] t) { t = Reshape(s, a) }>(x)",
        {"a": [1, 2, 3]},
    ),
}


def save_body(path, body, constants, batch=1):
    save_model(path, f"(float[{batch},4,6] x, float gate) => (float[?] y) {{ {body} }}", **constants)
    model = onnx.load(path)
    model.graph.output[0].type.tensor_type.ClearField("shape")
    onnx.save(onnx.shape_inference.infer_shapes(model, data_prop=True), path)
    if not onnx.load(path).graph.output[0].type.tensor_type.HasField("shape"):
        model.graph.output[0].type.tensor_type.shape.dim.extend([onnx.TensorShapeProto.Dimension()] * 2)
        onnx.save(model, path)
    return path


@pytest.mark.parametrize("batch", ["batch", "3"])
@pytest.mark.parametrize("name", BODIES)
def test_rows_stay_apart(native, tmp_path, name, batch):
    before = save_body(tmp_path / "in.onnx", *BODIES[name])
    native(before, tmp_path / "out.onnx", "--input-shape", f"x:{batch},4,6")
    x = noise(3, 4, 6)
    for gate in (np.array(sign, np.float32) for sign in ([1, -1] if name == "branches" else [1])):
        expected = np.concatenate([run(before, x=row[None], gate=gate)[0] for row in x])
        assert_close(run(tmp_path / "out.onnx", x=x, gate=gate), [expected])


def test_a_plain_model_gains_no_node(netlathe, tmp_path):
    text = "(float[1,2,3,3] x) => (float[1,4] y) { f = Reshape(x, a) y = Gemm(f, w) }"
    before = save_model(tmp_path / "in.onnx", text, a=[1, 18], w=(18, 4))
    netlathe(before, tmp_path / "out.onnx", "--input-shape", "x:n,?,?,?")
    assert operators(tmp_path / "out.onnx") == ["Reshape", "Gemm"]
    assert sizes(onnx.load(tmp_path / "out.onnx").graph.output) == {"y": ["n", 4]}


def test_a_state_keeps_its_axis_and_an_open_length_stays_open(native, tmp_path):
    text = """(float[1,s,6] x, float[1,1,2] h) => (float[1,s,2] y, float[1,1,2] last) {
        t = Transpose<perm=[1,0,2]>(x) all, last = GRU<hidden_size=2>(t, w, r, , , h) y = Reshape(all, a) }"""
    before = save_model(tmp_path / "in.onnx", text, a=[1, -1, 2], w=(1, 6, 6), r=(1, 6, 2))
    native(before, tmp_path / "out.onnx", "--input-shape", "x:n,?,6", "h:1,n,2")
    x, h = noise(3, 5, 6), noise(1, 3, 2)
    y, last = zip(*(run(before, x=x[[row]], h=h[:, [row]]) for row in range(3)), strict=True)
    assert_close(run(tmp_path / "out.onnx", x=x, h=h), [np.concatenate(y), np.concatenate(last, 1)])


def test_two_batches_meet(native, tmp_path):
    text = "(float[1,6] a, float[1,6] b) => (float[1,1] y) { t = Reshape(b, column) y = MatMul(a, t) }"
    before = save_model(tmp_path / "in.onnx", text, column=[6, 1])
    native(before, tmp_path / "out.onnx", "--input-shape", "a:images,6", "b:texts,6")
    a, b = noise(3, 6), noise(2, 6)
    assert_close(run(tmp_path / "out.onnx", a=a, b=b), [a @ b.T])


@pytest.mark.parametrize("batch", ["batch", "1", "3"])
def test_from_a_batch_of_two(native, tmp_path, batch):
    body = "e = Expand(token, a) j = Concat<axis=1>(e, x) m = Reshape(j, b) p = Add(m, w) y = Reshape(p, c)"
    constants = {"token": (1, 1, 6), "a": [2, 1, 6], "b": [10, 6], "c": [2, 30], "w": np.tile(noise(5, 6), (2, 1))}
    before = save_body(tmp_path / "in.onnx", body, constants, batch=2)
    native(before, tmp_path / "out.onnx", "--input-shape", f"x:{batch},4,6")
    x, gate = noise(1 if batch == "1" else 3, 4, 6), np.zeros((), np.float32)
    expected = np.stack([run(before, x=np.stack([row, row]), gate=gate)[0][0] for row in x])
    assert_close(run(tmp_path / "out.onnx", x=x, gate=gate), [expected])


@pytest.mark.parametrize(
    ("batch", "body", "constants", "cause"),
    [
        (1, "m = ReduceMean<axes=[0]>(x) y = Sub(x, m)", {}, "ReduceMean"),
        (1, "m = ReduceMax(x) y = Div(x, m)", {}, "ReduceMax"),
        (1, "y = Softmax<axis=0>(x)", {}, "Softmax"),
        (1, "q, s, z = DynamicQuantizeLinear(x) y = Cast<to=1>(q)", {}, "DynamicQuantizeLinear"),
        (1, "i = NonZero(x) y = Cast<to=1>(i)", {}, "NonZero"),
        (1, "y = custom.Plugin(x)", {}, "not known to keep rows apart"),
        (2, "y = Reshape(x, a)", {"a": [3, 16]}, "Reshape"),
        (2, "y = Gather(x, a)", {"a": [1, 0]}, "Gather"),
        (2, "y = Add(x, w)", {"w": (2, 1, 6)}, "'w' holds something else for each of the 2 rows"),
    ],
)
def test_mixing_rows_is_refused(native, tmp_path, batch, body, constants, cause):
    before = save_body(tmp_path / "in.onnx", body, constants, batch)
    assert cause in native.error(before, tmp_path / "out.onnx", "--input-shape", "x:n,4,6")
    assert not (tmp_path / "out.onnx").exists()


def test_a_cut_leaves_out_what_mixes_rows(native, tmp_path):
    before = save_body(tmp_path / "in.onnx", "f = Reshape(x, a) y = Softmax<axis=0>(f)", {"a": [1, 24]})
    native(before, tmp_path / "out.onnx", "--input-shape", "x:n,4,6", "--outputs", "f")
    assert_close(run(tmp_path / "out.onnx", x=noise(3, 4, 6)), [noise(3, 4, 6).reshape(3, 24)])
