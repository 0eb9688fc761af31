"""ONNX Runtime judges every case in tests/rules: the model computes the same before and after its rules."""

import re
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
import pytest

ort.set_default_logger_severity(4)
RULES = Path(__file__).resolve().parents[1] / "rules"


def read_cases():
    for path in sorted(RULES.glob("*.txt")):
        for block in path.read_text().split("// test: ")[1:]:
            title, text = block.split("\n", 1)
            before, expectation = text.split("// expect", 1)
            is_exempt = "// no runtime: " in before or 'dialect "tflite"' in before
            if not expectation.startswith(": unchanged") and not is_exempt:
                yield pytest.param(before, id=f"{path.stem}: {title}")


def feeds_for(model, sizes, trusts_names=True):
    """Integers are 0 or 1, which suits indices. Each name of a size, or else each size, takes the next of `sizes`."""
    random, named, feeds = np.random.default_rng(0), {}, {}
    defaults = {tensor.name for tensor in model.graph.initializer}
    for value in model.graph.input:
        if value.name in defaults:
            continue
        tensor = value.type.tensor_type
        shape = [
            dim.dim_value
            if dim.HasField("dim_value")
            else named.setdefault(dim.dim_param if trusts_names else len(named), sizes[len(named) % len(sizes)])
            for dim in tensor.shape.dim
        ]
        dtype = np.dtype(onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type))
        numbers = random.standard_normal(shape) * 2 if dtype.kind == "f" else random.integers(0, 2, shape)
        feeds[value.name] = np.asarray(numbers).astype(dtype)
    return feeds


def open_session(path):
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return ort.InferenceSession(path, options)


def assert_same(actual, expected):
    if isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair)
    elif expected.dtype.kind == "f":
        tolerance = 2e-2 if expected.dtype == np.float16 else 1e-4
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance, strict=True)
    else:
        np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("text", list(read_cases()))
def test_the_runtime_agrees(native, tmp_path, text):
    source, before, after = tmp_path / "case.txt", tmp_path / "before.onnx", tmp_path / "after.onnx"
    source.write_text(text)
    passes = re.search(r"// passes: (.*)", text).group(1).replace(" ", ",")
    native("convert", source, before)
    trusts_names = "// names: untrusted" not in text
    native("optimize", source, after, "--passes", passes, *(["--trust-dim-names"] if trusts_names else []))
    model = onnx.load(after)
    if all(value.type.tensor_type.HasField("shape") for value in [*model.graph.input, *model.graph.output]):
        onnx.checker.check_model(model, full_check=True)
    original, optimized = open_session(before), open_session(after)

    compared = 0
    for sizes in ([2, 3, 5], [7, 4, 6], [4], [1], [0, 2, 3], [2, 0, 3], [1, 3]):
        feeds = feeds_for(model, sizes, trusts_names)
        try:
            expected = original.run(None, feeds)
        except Exception:
            continue
        assert_same(optimized.run(None, feeds), expected)
        compared += 1
    assert compared > 0, "the original runs at none of the sizes"


def test_the_page_of_passes_is_current(tool):
    assert tool("pass_table")().stdout == (RULES.parents[1] / "docs/passes.md").read_text(), (
        "see the page's introduction"
    )
