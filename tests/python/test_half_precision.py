"""--fp16: which nodes change their type, how many Casts that takes, and that ONNX Runtime still agrees."""

import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto
from test_rule_cases import feeds_for, open_session

ROWS = "x: f32[n,16]"


def weight(seed=0, scale=0.25):
    numbers = np.random.default_rng(seed).standard_normal(256) * scale
    return "f32[16,16] {" + ",".join(f"{number:.4g}" for number in numbers) + "}"


def between_products(middle):
    """`middle` makes b from a."""
    return f"a = MatMul(x, {weight(1)}); {middle}; y = MatMul(b, {weight(2)})"


def operators_by_type(graph, found=None):
    """The operators, other than Cast, whose first result is of each type."""
    found = {} if found is None else found
    types = {info.name: info.type.tensor_type.elem_type for info in [*graph.value_info, *graph.output]}
    for node in graph.node:
        if node.op_type != "Cast":
            found.setdefault(types[node.output[0]], set()).add(node.op_type)
        for attribute in node.attribute:
            if attribute.HasField("g"):
                operators_by_type(attribute.g, found=found)
    return found


class Conversion:
    def __init__(self, program, folder, inputs, body, *options):
        self.source, self.target = folder / "in.onnx", folder / "out.onnx"
        (folder / "in.txt").write_text(f"opset 17\ngraph({inputs}) {{ {body}; return y }}")
        program("convert", folder / "in.txt", self.source)
        result = program("optimize", self.source, self.target, "--json", "--passes", "dead-code", *options)
        self.record = json.loads(result.stdout)["halfPrecision"]
        self.model = onnx.load(self.target)
        onnx.checker.check_model(self.model, full_check=True)
        self.single = operators_by_type(self.model.graph).get(TensorProto.FLOAT, set())

    def error(self, feeds=None):
        feeds = feeds or feeds_for(onnx.load(self.source), [5])
        [expected], [actual] = (open_session(path).run(None, feeds) for path in (self.source, self.target))
        assert actual.dtype == expected.dtype
        return np.linalg.norm(actual - expected) / np.linalg.norm(expected)


NORMALIZATION = (
    "m = ReduceMean(a) axes=[-1]; d = Sub(a, m); s = Pow(d, 2.0); v = ReduceMean(s) axes=[-1];"
    "e = Add(v, 1e-12); r = Sqrt(e); b = Div(d, r)"
)
MASK = "c = Less(x, 0.0); m = Where(c, -3.4e38, 0.0); s = Add(a, m); p = Softmax(s); b = Relu(p)"
SIZES = "s = Shape(x) end=1; f = Cast(s) to=1; g = Mul(f, 20000.0); r = Sqrt(g); b = Div(a, r)"
BRANCHES = (
    f"t = ReduceMax(x) keepdims=0; c = Less(t, 0.0); b = If(c) then_branch=graph() {{ u = Relu(a); return u }}"
    f" else_branch=graph() {{ v = MatMul(a, {weight(3)}); return v }}"
)
LOOP = (
    "b = Loop(3, _, a) body=graph(i: i64[], go: bool[], v: f32[?,16]) {"
    f" on = Identity(go); w = MatMul(v, {weight(3)}); return on, w }}"
)
SCAN = (
    "last, b = Scan(f32[16] {0}, a) num_scan_inputs=1 body=graph(state: f32[16], row: f32[16]) {"
    f" s = Add(state, row); w = MatMul(s, {weight(3)}); return s, w }}"
).replace("{0}", "{" + ",".join("0" * 16) + "}")
RESIZE = "h = Resize(a, _, f32[2] {1.7,1}); z = Shape(h); o = ConstantOfShape(z); b = Add(h, o)"
JOIN = "s = CumSum(a, 1); t = Exp(a); p = Sin(s); q = Tanh(t); b = Mul(p, q)"

