"""Random axes, operands and computed sizes, for the steps."""

import numpy as np

from .builder import Builder, Operand, Tensor


def with_axes(b: Builder, least: int = 1) -> Tensor:
    return b.pick(lambda tensor: tensor.rank >= least)


def floats(b: Builder, least_rank: int = 0) -> Tensor:
    return b.pick(lambda tensor: tensor.dtype.kind == "f" and tensor.rank >= least_rank)


def spelled(b: Builder, axis: int, rank: int) -> int:
    """At times counted from the end."""
    return axis - rank if b.opset >= 11 and b.chance(0.3) else axis


def axis_of(b: Builder, x: Tensor) -> int:
    return spelled(b, b.random.randrange(x.rank), x.rank)


def axes_of(b: Builder, rank: int) -> list[int]:
    axes = b.random.sample(range(rank), min(rank, b.one_of(1, 1, 1, 2, 2, 4)))
    return [spelled(b, axis, rank) for axis in (sorted(axes) if b.chance(0.7) else axes)]


def partner(b: Builder, x: Tensor) -> Operand:
    """Something that broadcasts with `x`."""

    def fits(other: Tensor) -> bool:
        pairs = zip(reversed(x.shape), reversed(other.shape), strict=False)
        return other.dtype == x.dtype and all(1 in pair or pair[0] == pair[1] for pair in pairs)

    if b.chance(0.35):
        return b.random.choice([tensor for tensor in b.pool if fits(tensor)])
    channel = b.one_of(None, 1, 1, x.rank - 1, b.random.randrange(x.rank + 1))
    kept = [not x.is_dynamic(axis) and (axis == channel or b.chance(0.2)) for axis in range(x.rank)]
    shape = [size if keep else 1 for size, keep in zip(x.shape, kept, strict=True)]
    if b.chance(0.15):
        shape = b.one_of([b.one_of(1, 2), *shape], [3 if size == 1 else 1 for size in x.shape])
    while shape and shape[0] == 1 and b.chance(0.6):
        shape.pop(0)
    if b.chance(0.15):
        return b.add_input(x.dtype, shape)
    return b.constant(b.elements(x.dtype, shape), x.dtype)


def size_of(b: Builder, x: Tensor, axis: int) -> str:
    """A vector of one element, computed as exporters do."""
    if not x.is_dynamic(axis) and b.chance(0.5):
        return b.constant([x.shape[axis]])
    if b.opset >= 15 and b.chance(0.3):
        return b.op("Shape", x, start=axis, end=axis + 1)
    shape = b.op("Shape", x)
    if b.chance(0.3):
        return b.op("Slice", shape, starts=[axis], ends=[axis + 1])
    if b.chance(0.5):
        return b.op("Gather", shape, b.constant([spelled(b, axis, x.rank)]))
    return b.op("Unsqueeze", b.op("Gather", shape, b.constant(axis)), axes=[0])


def derived_size(b: Builder) -> str:
    x = with_axes(b)
    size = size_of(b, x, b.random.randrange(x.rank))
    for _ in range(b.one_of(0, 0, 1, 1, 2, 3)):
        other = b.constant([b.one_of(1, 2, 2, 3, -1, -2)])
        op = b.one_of("Add", "Sub", "Mul", "Div", "Mod", "Min", "Max", "Where", "Cast")
        if op == "Cast":
            narrow = b.one_of(np.float32, np.int32)
            scaled = b.op("Div", b.op("Cast", size, to=1 if narrow is np.float32 else 6), b.constant([2], narrow))
            size = b.op("Cast", b.op(b.one_of("Ceil", "Floor", "Identity"), scaled), to=7)
        elif op == "Where":
            size = b.op("Where", b.op(b.one_of("Equal", "Less", "Greater"), size, other), b.constant([1]), size)
        else:
            computed = op not in ("Div", "Mod") and b.chance(0.3)
            size = b.op(op, size, size_of(b, x, b.random.randrange(x.rank)) if computed else other)
    return size
