"""Whatever edit is accepted gives a model that loads. NETLATHE_EDIT_STEPS sets how many steps each model gets."""

import os
import random
import warnings
from collections import defaultdict

import onnx
import onnxruntime
import pytest
from ai_edge_litert import interpreter as litert
from onnx.backend.test.case.node import collect_testcases
from random_edits import OnnxEditor, TfliteEditor
from tflite_models import packed
from tflite_random import random_model

from tests.fuzz.service import Service, ServiceError

STEPS = int(os.environ.get("NETLATHE_EDIT_STEPS", "6"))


@pytest.fixture(scope="module")
def service(tool):
    running = Service(tool("optimizer_service").command[0])
    yield running
    running.close()


@pytest.fixture(scope="module")
def onnx_models():
    """ONNX's own test models, of which each operator has some."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return {case.name: case.model for case in collect_testcases() if "_expanded" not in case.name}


def onnx_fault(content, may_lack_kernel=True):
    """A type that the specification allows is no fault of the edit, even if this one runtime has no kernel for it."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    try:
        onnx.checker.check_model(content, full_check=True)
        onnxruntime.InferenceSession(content, options, enable_fallback=False)
    except Exception as error:
        lacks = "NOT_IMPLEMENTED" in str(error) or "Failed to construct locale" in str(error)
        return None if may_lack_kernel and lacks else str(error)
    return None


def tflite_fault(content):
    resolver = litert.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    try:
        litert.Interpreter(model_content=content, experimental_op_resolver_type=resolver).allocate_tensors()
    except (RuntimeError, ValueError) as error:
        return str(error)
    return None


def accepted(service, content, editor, ending, steps):
    for edits in (editor.step() for _ in range(steps)):
        try:
            yield edits, service.edit(content, edits, ending)
        except ServiceError as error:
            assert str(error) not in ("netlathe crashed", "netlathe hung"), edits


def test_edited_onnx_models_load(service, onnx_models):
    words = defaultdict(list)
    for node in (node for model in onnx_models.values() for node in model.graph.node):
        for attribute in node.attribute:
            words[attribute.name] += [text.decode() for text in [attribute.s, *attribute.strings] if text]
    outcomes = []
    for name, model in onnx_models.items():
        content = model.SerializeToString()
        if len(content) < 100_000 and onnx_fault(content, may_lack_kernel=False) is None:
            editor = OnnxEditor(random.Random(name), model, words)
            outcomes += [
                (name, edits, onnx_fault(result))
                for edits, result in accepted(service, content, editor, ".onnx", STEPS)
            ]
    assert [outcome for outcome in outcomes if outcome[2]] == []
    assert len(outcomes) > 150 * STEPS


def test_edited_tflite_models_load(service):
    outcomes = []
    for seed in range(100):
        model = random_model(seed)
        editor = TfliteEditor(random.Random(seed), model)
        steps = accepted(service, packed(model), editor, ".tflite", 8 * STEPS)
        outcomes += [(seed, edits, tflite_fault(result)) for edits, result in steps]
    assert [outcome for outcome in outcomes if outcome[2]] == []
    assert len(outcomes) > 80 * STEPS


def test_no_node_of_onnxs_own_tests_is_refused(service, onnx_models):
    """A copy of each node is added, so that none is excused as having been unfit before."""
    refusals = {}
    for name, model in onnx_models.items():
        node = model.graph.node[-1]
        values = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
        try:
            attributes = {key: plain(value) for key, value in values.items()}
        except TypeError:
            continue
        edit = {
            "kind": "addNode",
            "operator": f"{node.domain}.{node.op_type}".lstrip("."),
            "inputs": [each or None for each in node.input],
            "outputs": [f"{each} again" if each else None for each in node.output],
            "attributes": attributes,
        }
        try:
            service.edit(model.SerializeToString(), [edit], ".onnx")
        except ServiceError as error:
            refusals[name] = str(error)
    assert refusals == {}


def plain(value):
    """As JSON holds it."""
    if isinstance(value, list):
        return [plain(each) for each in value]
    if not isinstance(value, bytes | int | float):
        raise TypeError
    return value.decode() if isinstance(value, bytes) else value if value - value == 0 else str(value)
