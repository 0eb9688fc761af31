"""Small ONNX models from a few lines of text, and ONNX Runtime's word on them."""

import numpy as np
import onnx
import onnx.parser
import onnxruntime
from onnx import numpy_helper


def save_model(path, text, opset=17, ir_version=8, **constants):
    """A tuple among `constants` is the sizes of random floats, and a list holds int64."""
    imports = f'["": {opset}, "ai.onnx.ml": 1, "com.microsoft": 1, "custom": 1]'
    model = onnx.parser.parse_model(f"<ir_version: {ir_version}, opset_import: {imports}> graph {text}")
    random = np.random.default_rng(0)
    for name, given in constants.items():
        array = random.standard_normal(given).astype(np.float32) if isinstance(given, tuple) else np.asarray(given)
        model.graph.initializer.append(numpy_helper.from_array(array, name))
    onnx.save(model, path)
    return path


def run(path, **feeds):
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options).run(None, feeds)


def noise(*sizes):
    return np.random.default_rng(sizes).standard_normal(sizes).astype(np.float32)


def assert_close(actual, expected):
    for got, wanted in zip(actual, expected, strict=True):
        np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-4, strict=True)


def operators(path):
    return [node.op_type for node in onnx.load(path).graph.node]


def sizes(ports):
    return {port.name: [d.dim_param or d.dim_value for d in port.type.tensor_type.shape.dim] for port in ports}
