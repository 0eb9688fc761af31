"""Makes a failing model as small as it can while it fails in the same way."""

import copy
from collections.abc import Iterator

import numpy as np
import onnx

from .oracle import Oracle, Verdict
from .protos import Array, declare, declare_like, graphs_within, names_read, nodes_within, set_nodes
from .runtime import ORDINARY, SIZE_NAMES, RuntimeRefusal, Session
from .service import Options

MAX_TRIES = 300


def pruned(model: onnx.ModelProto) -> onnx.ModelProto:
    """Without what no output needs."""
    for graph in list(graphs_within(model.graph))[::-1]:
        needed, kept = {value.name for value in graph.output}, []
        for node in reversed(graph.node):
            if needed.intersection(node.output):
                kept.append(node)
                needed.update(names_read([node]))
        set_nodes(graph, kept[::-1])
        for values in (graph.initializer, graph.input if graph is model.graph else []):
            for value in [value for value in values if value.name not in needed]:
                values.remove(value)
    if not any(
        node.domain == function.domain for function in model.functions for node in nodes_within(model.graph.node)
    ):
        del model.functions[:]
    return model


def observe(model: onnx.ModelProto) -> dict[str, list[Array]]:
    """The tensors of the main graph, at each setting that runs."""
    probe = copy.copy(model)
    names = [name for node in model.graph.node for name in node.output if name]
    del probe.graph.output[:]
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    seen: dict[str, list[Array]] = {}
    for setting in ORDINARY[:4]:
        try:
            for name, value in zip(names, Session(probe.SerializeToString()).run(setting.feeds(model)), strict=True):
                if isinstance(value, np.ndarray):
                    seen.setdefault(name, []).append(value)
        except RuntimeRefusal:
            continue
    return seen


def simpler_models(model: onnx.ModelProto) -> Iterator[onnx.ModelProto]:
    seen = observe(model)
    outputs = [value.name for value in model.graph.output]
    choices = [[name] for name in seen] + [[name for name in outputs if name != each] for each in outputs]
    for names in choices:
        if names and names != outputs and all(name in seen for name in names):
            candidate = copy.copy(model)
            del candidate.graph.output[:]
            candidate.graph.output.extend(declare_like(name, seen[name][0]) for name in names)
            yield pruned(candidate)
    for index, node in reversed(list(enumerate(model.graph.node))):
        if len(node.output) == 1 and node.output[0] in seen and node.output[0] not in outputs:
            candidate, runs = copy.copy(model), seen[node.output[0]]
            del candidate.graph.node[index]
            named = {size: name for name, size in zip(SIZE_NAMES, ORDINARY[0].sizes, strict=False)}
            pairs = zip(runs[0].shape, runs[-1].shape, strict=False)
            shape = [size if size == later else named.get(size, size) for size, later in pairs]
            candidate.graph.input.append(declare(node.output[0], runs[0].dtype, shape))
            yield pruned(candidate)
    for node in nodes_within(model.graph.node):
        for operand in node.input[:2] if len(node.output) == 1 else []:
            candidate = copy.copy(model)
            for reader in nodes_within(candidate.graph.node):
                reader.input[:] = [operand if name == node.output[0] else name for name in reader.input]
            yield pruned(candidate)


def size_of(model: onnx.ModelProto) -> tuple[int, int]:
    return len(list(nodes_within(model.graph.node))), len(model.graph.output)


def shrink(
    oracle: Oracle, model: onnx.ModelProto, options: Options, verdict: Verdict
) -> Iterator[tuple[onnx.ModelProto, Verdict]]:
    """Ever smaller models, each with its verdict."""
    assert verdict.fault
    kind, tries = verdict.fault.kind, 0
    while True:
        for candidate in simpler_models(model):
            if size_of(candidate) >= size_of(model):
                continue
            if (tries := tries + 1) > MAX_TRIES:
                return
            verdict = oracle.judge(candidate, options)
            if verdict.fault and verdict.fault.kind == kind:
                model = candidate
                yield model, verdict
                break
        else:
            return
