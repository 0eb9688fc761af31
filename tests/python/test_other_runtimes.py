"""Results work where their originals do: in OpenCV, in an old ONNX Runtime, and in the tools that people run next."""

import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from conftest import Program
from onnxruntime import quantization

RUNNER = Path(__file__).with_name("run_elsewhere.py")

NORMALIZATION = """
  mean = ReduceMean(sum) axes=[-1]; centred = Sub(sum, mean); square = Pow(centred, 2.0)
  variance = ReduceMean(square) axes=[-1]; safe = Add(variance, 1e-5); deviation = Sqrt(safe)
  unit = Div(centred, deviation); scaled = Mul(unit, f32[8] random); y = Add(scaled, f32[8] random)"""

ENCODER_LAYER = f"""opset 14
graph(x: f32[batch,rows,8], mask: f32[batch,rows]) {{
  a = Unsqueeze(mask, [1]); b = Unsqueeze(a, [2]); hidden = Sub(1.0, b); term = Mul(hidden, -10000.0)
  sizes = Shape(x); front = Gather(sizes, [0, 1]); split = Concat(front, [2, 4]) axis=0; whole = Concat(front, [8]) axis=0
  q0 = MatMul(x, f32[8,8] random); q1 = Reshape(q0, split); q = Transpose(q1) perm=[0,2,1,3]
  k0 = MatMul(x, f32[8,8] random); k1 = Reshape(k0, split); k = Transpose(k1) perm=[0,2,3,1]
  v0 = MatMul(x, f32[8,8] random); v1 = Reshape(v0, split); v = Transpose(v1) perm=[0,2,1,3]
  s0 = MatMul(q, k); s1 = Div(s0, 2.0); s2 = Add(s1, term); p = Softmax(s2) axis=-1
  c0 = MatMul(p, v); c1 = Transpose(c0) perm=[0,2,1,3]; c = Reshape(c1, whole)
  o0 = MatMul(c, f32[8,8] random); o = Add(o0, f32[8] random); sum = Add(o, x)
  {NORMALIZATION}
  return y: f32[batch,rows,8]
}}"""
ENCODER_SIZES = {"x": (2, 5, 8), "mask": (2, 5)}

TWO_UNSQUEEZES = """graph(x: f32[2,3,4,4], t: f32[2,3]) {
  r = Relu(t); a = Unsqueeze(r, [2]); b = Unsqueeze(a, [3]); y = Add(x, b); return y: f32[2,3,4,4]
}"""

COMPUTED_MASK = """graph(x: f32[1,2,3,3]) {
  hidden = Less(f32[1,1,3,1] {0, 1, 2}, f32[1,1,1,3] {0, 1, 2}); y = Where(hidden, -9.0, x); return y: f32[1,2,3,3]
}"""


def resized(name, source, like):
    """PyTorch's export of `interpolate(source, size=like.shape[2:])`."""
    return (
        """
  @none = Constant() value=f32[0] {}; @two = Constant() value=i64[] {2}; @three = Constant() value=i64[] {3}
  @s = Shape(LIKE); @h = Gather(@s, @two); @t = Shape(LIKE); @w = Gather(@t, @three)
  @hs = Unsqueeze(@h) axes=[0]; @ws = Unsqueeze(@w) axes=[0]; @pair = Concat(@hs, @ws) axis=0; @cast = Cast(@pair) to=i64
  @own = Shape(SOURCE); @front = Slice(@own, [0], [2], [0]); @sizes = Concat(@front, @cast) axis=0
  @ = Resize(SOURCE, @none, @none, @sizes) mode="linear" coordinate_transformation_mode="half_pixel"
""".replace("@", name)
        .replace("SOURCE", source)
        .replace("LIKE", like)
    )


SEGMENTATION_HEAD = f"""opset 11
graph(x: f32[batch,3,height,width]) {{
  f = Conv(x, f32[4,3,2,2] random) kernel_shape=[2,2] strides=[2,2]; pooled = GlobalAveragePool(f)
  {resized("spread", "pooled", "f")}
  joined = Concat(f, spread) axis=1; classes = Conv(joined, f32[2,8,1,1] random) kernel_shape=[1,1]
  {resized("y", "classes", "x")}
  return y: f32[batch,2,height,width]
}}"""

CHANNELS_LAST_BLOCK = """graph(x: f32[1,3,3,4]) {
  p = MatMul(x, f32[4,4] random); t = Transpose(p) perm=[0,3,1,2]
  m = Mul(t, f32[4,1,1] random); a = Add(m, f32[4,1,1] random); y = Conv(a, f32[4,4,3,3] random) pads=[1,1,1,1]
  return y: f32[1,4,3,3]
}"""

