"""--quantize with samples, which run in the library of the installed onnxruntime."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto
from quantized_models import (
    Quantized,
    build,
    decoder,
    decoder_feed,
    image,
    kernel,
    normal,
    perceptron,
    product,
    residual_network,
    write_samples,
)

IMAGES = [image(seed) for seed in range(1, 5)]


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    monkeypatch.setenv("NETLATHE_ONNXRUNTIME", str(Path(onnxruntime.__file__).parent / "capi"))


def correlated(seed, name="x", width=128):
    """Rows that lie near a few directions, as real activations do. Their number varies."""
    count = 200 + seed
    return {name: normal(count, 12, seed=seed, fan_in=1) @ normal(12, width) + normal(count, width, fan_in=400)}


def operators_as_run(path):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path.with_name("as_run.onnx"))
    onnxruntime.InferenceSession(path, options)
    return [node.op_type for node in onnx.load(options.optimized_model_filepath).graph.node]


@pytest.mark.parametrize("target", ["cpu", "openvino"])
@pytest.mark.parametrize("width", [128, 320])
def test_later_columns_make_up_for_the_rounding_of_earlier_ones(native, tmp_path, target, width):
    arguments = native, tmp_path, product(normal(width, 70)), "int4", "--target", target
    unseen = correlated(9, width=width)
    blind = Quantized(*arguments).error(unseen)
    result = Quantized(*arguments, samples=[correlated(seed, width=width) for seed in range(4)])
    assert result.record["samples"] == 4 and result.error(unseen) < 0.5 * blind


def test_a_fixed_range_survives_an_outlying_channel(native, tmp_path):
    spread = np.ones(128, np.float32)
    spread[7] = 100
    feeds = [{"x": normal(50 + seed, 128, fan_in=1) * spread} for seed in range(4)]
    result = Quantized(native, tmp_path, product(normal(128, 64) / spread[:, None]), "int8-static", samples=feeds[1:])
    assert result.schemes == ["int8-static"] and "MatMulIntegerToFloat" in result.operators
    assert result.error(feeds[0]) < 0.05


def test_heavy_convolutions_run_in_integers_throughout(native, tmp_path):
    result = Quantized(native, tmp_path, residual_network(), "int8-static", samples=IMAGES)
    operators = operators_as_run(result.target)
    assert operators.count("QLinearConv") == 3 and "QLinearAdd" in operators
    assert operators.count("QuantizeLinear") == 1 and not {"Conv", "Relu"} & set(operators)
    assert result.error(image()) < 0.02
    assert "The opset rose from 11 to 13" in result.report["hints"][0]
    stem, *others = [codes.astype(int) for codes in result.constants(TensorProto.INT8) if codes.ndim == 4]
    assert np.abs(stem).max() == 64
    assert all(np.abs(codes[:, ::2] + codes[:, 1::2]).max() <= 128 for codes in others)


def test_a_clip_between_integer_convolutions_costs_no_node(native, tmp_path):
    text = """(float[1,64,8,8] x) => (float[1,64,2,2] y) {
        a = Conv(x, u)  b = Clip(a, low, high)  c = Conv(b, v)  d = Clip(c, low, high)  y = Conv(d, w) }"""
    weights = {name: 2 * kernel(64, 64, 3, 3, seed=seed) for seed, name in enumerate("uvw")}
    feed = {"x": normal(1, 64, 8, 8)}
    model = build(text, low=np.float32(0), high=np.float32(6), **weights)
    result = Quantized(native, tmp_path, model, "int8-static", samples=[feed])
    operators = operators_as_run(result.target)
    assert operators.count("QLinearConv") == 2 and "Clip" not in operators and result.error(feed) < 0.05


def test_light_convolutions_only_store_integers(native, tmp_path):
    text = """(float[1,3,h,w] x) => (float[1,64,a,b] y) {
        p = Conv(x, wide)  q = Relu(p)  r = Conv <group = 64> (q, each)  s = Relu(r)  y = Conv(s, mix) }"""
    model = build(text, wide=kernel(64, 3, 3, 3), each=kernel(64, 1, 3, 3), mix=kernel(64, 64, 1, 1))
    result = Quantized(native, tmp_path, model, "int8-static", samples=IMAGES)
    assert "QuantizeLinear" not in result.operators and result.error(image()) < 0.015
    assert any("No activation has a fixed range" in hint for hint in result.report["hints"])


def test_a_decoder_gets_no_fixed_ranges(native, tmp_path):
    result = Quantized(native, tmp_path, decoder(), "int8-static", samples=[decoder_feed(1), decoder_feed(2)])
    assert set(result.schemes) == {"int8-blocks"} and result.error(decoder_feed()) < 0.02


@pytest.mark.parametrize(("target", "quantizers"), [("openvino", 4), ("tensorrt", 4), ("qnn", 7), ("webgpu", 0)])
def test_each_target_gets_its_form(native, tmp_path, target, quantizers):
    result = Quantized(native, tmp_path, residual_network(), "int8-static", "--target", target, samples=IMAGES)
    assert result.operators.count("QuantizeLinear") == quantizers and result.error(image()) < 0.03
    assert bool(result.constants(TensorProto.UINT8)) == (target in ("openvino", "qnn"))


@pytest.mark.parametrize("mode", ["int4", "int8-static"])
def test_max_error_widens_no_more_than_it_must(native, tmp_path, mode):
    samples = [correlated(seed, "h0") for seed in range(2)]
    free = Quantized(native, tmp_path, perceptron(), mode, "--max-error", 1, samples=samples)
    limit = 0.6 * free.record["error"]
    result = Quantized(native, tmp_path, perceptron(), mode, "--max-error", limit, samples=samples)
    assert result.record["error"] == pytest.approx(max(map(result.error, samples)), rel=0.05)
    assert result.record["error"] <= limit and free.schemes != result.schemes
    assert set(result.schemes) & set(free.schemes)
    exact = Quantized(native, tmp_path, perceptron(), mode, "--max-error", 0, samples=samples)
    assert set(exact.schemes) == {"float"}


def test_verify_gives_the_error_of_the_whole(native, tmp_path):
    result = Quantized(native, tmp_path, perceptron(), "int4", "--verify", samples=[correlated(0, "h0")])
    assert result.report["verification"]["passed"]


@pytest.mark.parametrize(
    ("feed", "cause"),
    [
        ({"ids": np.zeros((1, 4), np.int64)}, "'past'"),
        (decoder_feed() | {"ids": np.zeros((1, 4), np.float32)}, "'ids'"),
        (decoder_feed() | {"ids": np.full((1, 4), 999)}, "cannot be run"),
    ],
    ids=["missing", "type", "index"],
)
def test_a_sample_that_does_not_fit_is_named(native, tmp_path, feed, cause):
    onnx.save(decoder(), tmp_path / "in.onnx")
    samples = write_samples(tmp_path, [decoder_feed(), feed])
    line = native.error(tmp_path / "in.onnx", tmp_path / "out.onnx", "--quantize", "int4", *samples)
    assert "sample1.npz" in line and cause in line and not (tmp_path / "out.onnx").exists()


def test_a_sample_that_is_not_finite_is_named(native, tmp_path):
    onnx.save(product(normal(64, 64)), tmp_path / "in.onnx")
    samples = write_samples(tmp_path, [{"x": np.full((2, 64), np.nan, np.float32)}])
    line = native.error(tmp_path / "in.onnx", tmp_path / "out.onnx", "--quantize", "int8-static", *samples)
    assert "sample0.npz" in line and "not finite" in line


def test_a_sample_without_elements_is_refused_for_fixed_ranges(native, tmp_path):
    onnx.save(product(normal(64, 64)), tmp_path / "in.onnx")
    samples = write_samples(tmp_path, [{"x": np.zeros((0, 64), np.float32)}])
    assert "only zeros" in native.error(
        tmp_path / "in.onnx", tmp_path / "out.onnx", "--quantize", "int8-static", *samples
    )
