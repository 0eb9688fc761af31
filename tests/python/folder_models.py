"""Small models with external weights, which are told apart by what they compute."""

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

SIZE = 24


def save(path, seed, location=None, operator="Add"):
    """Returns what it computes. Its Transpose is folded, so a result's data differs from the original's."""
    weights = np.random.default_rng(seed).standard_normal((2, SIZE, SIZE), np.float32)
    nodes = [
        helper.make_node("Transpose", ["v"], ["t"]),
        helper.make_node("Max", ["x", "t"], ["m"]),
        helper.make_node(operator, ["m", "w"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [SIZE, SIZE]) for name in "xy")
    graph = helper.make_graph(nodes, "main", [x], [y], list(map(numpy_helper.from_array, weights, "wv")))
    for index, tensor in enumerate(graph.initializer if location else []):
        (path.parent / location).write_bytes(weights.tobytes())
        onnx.external_data_helper.set_external_data(tensor, location, index * weights[0].nbytes, weights[0].nbytes)
        tensor.ClearField("raw_data")
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    path.write_bytes(model.SerializeToString())
    return result_of(path)


def result_of(path):
    """ONNX's own loader is the strictest about data files."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(onnx.load(path, format="protobuf").SerializeToString(), options)
    return session.run(None, {"x": np.zeros((SIZE, SIZE), np.float32)})[0].tobytes()


def data_of(path):
    """The names of its data files."""
    weights = onnx.load(path, format="protobuf", load_external_data=False).graph.initializer
    return {entry.value for weight in weights for entry in weight.external_data if entry.key == "location"}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
