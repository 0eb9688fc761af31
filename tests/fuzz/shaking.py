"""Measures how far rounding alone can move the outputs of a model."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .protos import FLOATS, declare, element_types, flattened, graphs_within, set_nodes
from .runtime import Feeds, RuntimeRefusal, Session

SHAKES = 24
#: Over a few elements that are nearly equal, the runtime's variance is mostly rounding error.
CANCELS = ("InstanceNormalization", "GroupNormalization", "LayerNormalization")
CANCELLING_ERROR = 3e-4
STEPS = ("Floor", "Ceil", "Round", "Mod", "Equal")
#: Every runtime gives the same bits for these.
EXACT = ("Add", "Sub", "Mul", "Div", "Neg", "Abs", "Cast", "Reshape", "Transpose", "Concat", "Gather", "Slice", *STEPS)


def step_operands(graph: onnx.GraphProto) -> set[str]:
    """The results of exact arithmetic that reach a step. netlathe promises to keep their every bit."""
    types, reaching, results = element_types([graph]), set[str](), set[str]()
    for node in reversed(graph.node):
        is_step = node.op_type in STEPS or (node.op_type == "Cast" and types.get(node.output[0]) not in FLOATS)
        if is_step or (node.op_type in EXACT and node.output[0] in reaching):
            reaching.update(node.input)
            results.update(name for name in node.output if name in reaching)
    return {name for name in results if types.get(name) != onnx.TensorProto.FLOAT16}


def shaken_results(model: onnx.ModelProto, feeds: Feeds, error: float) -> list[list[Any] | None]:
    """The outputs when each float result is off by up to that relative error, and its zeros have either sign.

    What changes much here is decided by rounding, as after the Floor of a product. None stands for a run that fails."""
    probe = flattened(model)
    probe.ir_version = max(probe.ir_version, 4)
    knobs: list[tuple[str, np.dtype[Any], float]] = []
    for graph in list(graphs_within(probe.graph))[::-1]:
        types, kept = element_types([graph]), step_operands(graph)
        nodes = []
        for node in graph.node:
            nodes.append(node)
            for index, name in enumerate(node.output):
                if types.get(name) in FLOATS and node.op_type != "Constant":
                    knob, dtype = f"shake{len(knobs)}", helper.tensor_dtype_to_np_dtype(types[name])
                    most = max(error, CANCELLING_ERROR) if error and node.op_type in CANCELS else error
                    knobs.append((knob, dtype, 0.0 if name in kept else most))
                    node.output[index] = f"{knob}_plain"
                    nodes += [
                        helper.make_node("Mul", [f"{knob}_plain", f"{knob}_factor"], [f"{knob}_scaled"]),
                        helper.make_node("Add", [f"{knob}_scaled", f"{knob}_zero"], [f"{knob}_settled"]),
                        helper.make_node("Mul", [f"{knob}_settled", f"{knob}_sign"], [name]),
                    ]
        set_nodes(graph, nodes)
    for knob, dtype, _ in knobs:
        probe.graph.input.extend([declare(f"{knob}_factor", dtype, []), declare(f"{knob}_sign", dtype, [])])
        probe.graph.initializer.append(numpy_helper.from_array(np.zeros((), dtype), f"{knob}_zero"))
    session, random = Session(probe.SerializeToString()), np.random.default_rng(0)
    results: list[list[Any] | None] = []
    for _ in range(SHAKES):
        shaken = dict(feeds)
        for knob, dtype, most in knobs:
            sign = random.choice([-1, 1])
            shaken[f"{knob}_sign"] = np.array(sign, dtype)
            shaken[f"{knob}_factor"] = np.array(sign * (1 + most * random.uniform(-1, 1)), dtype)
        try:
            results.append(session.run(shaken))
        except RuntimeRefusal:
            results.append(None)
    return results
