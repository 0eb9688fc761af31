"""What netlathe promises a model that quantizes its activations."""

import onnx

from .protos import nodes_within


def quantizes_activations(model: onnx.ModelProto) -> bool:
    """Whether the main graph quantizes a value that an input decides."""
    computed = {value.name for value in model.graph.input} - {tensor.name for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "QuantizeLinear" and node.input[0] in computed:
            return True
        if computed.intersection(node.input):
            computed.update(node.output)
    return False


def has_whole_pairs(model: onnx.ModelProto) -> bool:
    """Whether each DequantizeLinear reads a QuantizeLinear directly."""
    nodes = list(nodes_within([*model.graph.node, *(node for function in model.functions for node in function.node)]))
    quantized = {node.output[0] for node in nodes if node.op_type == "QuantizeLinear"}
    return all(node.input[0] in quantized for node in nodes if node.op_type == "DequantizeLinear")
