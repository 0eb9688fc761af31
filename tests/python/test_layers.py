"""Shape rules and kernels of layers against ONNX Runtime, over random attributes and opsets."""

import contextlib
import itertools
import os
from dataclasses import replace

import numpy as np
import onnx
import pytest
import vendor_nodes  # noqa: F401 (it adds recipes)
from evaluation import Case, element_of, evaluation_faults, inference_faults, run_cases, run_in_runtime
from inferred_shapes import Facts
from layer_nodes import RECIPES, Draw
from onnx import helper, numpy_helper
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

SEEDS = range(int(os.environ.get("NETLATHE_LAYER_SEEDS", "12")))
VENDOR_OPSETS = {"ai.onnx.ml": 3, "com.microsoft": 1}
EXTREMES = [0, -1, 7, 2**30, 2**62, -(2**63)]

each_operator = pytest.mark.parametrize(("domain", "op"), RECIPES)


def build_case(draw, domain, operands, attributes, results):
    while operands and operands[-1] is None:
        operands = operands[:-1]
    names = ["" if operand is None else f"x{index}" for index, operand in enumerate(operands)]
    feeds = {name: np.asarray(operand) for name, operand in zip(names, operands, strict=True) if name}
    outputs = [f"y{index}" for index in range(results)]
    graph = helper.make_graph(
        [helper.make_node(draw.op, names, outputs, domain=domain, **attributes)],
        "layer",
        [helper.make_tensor_value_info(name, element_of(value), value.shape) for name, value in feeds.items()],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
    )
    opsets = [helper.make_opsetid(*pair) for pair in {"": draw.opset, **VENDOR_OPSETS}.items()]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    name = f"{draw.op}-{draw.opset} {[np.shape(operand) for operand in operands]} {attributes}"
    return Case(name, model, list(feeds.values()), [], rtol=1e-4, atol=1e-4)


def drawn_nodes(domain, op):
    make, opsets = RECIPES[domain, op]
    for draw in (Draw(op, opset, seed) for opset in opsets for seed in SEEDS):
        yield draw, *make(draw)


def judged(case):
    feeds = {info.name: value for info, value in zip(case.model.graph.input, case.inputs, strict=True)}
    return replace(case, outputs=run_in_runtime(case.model, feeds))


@each_operator
def test_agrees_with_the_runtime(tool, domain, op):
    cases = [judged(build_case(draw, domain, *node)) for draw, *node in drawn_nodes(domain, op)]
    answered = run_cases(tool("evaluate_cases"), [case for case in cases if case.outputs])
    assert len(answered) >= len(cases) / 4
    faults = inference_faults(answered) + evaluation_faults(answered)
    assert not faults, "\n".join(faults)
    assert np.mean([answer["inferred"]["constant inputs"][0]["shape"] is not None for _, answer in answered]) == 1
    if not domain:
        assert np.mean(["outputs" in answer for _, answer in answered]) >= 0.5


def spoil(draw, operands, attributes):
    """Gives one operand other sizes, drops it, or makes one integer attribute extreme."""
    numeric = [name for name, value in attributes.items() if np.asarray(value).dtype.kind == "i"]
    if numeric and draw.flag():
        name = draw.choice(numeric)
        value = draw.choice(EXTREMES)
        attributes[name] = [value, *attributes[name][1:]] if isinstance(attributes[name], list) else value
        return
    index = draw.choice([index for index, operand in enumerate(operands) if operand is not None])
    shape = list(np.shape(operands[index]))
    if shape and draw.flag():
        shape[draw.randrange(len(shape))] = draw.randint(0, 5)
    else:
        shape = draw.sizes(draw.randint(0, 5), 0, 3)
    operands[index] = np.resize(operands[index], shape) if draw.random() < 0.9 else None


@each_operator
def test_an_invalid_node_gets_an_answer(tool, domain, op):
    cases = []
    for draw, operands, attributes, results in drawn_nodes(domain, op):
        spoil(draw, operands, attributes)
        cases.append(build_case(draw, domain, operands, attributes, results))
    for case, answer in run_cases(tool("evaluate_cases"), cases):
        assert "outputs" in answer or "declined" in answer, case.name


@pytest.mark.parametrize("op", ["Conv", "ConvTranspose", "MaxPool", "AveragePool", "Resize"])
def test_symbolic_sizes_hold_at_every_size(tool, tmp_path, op):
    checked = 0
    for draw, operands, attributes, _ in itertools.islice(drawn_nodes("", op), 0, None, 3):
        case = build_case(draw, "", operands, attributes, 1)
        graph = case.model.graph
        for info, value in zip(graph.input[1:], case.inputs[1:], strict=True):
            graph.initializer.append(numpy_helper.from_array(value, info.name))
        if not judged(case).outputs:
            continue
        del graph.input[1:]
        graph.input[0].type.tensor_type.shape.dim[-1].dim_param = "width"
        onnx.save(case.model, tmp_path / "model.onnx")
        facts = Facts(tool("inferred_facts").command, tmp_path / "model.onnx")
        for width in range(1, 12):
            with contextlib.suppress(Fail, InvalidArgument, RuntimeException):
                assert facts.faults({"x0": draw.reals(*case.inputs[0].shape[:-1], width)}) == [], case.name
                checked += facts.is_resolved("y0")
    assert checked >= 20