UNBIASED_NORMALIZATIONS = """opset 17
graph(x: f32[2,5,8]) {
  r = Relu(x); first = Add(r, x); n = LayerNormalization(first, f32[8] random, f32[8] {0}); sum = Add(n, x)
  mean = ReduceMean(sum) axes=[-1]; centred = Sub(sum, mean); square = Pow(centred, 2.0)
  variance = ReduceMean(square) axes=[-1]; safe = Add(variance, 1e-5); deviation = Sqrt(safe)
  unit = Div(centred, deviation); scaled = Mul(unit, f32[8] random); y = Tanh(scaled)
  return y: f32[2,5,8]
}"""


@pytest.fixture
def optimized(native, tmp_path):
    """The files of a model in the text form, and of its result."""

    def optimize(text, *options):
        source, before, after = tmp_path / "model.txt", tmp_path / "before.onnx", tmp_path / "after.onnx"
        source.write_text(text)
        native("convert", source, before)
        native(before, after, *options)
        return before, after

    return optimize


def feeds_of(sizes):
    random = np.random.default_rng(0)
    feeds = {name: random.standard_normal(shape).astype(np.float32) for name, shape in sizes.items()}
    if "mask" in feeds:
        feeds["mask"] = np.array([[1, 1, 1, 0, 0], [0, 1, 1, 1, 1]], np.float32)
    return feeds


def assert_right_in(python, runtime, original, models, sizes):
    feeds, path = feeds_of(sizes), original.with_name("feeds.npz")
    np.savez(path, **feeds)
    Program(python, RUNNER, runtime, path)(*models)
    expected = ort.InferenceSession(original).run(None, feeds)[0]
    for model in models:
        np.testing.assert_allclose(np.load(f"{model}.npy").reshape(expected.shape), expected, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        pytest.param(TWO_UNSQUEEZES, {"x": (2, 3, 4, 4), "t": (2, 3)}, id="two unsqueezes"),
        pytest.param(SEGMENTATION_HEAD, {"x": (1, 3, 8, 12)}, id="open sizes"),
    ],
)
def test_opencv_runs_the_result_as_it_runs_the_original(optimized, text, sizes):
    before, after = optimized(text)
    assert len(onnx.load(after).graph.node) < len(onnx.load(before).graph.node)
    assert_right_in(sys.executable, "opencv", before, [before, after], sizes)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        pytest.param(ENCODER_LAYER, ENCODER_SIZES, id="encoder"),
        pytest.param(COMPUTED_MASK, {"x": (1, 2, 3, 3)}, id="mask"),
    ],
)
def test_opencv_runs_a_result_of_fixed_sizes(optimized, text, sizes):
    before, after = optimized(text, *(f"--input-shape={name}:{list(shape)}" for name, shape in sizes.items()))
    assert_right_in(sys.executable, "opencv", before, [after], sizes)


@pytest.mark.parametrize("options", [[], ["--target=cpu"]], ids=["default", "cpu"])
@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        pytest.param(ENCODER_LAYER, ENCODER_SIZES, id="encoder"),
        pytest.param(CHANNELS_LAST_BLOCK, {"x": (1, 3, 3, 4)}, id="scale after a product"),
        pytest.param(UNBIASED_NORMALIZATIONS, {"x": (2, 5, 8)}, id="normalizations without a bias"),
    ],
)
def test_an_old_onnx_runtime_runs_the_result(optimized, text, sizes, options):
    python = os.environ.get("NETLATHE_OLDER_PYTHON")
    assert python, "NETLATHE_OLDER_PYTHON is not set: run ./dev test"
    before, after = optimized(text, *options)
    assert_right_in(python, "onnxruntime", before, [before, after], sizes)


def operators_that_run(path):
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = f"{path}.fused"
    ort.InferenceSession(path, options)
    return Counter(node.op_type for node in onnx.load(f"{path}.fused", format="protobuf").graph.node)


def test_declared_sizes_have_no_names_that_a_runtime_must_prove(optimized):
    declared = onnx.load(optimized(ENCODER_LAYER)[1]).graph.value_info
    sizes = [size for value in declared for size in value.type.tensor_type.shape.dim]
    assert any(size.dim_value for size in sizes)
    assert all(size.dim_param.startswith("unk__") for size in sizes if size.dim_param)


def test_a_quantized_result_keeps_the_fast_layer_normalization(optimized, tmp_path):
    quantization.quantize_dynamic(optimized(ENCODER_LAYER)[1], tmp_path / "int8.onnx")
    operators = operators_that_run(tmp_path / "int8.onnx")
    assert (operators["LayerNormalization"], operators["SkipLayerNormalization"]) == (1, 0)


def test_a_gain_of_ones_stays_for_the_runtime_that_fuses_it(optimized):
    text = """opset 17
    graph(x: f32[2,5,8]) { square = Pow(x, 2.0); mean = ReduceMean(square) axes=[-1]; safe = Add(mean, 1e-5)
      root = Sqrt(safe); unit = Div(x, root); scaled = Mul(unit, f32[8] {1}); y = Tanh(scaled); return y: f32[2,5,8] }"""
    assert operators_that_run(optimized(text, "--target", "cpu")[1])["SimplifiedLayerNormalization"] == 1
    assert "Mul" not in [node.op_type for node in onnx.load(optimized(text)[1]).graph.node]


