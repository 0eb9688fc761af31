"""The element-wise, cast, reduction and quantization kernels against ONNX Runtime, in every version and type."""

import itertools
import math

import numpy as np
import pytest
from evaluation import Case, decode, element_of, evaluation_faults, inference_faults, run_cases, run_in_runtime
from onnx import TensorProto, defs, helper

NEWEST_OPSET = 23
TYPE_NAMES = "float16 float double int8 uint8 int16 int32 uint32 int64 uint64 bool"
TYPES = {
    f"tensor({name})": helper.tensor_dtype_to_np_dtype(getattr(TensorProto, name.upper()))
    for name in TYPE_NAMES.split()
}

EXACT_UNARY = "Abs BitwiseNot Ceil Floor IsInf IsNaN LeakyRelu Neg Not Relu Round Sign ThresholdedRelu"
ROUNDED_UNARY = """Acos Acosh Asin Asinh Atan Atanh Celu Cos Cosh Elu Erf Exp Gelu HardSigmoid HardSwish Log Mish
    Reciprocal Selu Shrink Sigmoid Sin Sinh Softplus Softsign Sqrt Tan Tanh"""
EXACT_BINARY = """Add And BitwiseAnd BitwiseOr BitwiseXor BitShift Div Equal Greater GreaterOrEqual Less LessOrEqual
    Max Min Mod Mul Or PRelu Sub Xor"""
ROUNDED_BINARY = "Mean Pow Sum"
REDUCTIONS = "L1 L2 LogSum LogSumExp Max Mean Min Prod Sum SumSquare"
FUNCTIONS = "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Erf Exp Expm1 Log Log1p Pow Sin Sinh Tan Tanh"
ATTRIBUTE_CHOICES = {
    "alpha": [0.25, 1.5],
    "approximate": ["none", "tanh"],
    "bias": [0.0, 1.5],
    "detect_negative": [0, 1],
    "direction": ["LEFT", "RIGHT"],
    "exclusive": [0, 1],
    "fmod": [0, 1],
    "keepdims": [0, 1],
    "noop_with_empty_axes": [0, 1],
    "reverse": [0, 1],
    "select_last_index": [0, 1],
}


def edge_values(dtype):
    if dtype.kind == "f":
        return [0.0, -0.0, 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 9, -9, np.inf, -np.inf, np.nan]
    limits = np.iinfo(dtype)
    return [
        0,
        1,
        2,
        7,
        limits.max,
        limits.max - 1,
        limits.max // 2 + 1,
        limits.min,
        limits.min + 1,
        -min(3, -limits.min),
    ]


def draw(random, dtype, shape, edges):
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if edges:
        return np.asarray(random.choice(np.array(edge_values(dtype), dtype), shape))
    if dtype.kind == "f":
        return np.asarray(random.normal(0, 2, shape), dtype)
    return np.asarray(random.integers(1, 6, shape) * random.choice([1, -1 if dtype.kind == "i" else 1], shape), dtype)


def pick(random, choices):
    return choices[random.integers(len(choices))]


def unary_operands(_schema, _random, values):
    return [values((3, 7))], {}


def binary_operands(schema, random, values):
    broadcasts = schema.since_version >= 7
    return [values((2, 3, 4)), values(pick(random, [(2, 3, 4), (3, 1), ()]) if broadcasts else (2, 3, 4))], {}


def where_operands(_schema, random, values):
    return [random.random((3, 1)) < 0.5, values((4,)), values((2, 1, 1))], {}


def clip_operands(schema, random, values):
    if "min" in schema.attributes:
        return [values((9,))], {pick(random, ["min", "max"]): 0.5}
    return [values((9,)), pick(random, [None, values(())]), values(())], {}


def reduce_operands(schema, random, values):
    data = values(pick(random, [(2, 3, 2), (2, 3, 2), (2, 0, 3)]))
    axes = pick(random, [[], [1], [2, 0], [-1]])
    if "axes" in schema.attributes:
        return [data], {"axes": axes} if axes else {}
    return [data, np.array(axes, np.int64)], {}


def along_axis_operands(schema, random, values):
    axis = int(random.integers(-2, 2))
    return ([values((3, 4))], {"axis": axis}) if "axis" in schema.attributes else ([values((3, 4)), np.array(axis)], {})


def cast_operands(_schema, random, values):
    return [values((5,))], {"to": helper.np_dtype_to_tensor_dtype(pick(random, list(TYPES.values())))}


def quantize_operands(schema, random, values):
    data = values((2, 5, 3))
    layouts = [((), {}), ((3,), {"axis": -1}), ((2, 3, 3), {"axis": 1, "block_size": 2})]
    shape, attributes = pick(random, [layout for layout in layouts if set(layout[1]) <= set(schema.attributes)])
    scales = np.asarray(random.choice([0.5, 0.03, 1], shape), data.dtype if data.dtype.kind == "f" else np.float32)
    quantized = pick(random, [np.dtype("i1"), np.dtype("u1")]) if data.dtype.kind == "f" else data.dtype
    return [data, scales, draw(random, quantized, shape, False) * quantized.type(quantized != np.int32)], attributes


