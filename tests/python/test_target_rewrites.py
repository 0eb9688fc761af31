"""The rewrites that follow from where a target places each node: narrower integers, Splits and its layout."""

import json

import numpy as np
import onnx
import pytest
from test_rule_cases import feeds_for, open_session

SIZE = "s = Shape(x); n = Gather(s, 0); r = Range(0, n, 1)"
CAUSAL = "c = Unsqueeze(r, [1]); b = Less(r, c); y = Cast(b) to=1"
FLAGS = "p = Greater(x, f32[] {0}); m = Cast(p) to=7"
SHUFFLE = "g = Reshape(a, [1,2,3,5,7]); t = Transpose(g) perm=[0,2,1,3,4]; b = Reshape(t, [1,6,5,7])"


@pytest.fixture
def fit(native, tmp_path):
    """Optimizes, checks that nothing changed in ONNX Runtime, and gives what `inspect` says of the result."""

    def fit(text, *options, target="webgpu"):
        source, before, after, again = (tmp_path / name for name in ("in.txt", "a.onnx", "b.onnx", "c.onnx"))
        source.write_text(f"opset 17\n{text}")
        native("convert", source, before)
        native(source, after, "--target", target, "--check-rewrites", *options)
        model = onnx.load(after)
        if all(value.type.tensor_type.HasField("shape") for value in model.graph.output):
            onnx.checker.check_model(model, full_check=True)
        for sizes in ([3, 5], [1]):
            feeds = feeds_for(model, sizes)
            for pair in zip(*(open_session(path).run(None, feeds) for path in (after, before)), strict=True):
                np.testing.assert_array_equal(*pair, strict=True)
        native(after, again, "--target", target, *options)
        assert len(onnx.load(again).graph.node) == len(model.graph.node)
        return json.loads(native("inspect", after, "--target", target, "--json").stdout)["before"]

    return fit


@pytest.mark.parametrize(
    ("inputs", "body", "left"),
    [
        ("x: f32[n]", f"{SIZE}; {CAUSAL}", "Cast Squeeze"),
        ("x: f32[n,4]", f"{FLAGS}; c = CumSum(m, 1); i = Mul(c, m); y = Gather(f32[5] {{1, 2, 3, 4, 5}}, i)", ""),
        ("x: f32[n]", f"{FLAGS}; c = CumSum(m, 0); y = Mul(c, m)", "Cast"),
        ("x: f32[n,9]", "a = ArgMax(x) axis=1; d = Div(a, 3); e = Mul(d, 3); f = Sub(a, e); y = Cast(f) to=1", "Cast"),
        ("x: i64[n,m]", "u = Unsqueeze(x, [1]); e = Expand(u, [1,2,1]); y = Cast(e) to=1", "Cast"),
        # The sum of two sizes is itself a size.
        (
            "x: f32[n], z: f32[m]",
            f"j = Concat(x, z) axis=0; s = Shape(j); n = Gather(s, 0); r = Range(0, n, 1); {CAUSAL}",
            "Cast Squeeze",
        ),
    ],
    ids=["causal mask", "position ids", "an i64 output", "ArgMax", "an input's mask", "a cache"],
)
def test_integers_that_fit_are_narrowed(fit, inputs, body, left):
    text = f"graph({inputs}) {{ {body}; return y }}"
    fallbacks = fit(text)["fallbacks"]
    assert sorted(each["operator"] for each in fallbacks) == left.split()
    assert len(fallbacks) < len(fit(text, "--skip", "narrow-indices")["fallbacks"])


@pytest.mark.parametrize(
    ("inputs", "body"),
    [
        ("x: i64[n]", "a = Add(x, 1); b = Mul(a, a); c = Sub(b, x); y = Cast(c) to=1"),
        ("x: f32[n]", f"{SIZE}; a = Mul(r, 4294967296); b = Add(a, r); c = Less(b, r); y = Cast(c) to=1"),
        ("x: f32[n]", f"{SIZE}; a = Mul(r, r); b = Sub(a, r); c = Add(b, a); y = Cast(c) to=1"),
        ("x: f32[n]", "a = Cast(x) to=7; b = Add(a, 1); c = Mul(b, a); y = Cast(c) to=1"),
        ("x: f32[n,9]", "a = ArgMax(x) axis=1; y = Add(a, 1)"),
        ("x: f32[n,9]", "s = Shape(x); a = Sub(s, 1); b = Div(a, 2); c = Sub(s, b); y = Cast(c) to=1"),
    ],
    ids=["an input", "a large constant", "a square", "a float", "two Casts for one node", "sizes stay on the CPU"],
)
def test_other_integers_stay(fit, inputs, body):
    text = f"graph({inputs}) {{ {body}; return y }}"
    assert fit(text) == fit(text, "--skip", "narrow-indices")