def test_branches_with_a_tied_weight_can_be_quantized(optimized, tmp_path):
    branch = """graph() { x = Gather(table, ids); h = MatMul(x, f32[8,8] random); t = Transpose(table)
      logits = MatMul(h, t); return logits: f32[1,2,600] }"""
    before, after = optimized(f"""opset 14
    graph(ids: i64[1,2], c: bool[]) {{
      table = f32[600,8] random
      y = If(c) then_branch={branch} else_branch={branch}
      return y: f32[1,2,600]
    }}""")
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    logits = []
    for model in (before, after):
        quantization.quantize_dynamic(model, tmp_path / "int8.onnx", extra_options={"EnableSubgraph": True})
        session = ort.InferenceSession(tmp_path / "int8.onnx", options)
        logits += session.run(None, {"ids": np.array([[3, 5]]), "c": np.array(True)})
    np.testing.assert_allclose(*logits, atol=0.1)


def test_layers_with_equal_biases_can_be_quantized(optimized, tmp_path):
    _, after = optimized("""opset 14
    graph(x: f32[3,4]) {
      bias = Constant() value=f32[4] {1, -2, 3, -4}; copy = Identity(bias)
      a = Gemm(x, f32[4,4] random, bias); t = Tanh(a); y = Gemm(t, f32[4,4] random, copy); return y: f32[3,4]
    }""")
    feeds = feeds_of({"x": (3, 4)})

    class Samples(quantization.CalibrationDataReader):
        rest = iter([feeds])

        def get_next(self):
            return next(self.rest, None)

    quantization.quantize_static(after, tmp_path / "int8.onnx", Samples(), quantization.QuantFormat.QOperator)
    expected, actual = (ort.InferenceSession(path).run(None, feeds)[0] for path in (after, tmp_path / "int8.onnx"))
    np.testing.assert_allclose(actual, expected, atol=0.15)


def test_small_tensors_of_a_data_file_may_decide_sizes(native, optimized, tmp_path):
    before, _ = optimized("""graph(x: f32[1,1,h,w]) {
      s = Identity([1.0, 1.0, 2.0, 2.0]); y = Resize(x, _, s); return y: f32[1,1,?,?]
    }""")
    onnx.save(onnx.load(before), before, save_as_external_data=True, location="before.data", size_threshold=0)
    assert (tmp_path / "before.data").exists()
    native(before, tmp_path / "small.onnx")
    assert ort.InferenceSession(tmp_path / "small.onnx").run(None, feeds_of({"x": (1, 1, 2, 3)}))[0].shape == (
        1,
        1,
        4,
        6,
    )


@pytest.mark.parametrize(
    "holder",
    [
        "y = Scan(rows) num_scan_inputs=1 body=graph(v: f32[?]) { t = MatMul(r, r); return t: f32[?,?] }",
        "y = Loop(m, _) body=graph(i: i64[], go: bool[]) { on = Identity(go); t = MatMul(r, r); u = Expand(t, s); return on: bool[], u: f32[?,?] }",
        "y = If(c) then_branch=graph() { t = Concat(r, e) axis=0; return t: f32[?,?] } else_branch=graph() { n = Neg(r); return n: f32[?,?] }",
    ],
    ids=["scan", "stacking loop", "branch that an empty operand passes"],
)
def test_a_result_loads_although_a_subgraph_can_never_run(optimized, holder):
    before, after = optimized(
        f"""opset 17
    graph(x: f32[2,4], rows: f32[n,1], e: f32[k,3], m: i64[], c: bool[], s: i64[2]) {{
      own = Shape(rows); nothing = Sub(own, own); target = Add(nothing, [2, 4]); r = Reshape(x, target)
      {holder}
      return y: f32
    }}""".replace("y: f32\n", "y: f32[?,?]\n" if "If" in holder else "y: f32[?,?,?]\n")
    )
    ort.InferenceSession(before)
    ort.InferenceSession(after)


def test_a_loop_may_declare_a_size_that_the_caller_chooses(optimized):
    branch = """graph() { last, all = Loop(5, _, x) body=graph(i: i64[], go: bool[], v: f32[3]) {
        on = Identity(go); w = Neg(v); a = Abs(v); return on, w, a }
      y = Identity(all); return y: f32 }"""
    text = f"graph(x: f32[n], c: bool[]) {{ z = If(c) then_branch={branch} else_branch={branch}; return z: f32[?,?] }}"
    feeds = {"x": np.array([1, -2], np.float32), "c": np.array(True)}
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    paths = optimized(text, "--passes", "dead-code")
    np.testing.assert_array_equal(*(ort.InferenceSession(path, options).run(None, feeds)[0] for path in paths))
