"""Steps that compute."""

import copy
from typing import Any

import numpy as np
from onnx import helper

from .builder import DTYPES, Builder, Unsuitable
from .operands import axes_of, axis_of, floats, partner, with_axes

#: Operators that may stand in for each other.
UNARY = [
    "Relu",
    "Relu",
    "Neg",
    "Abs",
    "Sigmoid",
    "Tanh",
    "Exp",
    "Log",
    "Sqrt",
    "Reciprocal",
    "Erf",
    "Floor",
    "Ceil",
    "Round",
    "Sign",
    "Softplus",
    "Identity",
]
BINARY = ["Add", "Add", "Add", "Mul", "Mul", "Mul", "Sub", "Sub", "Div", "Div", "Min", "Max", "Pow", "Sum"]
COMPARISONS = ["Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual"]
LOGIC = ["And", "Or", "Xor"]
REDUCTIONS = [
    f"Reduce{kind}"
    for kind in ["Sum", "Sum", "Mean", "Mean", "Max", "Min", "Prod", "L1", "L2", "SumSquare", "LogSumExp"]
]
SOFTMAXES = ["Softmax", "Softmax", "LogSoftmax", "Hardmax"]
POOLS = ["MaxPool", "AveragePool"]
FAMILIES = [UNARY, BINARY, COMPARISONS, LOGIC, REDUCTIONS, SOFTMAXES, POOLS, ["Expand", "Tile", "Reshape"]]


def unary(b: Builder) -> None:
    x = b.pick()
    op = "Not" if x.dtype.kind == "b" else b.one_of(*UNARY, "LeakyRelu", "HardSigmoid", "Dropout", "IsNaN")
    result = b.op(op, x)
    if b.chance(0.15):
        b.op(op, result)


def binary(b: Builder) -> None:
    x = b.pick()
    operands = (x, partner(b, x))
    op = b.one_of(*LOGIC) if x.dtype.kind == "b" else b.one_of(*BINARY)
    b.op(op, *b.one_of(operands, operands, operands[::-1]))


def select(b: Builder) -> None:
    x = b.pick()
    condition = b.op(b.one_of(*COMPARISONS), x, partner(b, x))
    if b.chance(0.3):
        condition = b.op("Not", condition)
    elif b.chance(0.2):
        condition = b.constant(b.elements(np.dtype(bool), b.one_of([], [1], x.shape[-1:])), bool)
    b.op("Where", condition, *b.random.sample([x, partner(b, x)], 2))


def clip(b: Builder) -> None:
    b.op("Clip", b.pick(), min=b.one_of(None, 0.0, 0.0, -1.0, 2.0), max=b.one_of(None, 6.0, 1.0, 0.0, -2.0, np.inf))


def cast(b: Builder) -> None:
    x = b.pick()
    result = b.op("Cast", x, to=helper.np_dtype_to_tensor_dtype(b.one_of(*DTYPES[12:])))
    if b.chance(0.2):
        b.op("CastLike", result, x)
    elif b.chance(0.5):
        b.op("Cast", result, to=helper.np_dtype_to_tensor_dtype(b.one_of(x.dtype, b.one_of(*DTYPES))))


def reduce(b: Builder) -> None:
    x = with_axes(b)
    keeps = b.one_of(0, 0, 1, None)
    axes = axes_of(b, x.rank)
    if b.chance(0.15):
        result = b.op(b.one_of("ArgMax", "ArgMin"), x, axis=axes[0], keepdims=keeps)
    else:
        result = b.op(b.one_of(*REDUCTIONS), x, axes=axes if b.chance(0.9) else None, keepdims=keeps)
    if b.chance(0.25):
        b.op("Unsqueeze" if keeps == 0 else "Squeeze", result, axes=b.one_of(axes, axes, [0]))


def along_axis(b: Builder) -> None:
    x = floats(b, 1)
    axis = axis_of(b, x)
    if b.chance(0.7):
        b.op(b.one_of(*SOFTMAXES), x, axis=b.one_of(axis, axis, None))
    elif b.chance(0.3):
        b.op("CumSum", x, b.constant(axis))
    else:
        scale, bias = (b.weight(x.dtype, x.shape[axis:]) for _ in range(2))
        b.op("LayerNormalization", x, scale, b.one_of(bias, None), axis=axis)


