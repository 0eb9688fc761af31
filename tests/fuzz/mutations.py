"""Small changes that turn a rule's pattern into a variant or a near miss."""

from typing import Any

import numpy as np
import onnx
from onnx import AttributeProto, helper, numpy_helper

from .arithmetic_steps import FAMILIES
from .builder import DTYPES, Builder
from .protos import graphs_within, nodes_within

#: The attributes whose integer is more than a switch.
NUMBERS = ("axis", "start", "end", "group", "num_groups", "num_outputs", "blocksize", "batch_dims")
WORDS = {
    "mode": ("constant", "edge", "reflect", "wrap", "nearest", "linear", "DCR", "CRD"),
    "auto_pad": ("NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"),
    "reduction": ("none", "add", "max"),
}


def nudged(b: Builder, number: int) -> int:
    return max(-(2**63), min(2**63 - 1, int(b.one_of(number + 1, number - 1, -number, number * 2, 0, 1, -1))))


def mutate_tensor(b: Builder, tensor: onnx.TensorProto) -> None:
    array = numpy_helper.to_array(tensor).copy()
    if array.dtype.kind not in "fiub":
        return
    if b.chance(0.3):
        shapes = [(1, *array.shape), (*array.shape, 1), array.shape[::-1], (-1,), np.squeeze(array).shape]
        array = array.reshape(b.one_of(*shapes))
    elif array.dtype == np.int64 and array.size:
        flat, index = array.reshape(-1), b.random.randrange(array.size)
        flat[index] = nudged(b, int(flat[index]))
    else:
        array = b.elements(array.dtype, b.one_of(array.shape, array.shape, array.shape, array.shape[1:]))
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def mutate_attribute(b: Builder, node: onnx.NodeProto, attribute: AttributeProto) -> None:
    if attribute.type == AttributeProto.TENSOR:
        mutate_tensor(b, attribute.t)
    elif b.chance(0.2):
        node.attribute.remove(attribute)
    elif attribute.name == "to":
        attribute.i = helper.np_dtype_to_tensor_dtype(b.one_of(*DTYPES[12:]))
    elif attribute.type == AttributeProto.INT:
        attribute.i = nudged(b, attribute.i) if attribute.name in NUMBERS else int(not attribute.i)
    elif attribute.name in WORDS:
        attribute.s = b.one_of(*WORDS[attribute.name]).encode()
    elif attribute.type == AttributeProto.FLOAT:
        attribute.f = b.one_of(0.0, 1.0, -attribute.f, attribute.f * 2)
    elif attribute.ints and (attribute.name == "perm" or b.chance(0.3)):
        attribute.ints[:] = b.random.sample(list(attribute.ints), len(attribute.ints))
    elif attribute.ints:
        index = b.random.randrange(len(attribute.ints))
        attribute.ints[index] = nudged(b, attribute.ints[index])


def add_attribute(b: Builder, node: onnx.NodeProto) -> None:
    """One that the node leaves at its default, which a rule's author may have overlooked."""
    present = {attribute.name for attribute in node.attribute}
    schema = onnx.defs.get_schema(node.op_type, b.opset).attributes if onnx.defs.has(node.op_type, b.opset) else {}
    kinds: Any = onnx.defs.OpSchema.AttrType
    choices: dict[Any, tuple[Any, ...]] = {kinds.INT: (0, 1), kinds.FLOAT: (0.5, 2.0)}
    absent = sorted(name for name, each in schema.items() if name not in present and each.type in choices)
    if absent:
        name = b.random.choice(absent)
        node.attribute.append(helper.make_attribute(name, b.one_of(*choices[schema[name].type])))


def mutate_node(b: Builder, node: onnx.NodeProto) -> None:
    families = [family for family in FAMILIES if node.op_type in family]
    if node.attribute and (node.op_type == "Constant" or b.chance(0.5)):
        mutate_attribute(b, node, b.one_of(*node.attribute))
    elif families and b.chance(0.5):
        node.op_type = b.one_of(*families[0])
    elif len(node.input) > 1 and b.chance(0.6):
        node.input[-2:] = node.input[-2:][::-1]
    else:
        add_attribute(b, node)


def mutate_edge(b: Builder, graph: onnx.GraphProto, index: int) -> None:
    """An operand becomes another value, passes through one more node, or is no longer constant."""
    node = graph.node[index]
    place = b.random.randrange(len(node.input))
    constants = {each.output[0]: each.attribute[0].t for each in graph.node if each.op_type == "Constant"}
    tensor = constants.get(node.input[place])
    if tensor is not None and tensor.data_type == onnx.TensorProto.FLOAT and b.chance(0.6):
        node.input[place] = b.name("free")
        graph.input.append(helper.make_tensor_value_info(node.input[place], tensor.data_type, tensor.dims))
    elif b.chance(0.5):
        earlier = [name for each in graph.node[:index] for name in each.output if name not in constants]
        node.input[place] = b.one_of(node.input[0], *earlier, *(value.name for value in graph.input))
    else:
        between = helper.make_node(
            b.one_of("Neg", "Abs", "Relu", "Transpose", "Identity"), [node.input[place]], [b.name()]
        )
        node.input[place] = between.output[0]
        graph.node.insert(index, between)


def mutate(b: Builder, graph: onnx.GraphProto) -> None:
    readers = [index for index, node in enumerate(graph.node) if node.input]
    if readers and b.chance(0.25):
        mutate_edge(b, graph, b.random.choice(readers))
    elif graph.node:
        mutate_node(b, b.random.choice(list(nodes_within(graph.node))))


def change_floats(graph: onnx.GraphProto, dtype: np.dtype[Any]) -> None:
    element = helper.np_dtype_to_tensor_dtype(dtype)
    for each in graphs_within(graph):
        for value in [*each.input, *each.output]:
            if value.type.tensor_type.elem_type == onnx.TensorProto.FLOAT:
                value.type.tensor_type.elem_type = element
        for attribute in (attribute for node in each.node for attribute in node.attribute):
            if attribute.t.data_type == onnx.TensorProto.FLOAT:
                attribute.t.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(attribute.t).astype(dtype)))
            elif attribute.name == "to" and attribute.i == onnx.TensorProto.FLOAT:
                attribute.i = element
