"""Steps that a small liberty would break: sizes that only share a name, whole numbers, quantized pairs, masked rows."""

import numpy as np
from onnx import TensorProto

from .builder import Builder, Unsuitable
from .operands import floats, size_of, with_axes
from .protos import dtype_of, sizes_of

RATIOS = ((160, 441), (1, 220), (9, 94), (3, 10), (7, 49), (1, 3))
LARGE_TERM = 1.5 * 2**23


def twin_input(b: Builder) -> None:
    """An input whose sizes have the names of another's, and a use of those sizes."""
    if not b.inputs:
        raise Unsuitable
    declared = b.random.choice(b.inputs)
    twin = b.add_input(dtype_of(declared), [size if size != "" else None for size in sizes_of(declared)])
    other = b.pick(lambda tensor: tensor is not twin and (tensor.shape, tensor.dtype) == (twin.shape, twin.dtype))
    b.op("Expand", b.one_of(other, b.constant(1, twin.dtype)), b.op("Shape", twin))
    if twin.rank and b.chance(0.5):
        b.op("Concat", *b.one_of((other, twin), (twin, other)), axis=b.random.randrange(twin.rank))


def step_after_arithmetic(b: Builder) -> None:
    """Some of these quotients are whole, and their last bit decides the step."""
    x = with_axes(b)
    size = b.op("Cast", size_of(b, x, b.random.randrange(x.rank)), to=TensorProto.FLOAT)
    numbers = b.op("Mul", size, b.constant(np.arange(2000), np.float32))
    up, down = b.one_of(*RATIOS)
    for op, number in b.one_of([("Mul", up), ("Div", down)], [("Sub", 551), ("Div", down), ("Add", 1)]):
        numbers = b.op(op, numbers, b.constant(number, np.float32))
    if b.chance(0.3):
        numbers = b.op("Reshape", numbers, b.constant([-1, 4]))
    step = b.one_of("Floor", "Ceil", "Round", "Cast", "Mod", "Equal", "Less", "Add")
    if step == "Cast":
        b.op(step, numbers, to=TensorProto.INT64)
    elif step == "Mod":
        b.op(step, numbers, b.constant(1, np.float32), fmod=1)
    elif step in ("Equal", "Less"):
        b.op(step, numbers, b.constant(up * 2, np.float32))
    elif step == "Add":
        large = b.constant(LARGE_TERM, np.float32)
        b.op("Mul", b.op("Sub", b.op(step, numbers, large), large), b.constant(0.1, np.float32))
    else:
        b.op(step, numbers)


def quantized_pairs(b: Builder) -> None:
    """As quantizers write them, around each operator that moves data."""
    x = floats(b, 2)
    scale, zero, value = b.constant(0.05, x.dtype), b.constant(0, b.one_of(np.int8, np.uint8)), x.name
    for _ in range(b.one_of(2, 3)):
        value = b.op("DequantizeLinear", b.op("QuantizeLinear", value, scale, zero), scale, zero)
        value = b.op("Transpose", value, perm=b.random.sample(range(x.rank), x.rank))


def masked_attention(b: Builder) -> None:
    """The first rows are masked whole, as in a batch that is padded on the left."""
    dtype, rows = np.dtype(np.float32), b.one_of(3, 4)
    queries, keys, values = (b.add_input(dtype, ["n", 2, rows, 4]) for _ in range(3))
    scores = b.op("MatMul", queries, b.op("Transpose", keys, perm=[0, 1, 3, 2]))
    scores = b.op("Mul", scores, b.constant(0.5, dtype))
    hidden = b.op("Or", b.add_input(np.dtype(bool), [1, 1, 1, rows]), b.constant(np.tri(rows).T, bool))
    fill = b.constant(b.one_of(np.finfo(dtype).min, np.finfo(dtype).min, -1e30, -1e4), dtype)
    if b.chance(0.7):
        scores = b.op("Add", scores, b.op("Where", hidden, fill, b.constant(0, dtype)))
    else:
        scores = b.op("Where", hidden, fill, scores)
    b.op("MatMul", b.op("Softmax", scores, axis=-1), values)


FRAGILE_STEPS = [twin_input, twin_input, step_after_arithmetic, quantized_pairs, masked_attention]
