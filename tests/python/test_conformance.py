"""The evaluator and inference on the node test cases that the onnx package generates.

NETLATHE_CASES=REGEX picks cases by name, and `pytest -s` lists those that are declined or lack a shape.
"""

import os
import re
import warnings
from dataclasses import replace

import numpy as np
import pytest
from evaluation import Case, as_value, evaluation_faults, inference_faults, run_cases, run_in_runtime
from onnx.backend.test.case.node import collect_testcases
from onnx.reference import ReferenceEvaluator

CHOSEN = os.environ.get("NETLATHE_CASES", "")
whole_suite = pytest.mark.skipif(CHOSEN != "", reason="it counts all cases")


def to_case(generated):
    [(inputs, outputs)] = generated.data_sets
    outputs = as_value(list(outputs))
    # The tolerance of onnx's own test runner, which widens it for bfloat16.
    is_coarse = any(isinstance(output, np.ndarray) and output.dtype.name == "bfloat16" for output in outputs)
    rtol = max(generated.rtol, 2**-6) if is_coarse else generated.rtol
    return Case(generated.name, generated.model, as_value(list(inputs)), outputs, rtol, generated.atol)


@pytest.fixture(scope="module")
def answered(tool):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = [to_case(generated) for generated in collect_testcases() if re.search(CHOSEN, generated.name)]
    assert cases
    return run_cases(tool("evaluate_cases"), cases)


def in_standard_domain(answered):
    return [(case, answer) for case, answer in answered if all(not o.domain for o in case.model.opset_import)]


def second_opinions(case):
    """Other right outputs, for a case whose own carry rounding that a kernel need not share."""
    feeds = {info.name: value for info, value in zip(case.model.graph.input, case.inputs, strict=True)}
    reference = ReferenceEvaluator(case.model)
    if "_expanded" in case.name:
        # It has the outputs of the operator that it spells out, which rounds in other places than these steps.
        yield reference.run(None, feeds)
        yield run_in_runtime(case.model, feeds)
    else:
        # Single precision leaves noise where the exact result is zero.
        widened = {name: x.astype(float) if getattr(x, "dtype", None) == np.float32 else x for name, x in feeds.items()}
        yield [y.astype(given.dtype) for y, given in zip(reference.run(None, widened), case.outputs, strict=True)]


def is_wrong(case, answer):
    return evaluation_faults([(case, answer)]) and all(
        evaluation_faults([(replace(case, outputs=as_value(outputs)), answer)])
        for outputs in second_opinions(case)
        if outputs
    )


def test_no_value_is_wrong(answered):
    with np.errstate(all="ignore"):
        faults = evaluation_faults(pair for pair in answered if is_wrong(*pair))
    assert not faults, "\n".join(faults)


def test_no_inferred_fact_is_wrong(answered):
    faults = inference_faults(answered)
    assert not faults, "\n".join(faults)


def test_a_declined_case_names_an_operator(answered):
    for case, answer in answered:
        if "declined" in answer:
            print(f"{case.name}: {answer['declined']}")
            operator = re.match(r"\w+", answer["declined"])[0]
            assert f'op_type: "{operator}"' in str(case.model), case.name


@whole_suite
def test_most_cases_are_evaluated(answered):
    evaluated = ["outputs" in answer for _, answer in in_standard_domain(answered)]
    print(f"evaluated {sum(evaluated)} of {len(evaluated)}")
    assert np.mean(evaluated) >= 0.85


def is_complete(inferred):
    if inferred["kind"] != "tensor":
        return inferred["kind"] != "unknown"
    shape = inferred["shape"]
    return inferred["element"] != 0 and shape is not None and all(dim["value"] is not None for dim in shape)


def test_most_shapes_are_inferred(answered):
    cases = in_standard_domain(answered)
    lacking = [case.name for case, answer in cases if not all(map(is_complete, answer["inferred"]["constant inputs"]))]
    print(f"{len(lacking)} of {len(cases)} lack a size:", *lacking)
    assert CHOSEN or len(lacking) <= 0.05 * len(cases)
