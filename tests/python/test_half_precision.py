"""--fp16: which nodes change their type, how many Casts that takes, and that ONNX Runtime still agrees."""

import json
import subprocess
import sys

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
    def __init__(self, program, folder, inputs, body, *options, opsets="opset 17"):
        self.source, self.target = folder / "in.onnx", folder / "out.onnx"
        (folder / "in.txt").write_text(f"{opsets}\ngraph({inputs}) {{ {body}; return y }}")
        program("convert", folder / "in.txt", self.source)
        result = program("optimize", self.source, self.target, "--json", "--passes", "dead-code", *options)
        self.report = json.loads(result.stdout)
        self.record = self.report["halfPrecision"]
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
SCATTER = 'h = Gather(a, [0, 0]); b = ScatterND(a, i64[2,1] {1}, h) reduction="add"'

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
    "a scatter that adds": (SCATTER, "ScatterND Gather", 4),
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


def test_the_changes_are_logged(native, tmp_path):
    converted = Conversion(native, tmp_path, ROWS, between_products("b = Relu(a)"), "--fp16")
    assert converted.report["rules"] == {"fp16": 3, "fp16-cast": 2}


@pytest.mark.parametrize(("order", "single"), [("1,0,2", {"Transpose"}), ("1,2,0", {"Transpose"}), ("0,2,1", set())])
def test_the_optimizer_of_onnx_runtime_takes_the_result(native, tmp_path, order, single):
    body = f"a = Gather({weight()}, i); t = Transpose(a) perm=[{order}]; y = MatMul(t, {weight(1)})"
    converted = Conversion(native, tmp_path, "i: i64[16,16]", body, "--fp16")
    assert converted.single == single
    # In a process of its own, as it crashed.
    script = "import sys, onnxruntime; onnxruntime.InferenceSession(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, converted.target], check=True)


VENDOR = "opset 17\nopset com.microsoft 1"


def integers(type_name, *dims):
    numbers = np.random.default_rng(0).integers(0, 127, np.prod(dims))
    return f"{type_name}{list(dims)} {{{','.join(map(str, numbers))}}}"


@pytest.mark.parametrize(
    ("opsets", "product"),
    [
        (VENDOR, f"b = com.microsoft.MatMulNBits(a, {integers('u8', 16, 1, 8)}, s) K=16 N=16 bits=4 block_size=16"),
        ("opset 21", f"w = DequantizeLinear({integers('i8', 16, 16)}, s); b = MatMul(a, w)"),
    ],
    ids=["MatMulNBits", "DequantizeLinear"],
)
def test_quantized_weights_are_unpacked_to_float16(native, tmp_path, opsets, product):
    body = between_products(product.replace(", s)", ", f32[16] {0.01})"))
    converted = Conversion(native, tmp_path, ROWS, body, "--fp16", opsets=opsets)
    assert (converted.single, converted.record["casts"]) == (set(), 2)
    assert converted.error() < 0.02


def test_between_quantized_products_only_a_matrix_is_worth_casts(native, tmp_path):
    layer = (
        f"q, step, zero = DynamicQuantizeLinear(x); m = MatMulInteger(q, {integers('u8', 16, 80)}, zero);"
        "f = Cast(m) to=f32; g = Mul(f, step); h = Relu(g); a = Add(h, f32[80] {0.5}); t = Transpose(a);"
    )
    assert Conversion(native, tmp_path, ROWS, layer + "y = MatMul(a, t)", "--fp16").record["casts"] == 0
    assert Conversion(native, tmp_path, ROWS, layer + "y = MatMul(a, f32[80,2] {0.5})", "--fp16").record["casts"] == 2


@pytest.mark.parametrize("option", ["--fp16", "--fp16-io", "--fp16-weights"])
def test_a_model_without_standard_operators(native, tmp_path, option):
    body = "y = ai.onnx.ml.LinearRegressor(x) coefficients=[1.0,2.0] intercepts=[0.5]"
    converted = Conversion(native, tmp_path, "x: f32[n,2]", body, option, opsets="opset ai.onnx.ml 1")
    assert "have no such form" in converted.report["hints"][0]
    x = np.ones((1, 2), np.float16 if option == "--fp16-io" else np.float32)
    assert open_session(converted.target).run(None, {"x": x})[0] == 3.5


