"""Finds runs that netlathe makes no promise about, although the runtime completes them.

A copy of the model gets nodes that fail in such a run, which works inside subgraphs too."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

from .protos import FLOATS, element_types, flattened, graphs_within, nodes_within, set_nodes
from .runtime import Feeds, RuntimeRefusal, Session

WIDE_INTEGERS = (TensorProto.INT32, TensorProto.INT64)
PICKS_AN_EXTREME = ("MaxPool", "GlobalMaxPool", "ReduceMax", "ReduceMin", "ArgMax", "ArgMin", "TopK", "Hardmax")


class Tripwires:
    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = flattened(model)
        self.model.ir_version = max(self.model.ir_version, 4)
        graphs = list(graphs_within(self.model.graph))
        self.constants = {tensor.name for graph in graphs for tensor in graph.initializer}
        self.constants |= {node.output[0] for node in nodes_within(graphs[0].node) if node.op_type == "Constant"}
        self.producers = {node.output[0]: node for node in nodes_within(graphs[0].node) if node.output}
        self.types = element_types(graphs)
        self.names = (f"tripwire{number}" for number in itertools.count())
        for graph in reversed(graphs):
            self.nodes: list[NodeProto] = []
            for node in graph.node:
                self.nodes.append(node)
                for must_be_zero in self.violations(node):
                    self.op("Gather", self.ints([0]), must_be_zero)
            set_nodes(graph, self.nodes)

    def violations(self, node: NodeProto) -> Iterator[str]:
        attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        if node.op_type == "Reshape" and attributes.get("allowzero"):
            # ONNX forbids a 0 beside a -1.
            minus_one = self.is_zero(self.op("Add", node.input[1], self.ints(1)))
            yield self.op("Mul", self.is_zero(node.input[1]), self.op("ReduceSum", minus_one))
        elif node.op_type == "Reshape" and node.input[1] not in self.constants:
            # The one documented assumption: a computed 0 does not copy another size.
            yield self.op("Mul", self.is_zero(node.input[1]), self.op("Shape", node.output[0]))
        elif node.op_type == "Loop":
            # After no iteration, the runtime takes the shape of a scanned result from declarations, if there are any.
            for scanned in filter(None, node.output[len(node.input) - 2 :]):
                yield self.is_zero(self.op("Gather", self.op("Shape", scanned), self.ints(0)))
        elif node.op_type == "Concat":
            # The runtime does not check the sizes of an empty operand.
            for part in node.input:
                gaps = self.op("Abs", self.op("Sub", self.op("Shape", node.output[0]), self.op("Shape", part)))
                along = self.op("Gather", gaps, self.ints(attributes["axis"]))
                yield self.op("Sub", self.op("ReduceSum", gaps), along)
        elif node.op_type == "ConcatFromSequence":
            # Nor those of an empty item.
            for pair in itertools.pairwise(self.items_of(node.input[0])):
                gaps = self.op("Abs", self.op("Sub", *(self.op("Shape", item) for item in pair)))
                along = (
                    self.ints(0)
                    if attributes.get("new_axis")
                    else self.op("Gather", gaps, self.ints(attributes["axis"]))
                )
                yield self.op("Sub", self.op("ReduceSum", gaps), along)
        elif node.op_type == "Cast" and attributes["to"] in WIDE_INTEGERS and self.types.get(node.input[0]) in FLOATS:
            # ONNX leaves it open what integer an infinity becomes.
            for op, limit in (("Greater", 2**63 - 1), ("Less", -(2**63))):
                yield self.op("Cast", self.compare(op, node.input[0], limit), to=TensorProto.INT64)
        elif node.op_type == "GatherND" and not attributes.get("batch_dims"):
            # The runtime does not check the indices into an empty tensor.
            depth = self.op("Gather", self.op("Shape", node.input[1]), self.ints([-1]))
            limits = self.op("Slice", self.op("Shape", node.input[0]), self.ints([0]), depth)
            last = self.op("Sub", limits, self.ints(1))
            floats = (self.op("Cast", side, to=TensorProto.FLOAT) for side in (node.input[1], last))
            yield self.op("Cast", self.op("Greater", *floats), to=TensorProto.INT64)
        elif node.op_type == "NonZero":
            # The runtime treats a scalar as a vector, and ONNX's checker does not.
            yield self.is_zero(self.op("Size", self.op("Shape", node.input[0])))
        elif node.op_type in PICKS_AN_EXTREME and self.types.get(node.input[0]) in FLOATS:
            # Whether a NaN wins depends on its place, and on which of the runtime's kernels runs.
            is_number = self.op("Or", self.compare("Greater", node.input[0], 0), self.compare("Less", node.input[0], 1))
            yield self.op("Cast", self.op("Not", is_number), to=TensorProto.INT64)
        elif node.op_type.startswith(("Reduce", "Pow")) and self.types.get(node.input[0]) in WIDE_INTEGERS:
            # The runtime does these in floats, and so gets large integers wrong.
            for op, limit in (("Greater", 2**29), ("Less", -(2**29))):
                yield self.op("Cast", self.compare(op, node.input[0], limit), to=TensorProto.INT64)

    def items_of(self, sequence: str) -> list[str]:
        """The tensors that were put into it, in any order."""
        node = self.producers.get(sequence)
        if node and node.op_type == "SequenceInsert":
            return [*self.items_of(node.input[0]), node.input[1]]
        return list(node.input) if node and node.op_type == "SequenceConstruct" else []

    def compare(self, op: str, value: str, number: int) -> str:
        return self.op(op, *(self.op("Cast", side, to=TensorProto.FLOAT) for side in (value, self.ints(number))))

    def is_zero(self, value: str) -> str:
        return self.op("Cast", self.op("Equal", value, self.ints(0)), to=TensorProto.INT64)

    def ints(self, elements: int | list[int]) -> str:
        self.model.graph.initializer.append(numpy_helper.from_array(np.array(elements, np.int64), next(self.names)))
        return str(self.model.graph.initializer[-1].name)

    def op(self, op: str, *operands: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(op, operands, [next(self.names)], **attributes))
        return str(self.nodes[-1].output[0])


def is_empty_step(model: onnx.ModelProto, feeds: Feeds) -> bool:
    """A decoder is taken to have a sequence and a new position. Only its caches may be empty, and only of positions."""
    returned = {value.name for value in model.graph.output}
    caches = {
        node.input[0]
        for node in model.graph.node
        if node.op_type == "Concat" and node.output[0] in returned and abs(node.attribute[0].i) == 2
    }
    caches = {name for name in caches if name in feeds and np.ndim(feeds[name]) == 4}
    sizes = (np.delete(np.shape(feed), 2) if name in caches else np.shape(feed) for name, feed in feeds.items())
    return bool(caches) and any(0 in each for each in sizes)


def breaks_assumptions(model: onnx.ModelProto, feeds: Feeds) -> bool:
    """For inputs that `model` runs on."""
    if is_empty_step(model, feeds):
        return True
    try:
        Session(Tripwires(model).model.SerializeToString()).run(feeds)
    except RuntimeRefusal as refusal:
        return "Gather" in str(refusal)
    return False
