"""A small model for the tests of the front ends, and a comparison in ONNX Runtime. The Node tests run it as a script:

sample_model.py make PATH [DATA_FILE]
sample_model.py split PATH
sample_model.py compare ORIGINAL RESULT
"""

import sys

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

WIDTH = 256


def sample_model():
    """Six nodes, of which MatMul, Mul and Relu are needed. The weight is large enough to stay in its file."""
    weight = np.random.default_rng(0).standard_normal((WIDTH, WIDTH), np.float32)
    graph = helper.make_graph(
        [
            helper.make_node("Identity", ["x:0"], ["same"], name="copy"),
            helper.make_node("MatMul", ["same", "weight"], ["product"], name="project"),
            helper.make_node("Neg", ["product"], ["unused"], name="dead"),
            helper.make_node("Mul", ["product", "scale"], ["scaled"], name="rescale"),
            helper.make_node("Identity", ["scaled"], ["again"], name="second_copy"),
            helper.make_node("Relu", ["again"], ["y"], name="activate"),
        ],
        "sample",
        [
            helper.make_tensor_value_info("x:0", TensorProto.FLOAT, ["batch", "length", WIDTH]),
            helper.make_tensor_value_info("scale", TensorProto.FLOAT, ["batch", 1, 1]),
        ],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["batch", "length", WIDTH])],
        [numpy_helper.from_array(weight, "weight")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def run_sample(path, **replaced):
    random = np.random.default_rng(1)
    feeds = {"x:0": random.standard_normal((2, 3, WIDTH), np.float32), "scale": random.random((2, 1, 1), np.float32)}
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(str(path), options)
    return session.run(None, {entry.name: (feeds | replaced)[entry.name] for entry in session.get_inputs()})


def assert_optimized(original, result):
    onnx.checker.check_model(str(result), full_check=True)
    assert [node.op_type for node in onnx.load(result).graph.node] == ["MatMul", "Mul", "Relu"]
    np.testing.assert_array_equal(run_sample(result), run_sample(original), strict=True)


def save_sample(path, data_file=None):
    onnx.save(sample_model(), path, save_as_external_data=data_file is not None, location=data_file)


def split_weights(path):
    onnx.save(onnx.load(path), path, save_as_external_data=True, all_tensors_to_one_file=False)


if __name__ == "__main__":
    {"make": save_sample, "split": split_weights, "compare": assert_optimized}[sys.argv[1]](*sys.argv[2:])