def test_an_attention_that_gives_its_scores_stays(native, tmp_path):
    body = "o, _, _, y = Attention(x, x, x) is_causal=1 qk_matmul_output_mode=2"
    converted = Conversion(native, tmp_path, "x: f32[1,1,3,4]", body, "--fp16", opsets="opset 23")
    assert converted.record["kept"] == {"numbers beyond f16": 1}


def test_a_tree_keeps_the_type_of_its_thresholds(native, tmp_path):
    body = (
        "y = ai.onnx.ml.TreeEnsemble(x) n_targets=1 tree_roots=[0] nodes_modes=u8[1] {0} nodes_featureids=[0]"
        " nodes_splits=f32[1] {0.5} nodes_truenodeids=[0] nodes_trueleafs=[1] nodes_falsenodeids=[1]"
        " nodes_falseleafs=[1] leaf_targetids=[0,0] leaf_weights=f32[2] {3, 4}"
    )
    converted = Conversion(native, tmp_path, "x: f32[n,1]", body, "--fp16-io", opsets="opset 17\nopset ai.onnx.ml 5")
    assert open_session(converted.target).run(None, {"x": np.ones((1, 1), np.float16)})[0] == 4


LOSSES = {
    "overflow": "h = Mul(a, 60000.0); b = Div(h, 60000.0)",
    "underflow": "g = Mul(a, 0.0001); h = Mul(g, 0.0001); i = Mul(h, 10000.0); b = Mul(i, 10000.0)",
    "offset": "g = Add(a, 5000.0); h = Relu(g); b = Sub(h, 5000.0)",
    "cancellation": "h = Mul(a, 1.0001); b = Sub(h, a)",
}


# The evaluator has no kernel for these, so the samples run in ONNX Runtime.
ENDINGS = {
    "evaluator": "y = Neg(z)",
    "vendor": "y = com.microsoft.Gelu(z)",
    "random": "r = RandomNormalLike(z) scale=1e-9; y = Add(z, r)",
}


@pytest.mark.parametrize(
    ("name", "ending"), [*((name, "evaluator") for name in LOSSES), *zip(LOSSES, ["vendor", "random"] * 2, strict=True)]
)
def test_samples_show_what_needs_float32(native, tmp_path, name, ending):
    feeds = {"x": np.random.default_rng(0).standard_normal((5, 16)).astype(np.float32)}
    np.savez(tmp_path / "sample.npz", **feeds)
    body = between_products(LOSSES[name]).replace("y =", "z =") + "; " + ENDINGS[ending]
    converted = Conversion(native, tmp_path, ROWS, body, "--fp16", opsets=VENDOR)
    assert not converted.single - {"Neg", "Gelu", "RandomNormalLike", "Add"}
    converted = Conversion(
        native, tmp_path, ROWS, body, "--fp16", "--inputs-from", tmp_path / "sample.npz", opsets=VENDOR
    )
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


def test_a_runtime_shows_such_errors_despite_noise(native, tmp_path):
    feeds = {"x": np.random.default_rng(0).standard_normal((5, 16)).astype(np.float32)}
    np.savez(tmp_path / "sample.npz", **feeds)
    for layers in (0, 4):
        body = chaotic_chain(layers).replace("y = Neg(h16)", "r = RandomNormalLike(h16) scale=0.1; y = Add(h16, r)")
        converted = Conversion(native, tmp_path, ROWS, body, "--fp16", "--inputs-from", tmp_path / "sample.npz")
        assert ("errors that the model amplifies" in converted.record["kept"]) == (layers > 0)


def test_a_runtime_finds_one_large_element_among_many(native, tmp_path):
    x = np.random.default_rng(0).standard_normal((3000, 16)).astype(np.float32)
    x[0, 1] = 1000
    np.savez(tmp_path / "sample.npz", x=x)
    body = "h = Mul(x, 100.0); t = Tanh(h); y = com.microsoft.Gelu(t)"
    converted = Conversion(
        native, tmp_path, ROWS, body, "--fp16-io", "--inputs-from", tmp_path / "sample.npz", opsets=VENDOR
    )
    assert converted.record["kept"]["the sample inputs"] == 2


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
