"""A random model, and options to optimize it with, from a seed."""

import random
from functools import partial

import onnx
from onnx import helper

from .arithmetic_steps import ARITHMETIC_STEPS
from .builder import Builder
from .cases import Case, splice
from .fragile_steps import FRAGILE_STEPS
from .layout_steps import LAYOUT_STEPS
from .nesting import NESTING_STEPS
from .protos import declare, declare_like, graphs_within, names_read, sizes_of
from .service import Options, Rule

NEWEST_OPSET = 27
ATTEMPTS = 4


class Generator:
    def __init__(self, cases: list[Case], rules: dict[str, Rule]) -> None:
        self.cases = cases
        self.on_request = [name for name, rule in rules.items() if rule.on_request]
        # Each rule gets an equal share, however many cases it has, and the guards together about a third.
        self.groups = [group for rule in rules if (group := [case for case in cases if rule in case.fired])]
        self.groups += [[case for case in cases if not case.fired]] * (len(self.groups) // 2)

    def generate(self, seed: int) -> tuple[onnx.ModelProto, Options]:
        chooser = random.Random(seed)
        case = chooser.choice(self.groups[seed % len(self.groups)]) if chooser.random() < 0.6 else None
        opset = chooser.choice([*range(7, NEWEST_OPSET + 1), 11, 13, 13, 17, 18, 20, 21, 23])
        b = Builder(chooser, chooser.choice([case.opset, case.opset, max(case.opset, opset), opset]) if case else opset)
        # A graph that draws from few kinds of step is likelier to hold a long pattern.
        steps = chooser.sample(LAYOUT_STEPS + ARITHMETIC_STEPS + FRAGILE_STEPS, b.one_of(3, 5, 8, 30))
        depth, nesting = 0, b.one_of(0.03, 0.03, 0.03, 0.3)

        def grow(b: Builder) -> None:
            nonlocal depth
            depth += 1
            for _ in range(ATTEMPTS):
                step = chooser.choice(steps)
                if depth < 3 and b.chance(nesting / depth):
                    step = partial(chooser.choice(NESTING_STEPS), grow=grow)
                elif b.chance(0.08):
                    step = partial(splice, case=chooser.choice(self.cases))
                if b.attempt(step):
                    break
            depth -= 1

        if not case or b.chance(0.3):
            ranks = [len(sizes_of(value)) for value in case.model.graph.input] if case else []
            b.random_input(b.one_of(*(ranks or (0, 1, 2, 2, 3, 3, 3, 4, 4, 4))))
            for _ in range(b.one_of(1, 2) if case else b.one_of(2, 3, 4, 6, 8)):
                grow(b)
        if case:
            if not any(b.attempt(partial(splice, case=case)) for _ in range(ATTEMPTS)):
                b.random_input(3)
            for _ in range(b.one_of(0, 0, 1, 2, 3) if b.pool else 0):
                grow(b)
        return finish(b), self.options(b, case)

    def options(self, b: Builder, case: Case | None) -> Options:
        options: Options = {"exact": b.chance(0.25), "checkRewrites": b.chance(0.3), "trustDimNames": b.chance(0.5)}
        requests = [name for name in case.fired if name in self.on_request] if case else []
        if case and b.chance(0.3):
            options["passes"] = case.passes
        elif self.on_request and b.chance(0.8 if requests else 0.1):
            options["passes"] = ["default", *(requests or [b.random.choice(self.on_request)])]
        return options


def finish(b: Builder) -> onnx.ModelProto:
    """Most results that nothing reads are outputs, and a few others. Most constants become initializers."""
    read, inputs = set(names_read(b.nodes)), {value.name for value in b.inputs}
    results = [tensor for tensor in b.pool if tensor.name not in inputs]
    shown = b.one_of(0, 0, 0.15)
    outputs = [tensor for tensor in results[:-1] if b.chance(shown if tensor.name in read else 0.85)] + results[-1:]
    graph = helper.make_graph(
        b.nodes, "fuzzed", b.inputs, [declare_like(t.name, t.runs[0]) for t in outputs], b.defaults
    )
    is_old = b.opset <= 9 and not b.functions and b.chance(0.4)
    # Before opset 9 a Constant node holds only floats.
    if b.opset < 9 or b.chance(0.8):
        for each in list(graphs_within(graph))[::-1]:
            move_constants(each, graph if is_old or b.chance(0.3) else each)
    for tensor in graph.initializer if is_old else ():
        if tensor.name not in inputs:
            graph.input.append(
                declare(tensor.name, helper.tensor_dtype_to_np_dtype(tensor.data_type), list(tensor.dims))
            )
    return b.model(graph, 3 if is_old else max(8, helper.find_min_ir_version_for([helper.make_opsetid("", b.opset)])))


def move_constants(graph: onnx.GraphProto, home: onnx.GraphProto) -> None:
    returned = {value.name for value in graph.output}
    for node in [node for node in graph.node if node.op_type == "Constant" and node.output[0] not in returned]:
        if node.attribute[0].name == "value":
            home.initializer.append(node.attribute[0].t)
            home.initializer[-1].name = node.output[0]
            graph.node.remove(node)
