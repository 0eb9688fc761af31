"""--quantize without samples: the forms that it writes, and that ONNX Runtime agrees with the float model."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, numpy_helper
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
    relative_error,
    residual_network,
    run,
)

# The most that rounding normally distributed weights may cost one layer.
ERRORS = {"int8": 0.025, "int4": 0.09}
MODES = pytest.mark.parametrize("mode", list(ERRORS))


def rows(width, count=24):
    return {"x": normal(count, width, seed=9, fan_in=1)}


@MODES
@pytest.mark.parametrize("sizes", [(256, 96), (100, 70), (97, 65), (2304, 1000)], ids=str)
def test_a_product_of_any_size_stays_close(native, tmp_path, mode, sizes):
    result = Quantized(native, tmp_path, product(normal(*sizes)), mode)
    assert result.schemes == [{"int8": "int8-dynamic", "int4": "int4-blocks"}[mode]]
    assert 0.001 < result.error(rows(sizes[0])) < ERRORS[mode]
    assert result.size < {"int8": 0.3, "int4": 0.23}[mode]
    assert run(result.target, rows(sizes[0], 0))[0].shape == (0, sizes[1])
    assert any("com.microsoft" in hint for hint in result.report["hints"])


def test_searching_the_scales_beats_rounding_to_nearest(native, tmp_path):
    weight = normal(256, 128)
    blocks = weight.T.reshape(-1, 32)
    low, high = blocks.min(1, keepdims=True), blocks.max(1, keepdims=True)
    scale = (high - low) / 15
    zero = np.rint(-low / scale)
    nearest = (np.clip(np.rint(blocks / scale) + zero, 0, 15) - zero) * scale
    result = Quantized(native, tmp_path, product(weight), "int4")
    assert result.error({"x": np.eye(256, dtype=np.float32)}) < 0.96 * relative_error(blocks, nearest)


@MODES
@pytest.mark.parametrize("attributes", ["transB = 1", "alpha = 0.5, beta = -2.0", "transA = 1"])
def test_gemm_keeps_its_attributes(native, tmp_path, mode, attributes):
    text = f"(float[128,128] x) => (float[128,128] y) {{ y = Gemm <{attributes}> (x, w, b) }}"
    model = build(text, w=normal(128, 128), b=normal(128, fan_in=1))
    result = Quantized(native, tmp_path, model, mode, "--passes", "dead-code")
    assert result.error(rows(128, 128)) < ERRORS[mode] and result.size < 0.55


def test_no_pair_of_products_can_saturate(native, tmp_path):
    """Without VNNI, x86 adds two neighbouring products of at most 255 times a code in 16 bits."""
    result = Quantized(native, tmp_path, product(0.5 + np.abs(normal(128, 64))), "int8")
    [codes] = result.constants(TensorProto.INT8)
    assert np.abs(codes[::2].astype(int) + codes[1::2]).max() in (127, 128)
    assert result.error({"x": np.ones((4, 128), np.float32)}) < 0.01


def test_the_gains_of_a_normalization_move_into_the_weights(native, tmp_path):
    gain = np.ones(128, np.float32)
    gain[5] = 60
    text = "(float[n,128] x) => (float[n,128] y) { h = LayerNormalization(x, gain) y = MatMul(h, w) }"
    model = build(text, gain=gain, w=normal(128, 128) / gain[:, None])
    assert Quantized(native, tmp_path, model, "int8").error(rows(128)) < 0.04


@MODES
@pytest.mark.parametrize("head", ["Transpose", "copy"])
def test_a_tied_table_is_stored_once_and_in_eight_bits(native, tmp_path, mode, head):
    result = Quantized(native, tmp_path, decoder(head), mode)
    assert result.schemes[0] == "int8-blocks" and len(result.schemes) == 3
    assert [codes.shape for codes in result.constants(TensorProto.UINT8)].count((300, 256)) == 1
    assert result.operators.count("MatMulNBits") == 3 and "GatherBlockQuantized" in result.operators
    assert result.error(decoder_feed()) < ERRORS[mode]


@MODES
def test_optimizing_a_result_again_keeps_it_right(native, tmp_path, mode):
    result = Quantized(native, tmp_path, decoder(), mode)
    before = result.error(decoder_feed())
    native("optimize", result.target, result.target)
    assert result.error(decoder_feed()) == pytest.approx(before, rel=0.05)


@MODES
def test_an_embedding_takes_indices_from_the_end(native, tmp_path, mode):
    model = build("(int32[2,n] i) => (float[2,n,256] y) { y = Gather(t, i) }", t=normal(200, 256))
    result = Quantized(native, tmp_path, model, mode)
    assert result.error({"i": np.array([[0, 199, -1], [-200, 7, 7]], np.int32)}) < ERRORS[mode]
    assert result.size < {"int8": 0.27, "int4": 0.16}[mode]


@MODES
def test_convolutions_stay_float_and_read_stored_integers(native, tmp_path, mode):
    result = Quantized(native, tmp_path, residual_network(), mode)
    assert result.operators.count("Conv") == 3 and result.schemes[1:3] == ["int8-weights"] * 2
    assert result.model.opset_import[0].version == 11
    assert result.error(image()) < 0.02 and result.size < 0.3


@pytest.mark.parametrize(
    ("node", "x", "y", "weights"),
    [
        ("ConvTranspose(x, w)", (1, 64, 5, 5), "1,32,7,7", {"w": kernel(64, 32, 3, 3)}),
        ("Conv <group = 4> (x, w)", (1, 256, 9), "1,128,7", {"w": kernel(128, 64, 3)}),
        ("MatMul(w, x)", (128, 5), "160,5", {"w": kernel(160, 128)}),
        ("MatMul(x, w)", (3, 5, 96), "3,5,80", {"w": kernel(3, 96, 80)}),
        (
            "LSTM <hidden_size = 64> (x, w, r)",
            (5, 1, 64),
            "5,1,1,64",
            {"w": normal(1, 256, 64, fan_in=64), "r": normal(1, 256, 64, seed=1, fan_in=64)},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("target", ["cpu", "portable"])
def test_other_layers_have_their_weights_stored_small(native, tmp_path, node, x, y, weights, target):
    model = build(f"(float[{','.join(map(str, x))}] x) => (float[{y}] y) {{ y = {node} }}", **weights)
    result = Quantized(native, tmp_path, model, "int8", "--target", target)
    assert set(result.schemes) == {"int8-weights"} and result.size < 0.3
    assert result.error({"x": normal(*x, fan_in=1)}) < 0.02


@MODES
def test_fused_attention_gets_a_quantized_projection(native, tmp_path, mode):
    text = """(float[2,n,128] x, int32[2,n] mask) => (float[2,n,128] y) {
        y = com.microsoft.Attention <num_heads = 4> (x, w, b, mask) }"""
    result = Quantized(native, tmp_path, build(text, w=normal(128, 384), b=normal(384)), mode)
    assert {"MatMulNBits", "DynamicQuantizeMatMul"} & set(result.operators)
    mask = np.array([[1] * 6, [1] * 3 + [0] * 3], np.int32)
    assert result.error({"x": normal(2, 6, 128, fan_in=1), "mask": mask}) < 1.5 * ERRORS[mode]


@MODES
def test_layers_in_subgraphs_share_an_outer_weight(native, tmp_path, mode):
    text = """(float[n,128] x, bool c) => (float[n,128] y) { y = If(c) <
        then_branch = a () => (float[n,128] p) { p = MatMul(x, w) },
        else_branch = b () => (float[n,128] q) { t = Tanh(x)  q = MatMul(t, w) } > }"""
    result = Quantized(native, tmp_path, build(text, w=normal(128, 128)), mode)
    assert "MatMul" not in result.operators and result.size < 0.3
    assert max(result.error(rows(128) | {"c": np.array(taken)}) for taken in (True, False)) < ERRORS[mode]


@MODES
def test_half_precision_goes_with_it(native, tmp_path, mode):
    result = Quantized(native, tmp_path, decoder(), mode, "--fp16")
    assert result.operators.count("MatMulNBits") == 3 and result.error(decoder_feed()) < ERRORS[mode]
    assert Quantized(native, tmp_path, perceptron(2), mode, "--fp16").error({"h0": rows(128)["x"]}) < 1.5 * ERRORS[mode]


@MODES
@pytest.mark.parametrize("target", ["openvino", "tensorrt", "qnn", "portable"])
def test_other_runtimes_get_standard_operators(native, tmp_path, mode, target):
    result = Quantized(native, tmp_path, decoder(), mode, "--target", target)
    assert {(opset.domain, opset.version) for opset in result.model.opset_import} == {
        ("", 17 if mode == "int8" else 21)
    }
    assert result.operators.count("DequantizeLinear") == 3 and result.error(decoder_feed()) < 1.3 * ERRORS[mode]
    assert any("opset rose" in hint for hint in result.report["hints"]) == (mode == "int4")
    if target == "tensorrt":
        assert not result.constants(TensorProto.UINT4) and not result.constants(TensorProto.UINT8)


def test_webgpu_gets_blocks_of_four_bits_alone(native, tmp_path):
    result = Quantized(native, tmp_path, decoder(), "int4", "--target", "webgpu")
    assert set(result.attribute("MatMulNBits", "bits")) == {4} and result.error(decoder_feed()) < ERRORS["int4"]


def test_the_last_layer_is_the_first_to_get_more_bits(native, tmp_path):
    result = Quantized(native, tmp_path, perceptron(10), "int4")
    assert result.schemes == ["int4-blocks"] * 9 + ["int8-blocks"]
    layers = result.record["layers"]
    assert sum(layer["errorShare"] for layer in layers) == pytest.approx(1)
    stored = sum(numpy_helper.to_array(tensor).nbytes for tensor in result.model.graph.initializer)
    assert (
        result.record["bytesAfter"] == sum(layer["bytesAfter"] for layer in layers) == pytest.approx(stored, rel=0.01)
    )


def test_keep_leaves_a_node_and_its_tied_weight_in_float(native, tmp_path):
    result = Quantized(native, tmp_path, decoder(), "int4", "--keep", "logits")
    assert result.schemes[0] == "float" and result.operators.count("MatMulNBits") == 2


@MODES
@pytest.mark.parametrize("factor", [0, 1e-30, 1e-6, 1e6, 1e30])
def test_weights_of_any_magnitude_keep_their_precision(native, tmp_path, mode, factor):
    weight = normal(128, 64) * np.float32(factor)
    weight[:, 3] = 0
    result = Quantized(native, tmp_path, product(weight), mode, "--passes", "dead-code")
    assert result.error(rows(128)) < ERRORS[mode] if factor else not run(result.target, rows(128))[0].any()


@pytest.mark.parametrize("fault", [np.nan, -np.inf])
def test_a_weight_that_is_not_finite_is_named(native, tmp_path, fault):
    weight = normal(128, 70)
    weight[127, 69] = fault
    onnx.save(product(weight), tmp_path / "in.onnx")
    assert "'w'" in native.error(tmp_path / "in.onnx", tmp_path / "out.onnx", "--quantize", "int4")
    assert not (tmp_path / "out.onnx").exists()
    assert Quantized(native, tmp_path, product(weight), "int4", "--keep", "y").schemes == ["float"]


@pytest.mark.parametrize("model", [decoder, residual_network])
def test_a_quantized_model_is_refused(native, tmp_path, model):
    result = Quantized(native, tmp_path, model(), "int8")
    assert "already quantized" in native.error(result.target, tmp_path / "again.onnx", "--quantize", "int4")


def test_a_model_without_weights_says_so(native, tmp_path):
    result = Quantized(native, tmp_path, product(normal(8, 8)), "int8")
    assert result.operators == ["MatMul"] and "Nothing was quantized" in result.report["hints"][0]


@pytest.mark.parametrize(
    "flags",
    [
        "--quantize int3",
        "--quantize int8-static",
        "--quantize int4 --max-error 0.1",
        "--max-error 0.1",
        "--quantize int8 --exact",
        "--quantize int4 --target openvino --opset 17",
    ],
)
def test_options_that_do_not_go_together_are_refused(native, tmp_path, flags):
    onnx.save(product(normal(64, 64)), tmp_path / "in.onnx")
    assert "--" in native.error(tmp_path / "in.onnx", tmp_path / "out.onnx", *flags.split(), status=2)


@MODES
@pytest.mark.parametrize("model", [decoder, perceptron, residual_network])
def test_wasm_writes_the_same_bytes(native, wasm, tmp_path, mode, model):
    expected = Quantized(native, tmp_path, model(), mode).target.read_bytes()
    assert Quantized(wasm, tmp_path, model(), mode).target.read_bytes() == expected