# What lies between two products, the operators that must stay in float32, and the number of Casts.
REGIONS = {
    "plain": ("h = Relu(a); b = Add(h, 0.5)", "", 2),
    "normalization": (NORMALIZATION, "ReduceMean Sub Pow Add Sqrt Div", 4),
    "mask": (MASK, "Where Add Softmax", 4),
    "sizes": (SIZES, "Mul Sqrt Div", 4),
    "branches": (BRANCHES, "", 2),
    "loop": (LOOP, "", 2),
    "scan": (SCAN, "", 2),
    "resize": (RESIZE, "", 2),
    "a join takes one Cast": (JOIN, "CumSum Exp Sin Tanh Mul", 4),
    "no f16 form": ("h = Celu(a); p = Relu(h); q = Abs(h); b = Sum(p, q)", "Celu", 4),
}


@pytest.mark.parametrize("name", REGIONS)
def test_regions(native, tmp_path, name):
    middle, single, casts = REGIONS[name]
    converted = Conversion(native, tmp_path, ROWS, between_products(middle), "--fp16")
    assert (converted.single, converted.record["casts"]) == (set(single.split()), casts)
    assert converted.error() < 0.02


def test_weights_are_rounded_as_numpy_does(netlathe, tmp_path):
    converted = Conversion(netlathe, tmp_path, ROWS, f"y = MatMul(x, {weight(scale=1e-3)})", "--fp16")
    [before], [after] = onnx.load(converted.source).graph.initializer, converted.model.graph.initializer
    np.testing.assert_array_equal(
        onnx.numpy_helper.to_array(after), onnx.numpy_helper.to_array(before).astype(np.float16), strict=True
    )


@pytest.mark.parametrize("option", ["--fp16", "--fp16-weights"])
@pytest.mark.parametrize("scale", [1e5, 1e-8])
def test_weights_that_do_not_fit_stay(native, tmp_path, option, scale):
    converted = Conversion(native, tmp_path, ROWS, f"y = MatMul(x, {weight(scale=scale)})", option)
    assert converted.record["constants"] == 0
    assert converted.error() == 0


def test_weights_alone(native, tmp_path):
    converted = Conversion(native, tmp_path, ROWS, between_products("b = Add(a, 0.1)"), "--fp16-weights")
    assert converted.record == {"nodes": 0, "constants": 2, "casts": 2, "kept": {}}
    assert converted.single == {"MatMul", "Add"}
    assert 0 < converted.error() < 0.002


def test_inputs_and_outputs_change_on_request(native, tmp_path):
    converted = Conversion(native, tmp_path, ROWS, between_products("b = Relu(a)"), "--fp16-io")
    graph = converted.model.graph
    assert [(info.name, info.type.tensor_type.elem_type) for info in [*graph.input, *graph.output]] == [
        ("x", TensorProto.FLOAT16),
        ("y", TensorProto.FLOAT16),
    ]
    assert converted.record["casts"] == 0


def test_a_kept_node_stays(native, tmp_path):
    converted = Conversion(native, tmp_path, ROWS, between_products("b = Relu(a)"), "--fp16", "--keep", "b")
    assert converted.single == {"Relu"}


LOSSES = {
    "overflow": "h = Mul(a, 60000.0); b = Div(h, 60000.0)",
    "underflow": "g = Mul(a, 0.0001); h = Mul(g, 0.0001); i = Mul(h, 10000.0); b = Mul(i, 10000.0)",
    "offset": "g = Add(a, 5000.0); h = Relu(g); b = Sub(h, 5000.0)",
    "cancellation": "h = Mul(a, 1.0001); b = Sub(h, a)",
}


@pytest.mark.parametrize("name", LOSSES)
def test_samples_show_what_needs_float32(native, tmp_path, name):
    feeds = {"x": np.random.default_rng(0).standard_normal((5, 16)).astype(np.float32)}
    np.savez(tmp_path / "sample.npz", **feeds)
    body = between_products(LOSSES[name])
    assert not Conversion(native, tmp_path, ROWS, body, "--fp16").single
    converted = Conversion(native, tmp_path, ROWS, body, "--fp16", "--inputs-from", tmp_path / "sample.npz")
    assert converted.record["kept"]["the sample inputs"] >= 2
    assert converted.error(feeds) < 0.01


