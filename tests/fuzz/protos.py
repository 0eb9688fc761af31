"""Walks and edits ONNX's messages."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import onnx
import onnx.inliner
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto, ValueInfoProto, helper

Array = NDArray[Any]
Size = int | str | None
FLOATS = (onnx.TensorProto.FLOAT16, onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE)


def subgraphs(node: NodeProto) -> list[GraphProto]:
    return [attribute.g for attribute in node.attribute if attribute.HasField("g")]


def graphs_within(graph: GraphProto) -> Iterator[GraphProto]:
    """`graph` first."""
    yield graph
    for node in graph.node:
        for inner in subgraphs(node):
            yield from graphs_within(inner)


def nodes_within(nodes: Iterable[NodeProto]) -> Iterator[NodeProto]:
    for node in nodes:
        yield node
        for inner in subgraphs(node):
            yield from nodes_within(inner.node)


def names_read(nodes: Iterable[NodeProto]) -> list[str]:
    """Each once, at any depth."""
    read: list[str] = []
    for node in nodes_within(nodes):
        read += node.input
        read += [value.name for inner in subgraphs(node) for value in inner.output]
    return [name for name in dict.fromkeys(read) if name]


def rename(graph: GraphProto, new_name: Callable[[str], str]) -> None:
    for each in graphs_within(graph):
        for values in (each.input, each.output, each.initializer, each.value_info):
            for value in values:
                value.name = new_name(value.name)
        for node in each.node:
            node.input[:] = [name and new_name(name) for name in node.input]
            node.output[:] = [name and new_name(name) for name in node.output]


def set_nodes(graph: GraphProto, nodes: Iterable[NodeProto]) -> None:
    kept = [copy.copy(node) for node in nodes]
    del graph.node[:]
    graph.node.extend(kept)


def flattened(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy without functions, and with the type of each value."""
    return onnx.shape_inference.infer_shapes(onnx.inliner.inline_local_functions(model))


def element_types(graphs: Iterable[GraphProto]) -> dict[str, int]:
    values = [value for graph in graphs for value in [*graph.input, *graph.value_info, *graph.output]]
    return {value.name: value.type.tensor_type.elem_type for value in values}


def constant_node(tensor: onnx.TensorProto) -> NodeProto:
    return helper.make_node("Constant", [], [tensor.name], value=tensor)


def declare(name: str, dtype: np.dtype[Any], shape: Sequence[Size] | None) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(dtype), shape)


def declare_like(name: str, value: Array | list[Array]) -> ValueInfoProto:
    """With its type and rank, and no sizes."""
    if isinstance(value, list):
        return helper.make_tensor_sequence_value_info(name, helper.np_dtype_to_tensor_dtype(value[0].dtype), None)
    return declare(name, value.dtype, [None] * value.ndim)


def dtype_of(value: ValueInfoProto) -> np.dtype[Any]:
    return np.dtype(helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type))


def sizes_of(value: ValueInfoProto) -> list[Size]:
    return [dim.dim_value if dim.HasField("dim_value") else dim.dim_param for dim in value.type.tensor_type.shape.dim]
