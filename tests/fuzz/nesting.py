"""Steps that put other steps inside an If, a Loop or a function."""

from collections.abc import Callable

import numpy as np
import onnx
from onnx import helper

from .builder import Builder, Tensor, Unsuitable
from .operands import derived_size
from .protos import declare, names_read

#: Nodes, and their results.
Body = tuple[list[onnx.NodeProto], list[Tensor]]
Grow = Callable[[Builder], None]
BOOL, INT64 = np.dtype(bool), np.dtype(np.int64)


def grow_apart(b: Builder, grow: Grow, inputs: list[Tensor]) -> Body:
    """Some new nodes, which may read `inputs` too, and their results. The graph so far sees neither."""
    node_count, pool_size = len(b.nodes), len(b.pool)
    b.pool += inputs
    for _ in range(b.one_of(1, 2, 3)):
        grow(b)
    nodes, grown = b.nodes[node_count:], b.pool[pool_size:]
    del b.nodes[node_count:]
    model_inputs = {value.name for value in b.inputs}
    b.pool[pool_size:] = [tensor for tensor in grown if tensor.name in model_inputs]
    results = [tensor for tensor in grown[len(inputs) :] if tensor.name not in model_inputs]
    if not results:
        raise Unsuitable
    return nodes, results


def typed(tensors: list[Tensor]) -> list[onnx.ValueInfoProto]:
    return [declare(tensor.name, tensor.dtype, None) for tensor in tensors]


def stand_in(b: Builder, like: Tensor, nodes: list[onnx.NodeProto]) -> Tensor:
    nodes.append(helper.make_node("Identity", [like.name], [b.name()]))
    return Tensor(nodes[-1].output[0], like.runs)


def condition(b: Builder) -> str:
    if b.chance(0.4):
        return b.constant(b.chance(0.5), bool)
    earlier = [tensor.name for tensor in b.pool if tensor.dtype == BOOL and tensor.rank == 0]
    if earlier and b.chance(0.7):
        return earlier[0] if b.chance(0.7) else b.op("Not", earlier[0])
    if b.chance(0.5):
        return b.add_input(BOOL, []).name
    return b.op(b.one_of("Equal", "Greater", "Less"), derived_size(b), b.constant([b.one_of(0, 1, 2, 3)]))


def branch(b: Builder, grow: Grow) -> None:
    start = b.random.getstate()
    first, results = grow_apart(b, grow, [])
    outputs = results[-b.one_of(1, 1, 2) :]
    if b.chance(0.3):
        # The other branch then starts with the same steps.
        b.random.setstate(start)
        return join_branches(b, (first, outputs), grow_apart(b, grow, []))
    return join_branches(b, (first, outputs), grow_apart(b, grow, []) if b.chance(0.6) else ([], []))


def join_branches(b: Builder, one: Body, other: Body) -> None:
    (first, outputs), (second, others) = one, other
    twins = []
    for output in outputs:
        fitting = [each for each in [*b.pool, *others] if (each.dtype, each.rank) == (output.dtype, output.rank)]
        if b.opset < 11:
            fitting = [
                each for each in fitting if all(p.shape == q.shape for p, q in zip(each.runs, output.runs, strict=True))
            ]
        if not fitting:
            raise Unsuitable
        twins.append(stand_in(b, fitting[-1], second))
    graphs = [
        helper.make_graph(first, "first", [], typed(outputs)),
        helper.make_graph(second, "second", [], typed(twins)),
    ]
    b.random.shuffle(graphs)
    b.node("If", [condition(b)], len(outputs), then_branch=graphs[0], else_branch=graphs[1])


def loop(b: Builder, grow: Grow) -> None:
    starts = [b.pick() for _ in range(b.one_of(1, 1, 2))]
    counter = Tensor(b.name(), (np.array(0), np.array(1)))
    going = Tensor(b.name(), (np.array(True), np.array(True)))
    carried = [Tensor(b.name(), start.runs) for start in starts]
    nodes, results = grow_apart(b, grow, [counter, *carried])
    outputs = [stand_in(b, going, nodes)]
    for each in carried:
        fitting = [tensor for tensor in [*carried, *results] if (tensor.dtype, tensor.rank) == (each.dtype, each.rank)]
        outputs.append(stand_in(b, b.one_of(fitting[-1], fitting[-1], fitting[0]), nodes))
    if b.chance(0.5):
        outputs.append(stand_in(b, results[-1], nodes))
    inputs = [declare(counter.name, INT64, []), declare(going.name, BOOL, []), *typed(carried)]
    body = helper.make_graph(nodes, "body", inputs, typed(outputs))
    trips = b.constant(b.one_of(0, 1, 2, 3)) if b.chance(0.6) else b.op("Squeeze", derived_size(b), axes=[0])
    trips = b.op("Min", trips, b.constant(3)) if b.nodes[-1].op_type != "Constant" else trips
    b.node(
        "Loop", [trips, condition(b) if b.chance(0.3) else b.constant(True, bool), *starts], len(outputs) - 1, body=body
    )


def call(b: Builder, grow: Grow) -> None:
    nodes, results = grow_apart(b, grow, [])
    read = set(names_read(nodes))
    operands = [tensor for tensor in b.pool if tensor.name in read]
    outputs = [tensor.name for tensor in results[-b.one_of(1, 2) :]]
    b.domains["fuzz"] = 1
    opsets = b.model(onnx.GraphProto()).opset_import
    name = b.name("F")
    b.functions.append(helper.make_function("fuzz", name, [tensor.name for tensor in operands], outputs, nodes, opsets))
    for _ in range(b.one_of(1, 2)):
        b.node(name, operands, len(outputs), domain="fuzz")
        operands = [b.random.choice([t for t in b.pool if (t.dtype, t.shape) == (x.dtype, x.shape)]) for x in operands]


NESTING_STEPS = [branch, branch, loop, loop, call]