def test_nothing_is_narrowed_for_a_target_with_int64(fit):
    text = f"graph(x: f32[n]) {{ {SIZE}; {CAUSAL}; return y }}"
    assert fit(text, target='{"passes": "narrow-indices"}')["nodes"] == fit(text, target="portable")["nodes"]


@pytest.mark.parametrize(("parts", "splits"), [(7, 1), (8, 2), (50, 9)])
def test_a_shader_binds_at_most_eight_buffers(fit, tmp_path, parts, splits):
    names = ", ".join(f"y{part}" for part in range(parts))
    sizes = [1 + part % 3 for part in range(parts)]
    fit(f"graph(x: f32[n,{sum(sizes)}]) {{ {names} = Split(x, {sizes}) axis=1; return {names} }}")
    nodes = onnx.load(tmp_path / "b.onnx").graph.node
    assert len(nodes) == splits and max(len(node.output) for node in nodes) == 7


def test_transposes_pass_the_runtimes_activations(fit):
    body = "a = Conv(x, w); b = com.microsoft.Gelu(a); y = Conv(b, w)"
    assert (
        fit(f"opset com.microsoft 1\ngraph(x: f32[1,6,5,7], w: f32[6,6,1,1]) {{ {body}; return y }}")["transposes"] == 2
    )


def test_sizes_stay_on_the_cpu(fit):
    text = "graph(x: f32[n], z: f32[m]) { s = Shape(x); t = Add(s, s); y = Tile(z, t); return y }"
    support = fit(text, target="cuda")
    assert support["fallbacks"] == [{"node": "t", "operator": "Add", "reason": "it follows from sizes alone"}]
    assert support["partitions"] == 1


@pytest.mark.parametrize(
    ("body", "channels_first", "unarranged", "channels_last"),
    [
        ("b = Relu(a); y = Conv(b, w)", 0, 2, 2),
        (f"{SHUFFLE}; y = Conv(b, w)", 1, 5, 3),
        (
            f"{SHUFFLE}; p, q = Split(b, [3,3]) axis=1; r = Conv(q, v); c = Concat(p, r) axis=1; y = Conv(c, w)",
            1,
            5,
            3,
        ),
        ("b = Reshape(a, [1,6,35]); y = Transpose(b) perm=[0,2,1]", 1, 3, 1),
    ],
    ids=["activation", "channel shuffle", "shuffled halves", "patches to tokens"],
)
def test_the_runtimes_transposes_are_counted_and_merged(fit, body, channels_first, unarranged, channels_last):
    text = f"graph(x: f32[1,6,5,7], w: f32[6,6,1,1], v: f32[3,3,1,1]) {{ a = Conv(x, w); {body}; return y }}"
    assert fit(text, target='{"layout": "nchw"}')["transposes"] == channels_first
    assert fit(text, "--skip", "transpose-motion", target='{"layout": "nhwc"}')["transposes"] == unarranged
    assert fit(text, target='{"layout": "nhwc"}')["transposes"] == channels_last


@pytest.mark.parametrize(("second", "nodes"), [("z", 2), ("f32[4,5] {0.5}", 1)])
def test_a_product_becomes_a_gemm_only_where_the_target_takes_its_operands(fit, second, nodes):
    text = f"graph(x: f32[3,4], z: f32[4,5]) {{ p = MatMul(x, {second}); y = Add(p, f32[5] {{2}}); return y }}"
    support = fit(text, target="coreml")
    assert (support["nodes"], support["fallbacks"]) == (nodes, [])


@pytest.mark.parametrize(("other", "reasons"), [("x", []), ("1.0", ["it names no axes, and its sizes are open"])])
def test_a_squeeze_names_its_axes_for_tensorrt_or_is_reported(fit, other, reasons):
    support = fit(f"graph(x: f32[1,n,4]) {{ s = Squeeze(x); y = Add(s, {other}); return y }}", target="tensorrt")
    assert [each["reason"] for each in support["fallbacks"]] == reasons
