"""Small faults, planted one at a time in netlathe's results, must not pass.

It tries every eighth. NETLATHE_FAULT_STRIDE=1 tries all, and -s prints the rate."""

import json
import os
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
from fault_models import BRANCHES, KINDS
from onnx import numpy_helper

STRIDE = int(os.environ.get("NETLATHE_FAULT_STRIDE", "8"))
ACTIVATIONS = {
    "Relu": ["LeakyRelu", "HardSwish"],
    "Sigmoid": ["HardSigmoid"],
    "Tanh": ["Erf", "Softsign"],
    "Erf": ["Tanh"],
    "Softmax": ["Hardmax"],
}


def graphs_of(graph):
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs_of(attribute.g)


def changed(message, change):
    """Yields once, while the message is changed."""
    saved = message.SerializeToString()
    change()
    yield
    message.ParseFromString(saved)


def other_activations(node, _):
    for other in ACTIVATIONS.get(node.op_type, []):
        yield from changed(node, lambda other=other: setattr(node, "op_type", other))


def swapped_operands(node, _):
    if node.op_type in ("Sub", "Div", "MatMul", "Concat") and len(node.input) == 2:
        yield from changed(node, node.input.reverse)


def wrong_axes(node, _):
    for place, attribute in enumerate(node.attribute):
        if attribute.name in ("axis", "start", "end"):
            for step in (-1, 1):
                yield from changed(
                    node, lambda at=place, step=step: setattr(node.attribute[at], "i", node.attribute[at].i + step)
                )
        elif attribute.name == "perm":
            yield from changed(node, node.attribute[place].ints.reverse)
        elif attribute.name == "axes":
            yield from changed(
                node, lambda at=place: node.attribute[at].ints.__setitem__(0, node.attribute[at].ints[0] - 1)
            )


def sizes_of_other_inputs(node, inputs):
    for name in inputs if node.op_type == "Shape" else []:
        yield from changed(node, lambda name=name: node.input.__setitem__(0, name))


def scaled_channels(tensor):
    array = numpy_helper.to_array(tensor)
    for axis in sorted({0, array.ndim - 1}) if array.dtype == np.float32 and array.size > 1 else []:
        scaled = array.copy()
        scaled.swapaxes(0, axis)[min(1, array.shape[axis] - 1)] *= 1.01
        yield from changed(tensor, lambda new=scaled: tensor.CopyFrom(numpy_helper.from_array(new, tensor.name)))


def faulty_versions(model):
    inputs = [value.name for value in model.graph.input]
    for graph in list(graphs_of(model.graph)):
        # They would give a wrong size away.
        del graph.value_info[:]
        for node in graph.node:
            for plant in (other_activations, swapped_operands, wrong_axes, sizes_of_other_inputs):
                yield from ((plant.__name__, node.output[0], model.SerializeToString()) for _ in plant(node, inputs))
        for tensor in graph.initializer:
            yield from (("scaled_channels", tensor.name, model.SerializeToString()) for _ in scaled_channels(tensor))


def session_of(model):
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return ort.InferenceSession(model, options, enable_fallback=False)


def changes_an_output(model, runs):
    """On the inputs that the model is made for. One that does not load would be too easy, and does not count."""
    try:
        session = session_of(model)
    except Exception:
        return False
    try:
        pairs = [pair for feed, expected in runs for pair in zip(expected, session.run(None, feed), strict=True)]
    except Exception:
        return True
    return any(a.shape != b.shape or not np.allclose(b, a, rtol=1e-4, atol=1e-5) for a, b in pairs)


def test_planted_faults_do_not_pass(native, tmp_path, monkeypatch):
    monkeypatch.setenv("NETLATHE_ONNXRUNTIME", str(Path(ort.__file__).parent / "capi"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    text, original, result, faulty = (tmp_path / name for name in ("a.txt", "a.onnx", "b.onnx", "c.onnx"))
    tried, missed, count = Counter(), [], 0
    for name, kind in KINDS.items():
        for place, branch in [("plain", None), *BRANCHES.items()]:
            text.write_text(kind.text(branch and branch[:2]))
            native("convert", text, original)
            native(original, result, "--verify", "--quiet")
            random, gate = np.random.default_rng(0), {"gate_input": branch[2]} if branch else {}
            feeds = [kind.feed(random, *sizes) | gate for sizes in [(2, 3, 4), (5, 4, 2), (3, 9, 5)]]
            reference = session_of(original.read_bytes())
            runs = [(feed, reference.run(None, feed)) for feed in feeds]
            for fault, where, model in faulty_versions(onnx.load(result)):
                count += 1
                if count % STRIDE != 0 or not changes_an_output(model, runs):
                    continue
                faulty.write_bytes(model)
                verdict = json.loads(native("verify", original, faulty, "--json", status=None).stdout)["verdict"]
                tried[fault, verdict] += 1
                if verdict == "passed":
                    missed.append(f"{fault} at {where} in {name}, {place}")
    print(f"{tried.total() - len(missed)} of {tried.total()} did not pass", *sorted(tried.items()), *missed, sep="\n")
    assert len({fault for fault, _ in tried}) == 5 and tried.total() > 300 / STRIDE
    assert len(missed) <= 0.01 * tried.total(), missed
