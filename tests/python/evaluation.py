"""Runs models through tests/tools/evaluate_cases.cpp, and compares what it says with expected values.

A value is an array, a list for a sequence, or None for an empty optional.
"""

import json
from dataclasses import dataclass

import numpy as np
import onnxruntime
from onnx import ModelProto, TensorProto, helper, numpy_helper


@dataclass
class Case:
    name: str
    model: ModelProto
    inputs: list
    outputs: list
    rtol: float = 0
    atol: float = 0


def as_value(value):
    if isinstance(value, TensorProto):
        return numpy_helper.to_array(value)
    if isinstance(value, list):
        return [as_value(item) for item in value]
    return None if value is None else np.asarray(value)


def element_of(array):
    return TensorProto.STRING if array.dtype.kind in "OUS" else helper.np_dtype_to_tensor_dtype(array.dtype)


def strings_of(array):
    return [item.decode() if isinstance(item, bytes) else str(item) for item in array.flat]


def encode(value, declared):
    if declared.HasField("optional_type"):
        return {"kind": "optional", "items": [] if value is None else [encode(value, declared.optional_type.elem_type)]}
    if declared.HasField("sequence_type"):
        return {"kind": "sequence", "items": [encode(item, declared.sequence_type.elem_type) for item in value]}
    encoded = {"element": element_of(value), "shape": value.shape}
    if encoded["element"] == TensorProto.STRING:
        return {**encoded, "strings": strings_of(value)}
    return {**encoded, "bytes": numpy_helper.from_array(value).raw_data.hex()}


def decode(encoded):
    if encoded["kind"] == "optional":
        return decode(encoded["items"][0]) if encoded["items"] else None
    if encoded["kind"] == "sequence":
        return [decode(item) for item in encoded["items"]]
    if encoded["element"] == TensorProto.STRING:
        return np.array(encoded["strings"], object).reshape(encoded["shape"])
    raw = bytes.fromhex(encoded["bytes"])
    return numpy_helper.to_array(TensorProto(data_type=encoded["element"], dims=encoded["shape"], raw_data=raw))


def run_cases(program, cases):
    """Each case with the program's answer."""
    requests = [
        {
            "model": case.model.SerializeToString().hex(),
            "inputs": [
                encode(value, info.type) for value, info in zip(case.inputs, case.model.graph.input, strict=True)
            ],
        }
        for case in cases
    ]
    result = program(input="".join(json.dumps(request) + "\n" for request in requests), status=None)
    lines = result.stdout.splitlines()
    assert len(lines) == len(cases), f"{cases[len(lines)].name} ends in status {result.returncode}: {result.stderr}"
    return list(zip(cases, map(json.loads, lines), strict=True))


def run_in_runtime(model, feeds):
    """None where ONNX Runtime lacks the version or type, or rejects the operands."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feeds)
    except Exception:  # Its errors share no narrower class
        return None


def value_faults(actual, expected, rtol, atol):
    if type(actual) is not type(expected) or (isinstance(expected, list) and len(actual) != len(expected)):
        yield f"{actual} instead of {expected}"
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            yield from value_faults(*pair, rtol, atol)
    elif expected is None:
        return
    elif (element_of(actual), actual.shape) != (element_of(expected), expected.shape):
        yield f"{actual.dtype}{actual.shape} instead of {expected.dtype}{expected.shape}"
    elif element_of(expected) == TensorProto.STRING:
        if strings_of(actual) != strings_of(expected):
            yield f"{actual} instead of {expected}"
    else:
        if expected.dtype.name in ("float16", "bfloat16", "float32", "float64"):
            close = np.isclose(actual.astype(float), expected.astype(float), rtol, atol, equal_nan=True)
        else:
            close = (actual == expected) | ((actual != actual) & (expected != expected))
        if not np.all(close):
            yield f"{actual[~close][:4]} instead of {expected[~close][:4]} at {np.argwhere(~close)[:4].tolist()}"


def admits(dims, numbers):
    return dims is None or (
        len(dims) == len(numbers)
        and all(
            dim["value"] in (None, number) and dim["min"] <= min(number, 2**63 - 1) <= dim["max"]
            for dim, number in zip(dims, numbers, strict=True)
        )
    )


def type_admits(inferred, value):
    if inferred is None or inferred["kind"] == "unknown":
        return True
    if inferred["kind"] == "optional":
        return value is None or type_admits(inferred["inner"], value)
    if inferred["kind"] == "sequence":
        return isinstance(value, list) and all(type_admits(inferred["inner"], item) for item in value)
    return (
        isinstance(value, np.ndarray)
        and inferred["element"] in (TensorProto.UNDEFINED, element_of(value))
        and admits(inferred["shape"], value.shape)
        and (inferred.get("contents") is None or admits(inferred["contents"], [int(item) for item in value.flat]))
    )


def evaluation_faults(answered):
    return [
        f"{case.name}: {fault}"
        for case, answer in answered
        if "outputs" in answer
        for fault in value_faults([decode(output) for output in answer["outputs"]], case.outputs, case.rtol, case.atol)
    ]


def inference_faults(answered):
    return [
        f"{case.name}, with {knowledge}: {inferred} does not admit {getattr(value, 'shape', None)} {value!r:.80}"
        for case, answer in answered
        for knowledge, outputs in answer["inferred"].items()
        for inferred, value in zip(outputs, case.outputs, strict=True)
        if not type_admits(inferred, value)
    ]