# Operators, how to draw their operands, and whether floats may differ in the last bits.
FAMILIES = [
    (EXACT_UNARY, unary_operands, False),
    (ROUNDED_UNARY, unary_operands, True),
    (EXACT_BINARY, binary_operands, False),
    (ROUNDED_BINARY, binary_operands, True),
    (" ".join("Reduce" + name for name in REDUCTIONS.split()), reduce_operands, True),
    ("ArgMax ArgMin", along_axis_operands, False),
    ("CumSum", along_axis_operands, True),
    ("Where", where_operands, False),
    ("Clip", clip_operands, False),
    ("Cast", cast_operands, False),
    ("QuantizeLinear DequantizeLinear", quantize_operands, False),
    ("DynamicQuantizeLinear", unary_operands, False),
]


def one_node_model(schema, opset, operands, attributes):
    names = ["" if operand is None else f"x{index}" for index, operand in enumerate(operands)]
    feeds = {name: operand for name, operand in zip(names, operands, strict=True) if name}
    outputs = [f"y{index}" for index in range(schema.min_output)]
    graph = helper.make_graph(
        [helper.make_node(schema.name, names, outputs, **attributes)],
        "case",
        [helper.make_tensor_value_info(name, element_of(array), array.shape) for name, array in feeds.items()],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10), feeds


def versions_and_types(name):
    schemas = {}
    for opset in range(7, NEWEST_OPSET + 1):
        if defs.has(name, opset):
            schemas.setdefault(defs.get_schema(name, opset).since_version, opset)
    for opset in schemas.values():
        schema = defs.get_schema(name, opset)
        allowed = schema.inputs[1 if name == "Where" else 0].types
        yield from ((schema, opset, dtype) for spelling, dtype in TYPES.items() if spelling in allowed)


def tolerance(dtype, rounds_freely):
    return {"float16": 4e-3, "float32": 1e-5, "float64": 1e-6}.get(dtype.name, 0) if rounds_freely else 0


def drawn_cases(name, make_operands, rounds_freely):
    random = np.random.default_rng(list(name.encode()))
    for (schema, opset, dtype), edges in itertools.product(versions_and_types(name), [False, True]):
        operands, attributes = make_operands(schema, random, lambda shape, d=dtype, e=edges: draw(random, d, shape, e))
        attributes |= {
            key: pick(random, choices) for key, choices in ATTRIBUTE_CHOICES.items() if key in schema.attributes
        }
        model, feeds = one_node_model(schema, opset, operands, attributes)
        if outputs := run_in_runtime(model, feeds):
            slack = tolerance(dtype, rounds_freely)
            label = f"{name}-{opset} {dtype} {attributes}{' edges' if edges else ''}"
            yield Case(label, model, list(feeds.values()), outputs, slack, slack)


@pytest.mark.parametrize(("names", "make_operands", "rounds_freely"), FAMILIES, ids=[f[0].split()[0] for f in FAMILIES])
def test_kernels_agree_with_onnx_runtime(tool, names, make_operands, rounds_freely):
    cases = [case for name in names.split() for case in drawn_cases(name, make_operands, rounds_freely)]
    answered = run_cases(tool("evaluate_cases"), cases)
    faults = evaluation_faults(answered) + inference_faults(answered)
    assert not faults, "\n".join(faults)
    assert {case.name.split("-")[0] for case, answer in answered if "outputs" in answer} == set(names.split())
    assert np.mean(["outputs" in answer for case, answer in answered if not case.name.endswith("edges")]) > 0.65


@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_functions_are_accurate_in_double(tool, name):
    random = np.random.default_rng(0)
    magnitudes = np.concatenate(
        [random.uniform(0, 8, 3000), 10 ** random.uniform(-308, 308, 1000), random.uniform(0, 750, 500)]
    )
    operands = [np.concatenate([magnitudes, -magnitudes, edge_values(np.dtype(float))])]
    if name == "Pow":
        operands.append(random.choice([*random.normal(0, 40, 30), *edge_values(np.dtype(float))], operands[0].shape))
    function = np.vectorize(math.erf) if name == "Erf" else getattr(np, name.lower())
    with np.errstate(all="ignore"):
        expected = function(*operands)
    schema = defs.get_schema(name)
    model, _ = one_node_model(schema, schema.since_version, operands, {})
    [(_, answer)] = run_cases(tool("evaluate_cases"), [Case(name, model, operands, [expected])])
    actual = decode(answer["outputs"][0])
    np.testing.assert_allclose(actual, expected, rtol=4 * np.finfo(float).eps, atol=1e-323)
    assert np.array_equal(np.signbit(actual), np.signbit(expected) & ~np.isnan(expected))