def chaotic_chain(chaotic_layers):
    """Sixteen products, of which the first ones are each followed by a sine that multiplies errors."""
    layers = ["h0 = Neg(x)"]
    for index in range(16):
        activation = f"Sin(p{index})" if index < chaotic_layers else f"Tanh(p{index})"
        scale = 1.5 if index < chaotic_layers else 0.25
        layers.append(f"p{index} = MatMul(h{index}, {weight(index, scale)}); h{index + 1} = {activation}")
    return "; ".join([*layers, "y = Neg(h16)"])


@pytest.mark.parametrize(("chaotic_layers", "is_mended"), [(0, False), (4, True), (16, False)])
def test_samples_show_errors_that_grow_from_layer_to_layer(native, tmp_path, chaotic_layers, is_mended):
    feeds = {"x": np.random.default_rng(0).standard_normal((5, 16)).astype(np.float32)}
    np.savez(tmp_path / "sample.npz", **feeds)
    body = chaotic_chain(chaotic_layers)
    assert (Conversion(native, tmp_path, ROWS, body, "--fp16").error(feeds) > 0.02) == (chaotic_layers > 0)
    converted = Conversion(native, tmp_path, ROWS, body, "--fp16", "--inputs-from", tmp_path / "sample.npz")
    assert ("errors that the model amplifies" in converted.record["kept"]) == is_mended
    assert converted.record["constants"] >= 12
    assert (converted.error(feeds) < 0.02) == (chaotic_layers < 16)


# Only the element in row 1 and column 0 can overflow, so a reader must put each element in its place.
CORNER = "s = Slice(x, i64[2] {1,0}, i64[2] {2,1}); h = Mul(s, 100.0); y = Tanh(h)"
SAVERS = {
    "stored": lambda file, x: np.savez(file, other=np.array(["é", "ab"]), x=x),
    "deflated": lambda file, x: np.savez_compressed(file, other=np.zeros(3, bool), x=x),
    "objects": lambda file, x: np.savez(file, labels=np.array([{}, None]), table=np.zeros(2, "i4,f4"), x=x),
    "npy": np.save,
    "column-major": lambda file, x: np.save(file, np.asfortranarray(x)),
    "big-endian": lambda file, x: np.save(file, x.astype(">f4")),
}


@pytest.mark.parametrize("name", SAVERS)
def test_sample_files(netlathe, tmp_path, name):
    x = np.random.default_rng(0).integers(0, 9, (3000, 16)).astype(np.float32)
    x[1, 0] = 1000
    with (tmp_path / "sample").open("wb") as file:
        SAVERS[name](file, x)
    converted = Conversion(netlathe, tmp_path, ROWS, CORNER, "--fp16-io", "--inputs-from", tmp_path / "sample")
    assert converted.record["kept"]["the sample inputs"] == 2


def test_bad_samples_get_one_line(native, tmp_path):
    source, sample = Conversion(native, tmp_path, ROWS, "y = Relu(x)", "--fp16").source, tmp_path / "sample.npz"
    command = ["optimize", source, tmp_path / "out.onnx", "--inputs-from", sample]
    np.savez(sample, z=np.zeros(1))
    assert "sample.npz: there is no array for the input 'x'" in native.error(*command, "--fp16")
    assert "without --fp16" in native.error(*command, status=2)
    np.savez(sample, x=np.array([None]))
    assert "the array 'x' cannot be read: arrays of the type '|O'" in native.error(*command, "--fp16")
    np.savez(sample, x=np.zeros((2, 16)))
    assert "its array is f64[2,16]" in native.error(*command, "--fp16")
    np.savez_compressed(sample, x=np.arange(64, dtype=np.float32).reshape(4, 16))
    whole = sample.read_bytes()
    assert "sample.npz" in native.error(*command[:-1], tmp_path / "no-sample.npz", "--fp16")
    for at in range(0, len(whole), 7):
        sample.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        assert native(*command, "--fp16", status=None).returncode in (0, 1)
        sample.write_bytes(whole[:at])
        assert "sample.npz" in native.error(*command, "--fp16")
