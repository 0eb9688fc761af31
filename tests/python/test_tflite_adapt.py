"""Other sizes, inputs and outputs for TFLite files, with LiteRT as the judge."""

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from small_models import assert_close, noise
from tflite_models import Subgraph, load, metadata, new_model, open_interpreter, operator_names, save


def segmenter(path, n, h, w):
    """A gate from the whole image, a skip connection, and boxes for each pixel."""
    graph = Subgraph(new_model())
    x = graph.input("x", [n, h, w, 3])
    window = schema.Conv2DOptionsT(strideW=2, strideH=2)
    weights = [graph.constant("k", noise(3, 3, 3, 3)), graph.constant("b", noise(3))]
    small = graph.op("CONV_2D", [x, *weights], graph.tensor("small", [n, h // 2, w // 2, 3]), window)
    whole = schema.Pool2DOptionsT(schema.Padding.VALID, w // 2, h // 2, w // 2, h // 2)
    gate = graph.op("AVERAGE_POOL_2D", [small], graph.tensor("gate", [n, 1, 1, 3]), whole)
    gated = graph.op("MUL", [small, gate], graph.tensor("gated", [n, h // 2, w // 2, 3]), schema.MulOptionsT())
    operands = [gated, graph.constant("size", [h, w], "int32")]
    large = graph.op("RESIZE_BILINEAR", operands, graph.tensor("large", [n, h, w, 3]), schema.ResizeBilinearOptionsT())
    joined = graph.op("ADD", [large, x], graph.tensor("joined", [n, h, w, 3]), schema.AddOptionsT())
    operands = [joined, graph.constant("boxes", [n, h * w, 3], "int32")]
    boxes = graph.op("RESHAPE", operands, graph.tensor("flat", [n, h * w, 3]))
    operands = [graph.constant("token", np.tile(noise(1, 1, 3), (n, 1, 1))), boxes]
    y = graph.op("CONCATENATION", operands, graph.tensor("y", [n, h * w + 1, 3]), schema.ConcatenationOptionsT(1))
    return save(graph.returns(y), path)


def call(path, x):
    runner = open_interpreter(path)
    (details,) = runner.get_input_details()
    runner.resize_tensor_input(details["index"], x.shape, strict=True)
    runner.allocate_tensors()
    runner.set_tensor(details["index"], x)
    runner.invoke()
    return [runner.get_tensor(output["index"]) for output in runner.get_output_details()]


@pytest.mark.parametrize("old_batch", [1, 2])
@pytest.mark.parametrize("given", ["3,8,8,3", "n,8,8,3", "3,6,12,3", "n,h,w,3"])
def test_other_sizes(native, tmp_path, given, old_batch):
    native(segmenter(tmp_path / "in.tflite", old_batch, 8, 8), tmp_path / "out.tflite", "--input-shape", given)
    h, w = (8, 8) if "8" in given else (6, 12)
    x = noise(3, h, w, 3)
    assert_close(call(tmp_path / "out.tflite", x), call(segmenter(tmp_path / "wanted.tflite", 3, h, w), x))


def test_impossible_sizes_are_refused(native, tmp_path):
    before = segmenter(tmp_path / "in.tflite", 1, 8, 8)
    assert "CONV_2D" in native.error(before, tmp_path / "out.tflite", "--input-shape", "1,3,8,8")


def test_a_camera_frame(native, tmp_path):
    before, after = segmenter(tmp_path / "in.tflite", 1, 8, 6), tmp_path / "out.tflite"
    frame = ["--input-type", "x:uint8", "--input-layout", "x:nchw", "--reverse-channels", "x"]
    scaling = ["--input-mean", "x:120,110,100", "--input-std", "x:60,50,40"]
    ends = ["--append", "y:softmax,argmax", "--output-type", "y:int32", "--rename", "y=best", "--metadata", "a=b"]
    native(before, after, *frame, *scaling, *ends)
    pixels = np.random.default_rng(0).integers(0, 256, (1, 3, 8, 6), np.uint8)
    x = np.float32((pixels.transpose(0, 2, 3, 1)[..., ::-1] - [120, 110, 100]) / [60, 50, 40])
    assert_close(call(after, pixels), [call(before, x)[0].argmax(-1).astype(np.int32)])
    assert open_interpreter(after).get_output_details()[0]["name"] == "best"
    assert metadata(load(after)) == {"a": b"b"}
    assert "SOFTMAX" in operator_names(load(after))