def product(b: Builder) -> None:
    x = with_axes(b)
    inner, width = x.shape[-1], b.one_of(1, 2, 3, x.shape[-1])
    if x.rank == 2 and b.chance(0.4):
        flip_x, flip_w = b.one_of(0, 0, 1), b.one_of(0, 1)
        weight = b.weight(x.dtype, [x.shape[1 - flip_x], width][:: 1 - 2 * flip_w])
        bias = b.one_of(None, b.weight(x.dtype, b.one_of([width], [1, width], [], [x.shape[flip_x], 1])))
        scales = {"alpha": b.one_of(None, None, 0.5), "beta": b.one_of(None, None, 2.0, 0.0)}
        b.op("Gemm", x, weight, bias, transA=flip_x, transB=flip_w, **scales)
    elif x.rank > 1 and b.chance(0.3):
        swapped = b.op("Transpose", x, perm=[*range(x.rank - 2), x.rank - 1, x.rank - 2])
        b.op("MatMul", *b.one_of((x, swapped), (swapped, x)))
    elif x.rank > 1 and b.chance(0.2):
        b.op("MatMul", b.weight(x.dtype, [width, x.shape[-2]]), x)
    else:
        for _ in range(b.one_of(1, 1, 1, 2, 3)):
            b.op("MatMul", x, b.weight(x.dtype, b.one_of(*[[inner, width]] * 5, [inner], [1, inner, width])))


def window(b: Builder, axes: int) -> dict[str, Any]:
    attributes: dict[str, Any] = {"kernel_shape": [b.one_of(1, 1, 2, 3) for _ in range(axes)]}
    if b.chance(0.4):
        attributes["pads"] = [b.one_of(0, 1) if size > 1 else 0 for size in attributes["kernel_shape"] * 2]
    elif b.chance(0.2):
        attributes["auto_pad"] = b.one_of("SAME_UPPER", "SAME_LOWER", "VALID")
    if b.chance(0.3):
        attributes[b.one_of("strides", "strides", "dilations")] = [b.one_of(1, 2) for _ in range(axes)]
    return attributes


def convolve(b: Builder) -> None:
    x = b.pick(lambda tensor: tensor.dtype.kind == "f" and tensor.rank in (3, 4) and tensor.shape[1] > 0)
    channels, attributes = x.shape[1], window(b, x.rank - 2)
    group = b.one_of(1, 1, channels, 2 - channels % 2)
    each, transposed = b.one_of(1, 2), b.chance(0.2)
    shape = [channels, each] if transposed else [each * group, channels // group]
    for _ in range(b.one_of(1, 1, 1, 2)):
        weight = b.weight(x.dtype, shape + attributes["kernel_shape"])
        bias = b.weight(x.dtype, [each * group]) if b.chance(0.5) else None
        b.op("ConvTranspose" if transposed else "Conv", x, weight, bias, group=group, **attributes)


def pool(b: Builder) -> None:
    x = floats(b, 3)
    op = b.one_of(*POOLS)
    counts = b.one_of(None, 1) if op == "AveragePool" else None
    if b.chance(0.2):
        b.op(f"Global{op}", x)
    else:
        b.op(op, x, count_include_pad=counts, ceil_mode=b.one_of(None, None, 1), **window(b, x.rank - 2))


def normalize(b: Builder) -> None:
    x = floats(b, 2)
    scale, bias, mean = (b.weight(x.dtype, x.shape[1:2]) for _ in range(3))
    if b.chance(0.2):
        b.op("InstanceNormalization", x, scale, bias)
    else:
        variance = b.constant(b.numbers.uniform(0.1, 2, x.shape[1:2]), x.dtype)
        b.op("BatchNormalization", x, scale, bias, mean, variance, epsilon=b.one_of(None, 0.1))


def quantize(b: Builder) -> None:
    x = floats(b, 1)
    axis = axis_of(b, x) if b.opset >= 13 and b.chance(0.4) else None
    shape = [] if axis is None else [x.shape[axis]]
    scale = b.constant(b.numbers.uniform(0.02, 0.2, shape), x.dtype)
    zero = b.constant(b.numbers.integers(0, 9, shape), b.one_of(np.int8, np.uint8))
    b.op("DequantizeLinear", b.op("QuantizeLinear", x, scale, zero, axis=axis), scale, zero, axis=axis)


def repeat_node(b: Builder) -> None:
    """An earlier node again, at times with its operands reversed."""
    known = {tensor.name for tensor in b.pool}
    earlier = [node for node in b.nodes if node.op_type not in ("If", "Loop", "Scan") and node.output[0] in known]
    if not earlier:
        raise Unsuitable
    node = copy.copy(b.random.choice(earlier))
    for index, name in enumerate(node.input):
        for source in [each for each in b.nodes if each.op_type == "Constant" and each.output[0] == name]:
            node.input[index] = b.op("Constant", value=source.attribute[0].t)
    node.input[:] = list(node.input)[:: b.one_of(1, 1, -1)]
    node.output[:] = [name and b.name() for name in node.output]
    b.nodes.append(node)


def start_from_constant(b: Builder) -> None:
    x = b.pick()
    b.op("Identity", b.constant(b.elements(x.dtype, x.shape), x.dtype))


ARITHMETIC_STEPS = [binary] * 6 + [unary, reduce, product, convolve] * 2
ARITHMETIC_STEPS += [select, clip, cast, along_axis, pool, normalize, quantize, repeat_node, start_from_constant]
