"""Steps that move data."""

import numpy as np
from onnx import numpy_helper

from .builder import Builder, Operand
from .operands import axes_of, axis_of, derived_size, size_of, spelled, with_axes

END = 2**63 - 1


def transpose(b: Builder) -> None:
    x = with_axes(b, 2)
    perm = b.random.sample(range(x.rank), x.rank)
    earlier = [list(node.attribute[0].ints) for node in b.nodes if node.op_type == "Transpose" and node.attribute]
    if earlier and len(earlier[-1]) == x.rank and b.chance(0.6):
        perm = np.argsort(earlier[-1]).tolist()
    elif b.chance(0.3):
        perm = [*range(x.rank - 2), x.rank - 1, x.rank - 2]
    b.op("Transpose", x, perm=perm if b.chance(0.93) else None)


def reshape(b: Builder) -> None:
    """Joins or splits some axes. Each entry of the target is a number, a copy, -1 or computed."""
    x = with_axes(b)
    entries: list[str] = []
    computes = b.chance(0.5)
    axis = 0
    while axis < x.rank:
        size, joins = x.shape[axis], axis + 1 < x.rank and b.chance(0.25)
        if b.chance(0.12):
            entries.append(b.constant([1]))
        if joins and computes:
            entries.append(b.op("Mul", size_of(b, x, axis), size_of(b, x, axis + 1)))
        elif joins or b.chance(0.1):
            entries.append(b.constant([-1]))
        elif size in (4, 6) and not x.is_dynamic(axis) and b.chance(0.5):
            entries += [b.constant([2]), b.constant([size // 2])]
        elif computes:
            entries.append(size_of(b, x, axis))
        elif size != 1:
            entries.append(b.constant([size if not x.is_dynamic(axis) else 0 if axis == len(entries) else -1]))
        axis += 1 + joins
    if b.chance(0.15):
        b.random.shuffle(entries)
    target = b.op("Concat", *entries, axis=0) if entries else b.constant([])
    b.op("Reshape", x, target, allowzero=1 if b.opset >= 14 and b.chance(0.15) else None)


def change_rank(b: Builder) -> None:
    x = b.pick()
    ones = [spelled(b, axis, x.rank) for axis in range(x.rank) if x.shape[axis] == 1 and b.chance(0.8)]
    if ones and b.chance(0.6):
        b.op("Squeeze", x, axes=ones if b.chance(0.9) else None)
    elif x.rank < 5 and b.chance(0.7):
        count = b.one_of(1, 1, 2)
        b.op(
            "Unsqueeze", x, axes=[spelled(b, a, x.rank + count) for a in b.random.sample(range(x.rank + count), count)]
        )
    else:
        b.op("Flatten", x, axis=b.random.randint(0, x.rank))


def cut(b: Builder) -> None:
    x = with_axes(b)
    axes = axes_of(b, x.rank)
    if b.opset >= 10 and b.chance(0.25):
        bounds = [b.constant([b.one_of(0, 1, END)]), derived_size(b)]
        b.op("Slice", x, *b.one_of(bounds, bounds, bounds[::-1]), b.constant(axes[:1]))
        return
    steps = [b.one_of(1, 1, 1, 2, -1, -2, 3) if b.opset >= 10 else 1 for _ in axes]
    starts = [b.one_of(0, 0, 0, 1, 1, 2, -1, -2, -9) if step > 0 else b.one_of(-1, END, 2, 0, -9) for step in steps]
    ends = [b.one_of(END, END, 2**31 - 1, -1, 1, 2, 3, 4) if step > 0 else b.one_of(-END, 0, -9, -3) for step in steps]
    b.op("Slice", x, starts=starts, ends=ends, axes=axes, steps=steps if set(steps) != {1} else None)


def split(b: Builder) -> None:
    """Into parts that may be worked on, and joined again."""
    x = with_axes(b)
    axis = axis_of(b, x)
    size = x.shape[axis]
    marks = [0, *sorted(b.random.randint(0, size) for _ in range(b.one_of(0, 1, 1, 2))), size]
    sizes = np.diff(marks).tolist()
    form = b.one_of("sizes", "equal", "slices", "gathers")
    if form == "sizes":
        parts = b.node("Split", [x], len(sizes), axis=axis, split=sizes)
    elif form == "equal":
        parts = b.node("Split", [x], len(sizes), axis=axis, num_outputs=len(sizes) if b.opset >= 18 else None)
    elif form == "slices":
        ends = [*marks[1:-1], b.one_of(size, END)]
        parts = [b.op("Slice", x, starts=[s], ends=[e], axes=[axis]) for s, e in zip(marks, ends, strict=False)]
    else:
        indices = b.one_of(range(min(size, 4)), [[index] for index in range(min(size, 4))])
        parts = [b.op("Gather", x, b.constant(index), axis=axis) for index in indices]
    if b.chance(0.3):
        op = b.one_of("Relu", "Neg", "Abs")
        parts = [b.op(op, part) for part in parts]
    if b.chance(0.6):
        b.op("Concat", *b.one_of(parts, parts, parts[::-1], parts[1:], [x, *parts]), axis=b.one_of(axis, axis, axis, 0))


def concat(b: Builder) -> None:
    x = with_axes(b)
    axis = b.random.randrange(x.rank)
    rest = np.delete(x.shape, axis).tolist()
    others: list[Operand] = [
        t for t in b.pool if (t.dtype, t.rank) == (x.dtype, x.rank) and np.delete(t.shape, axis).tolist() == rest
    ]
    if b.chance(0.3):
        others = [b.constant(b.elements(x.dtype, [*rest[:axis], b.one_of(0, 1, 2), *rest[axis:]]), x.dtype)]
    parts = [x, *b.random.choices(others, k=b.one_of(0, 1, 1, 1, 2))]
    b.op("Concat", *b.random.sample(parts, len(parts)), axis=spelled(b, axis, x.rank))


def gather(b: Builder) -> None:
    x = with_axes(b)
    axis = axis_of(b, x)
    size = x.shape[axis]
    indices = b.constant(b.one_of(0, -1, 1, [0], [-1], [1, 0], [-2, -1], [-1, 0], [[0, 1]], [0, 2], list(range(size))))
    if b.opset >= 11 and b.chance(0.25):
        limit = b.op("Squeeze", b.one_of(size_of(b, x, axis % x.rank), derived_size(b)), axes=[0])
        indices = b.op("Range", b.constant(b.one_of(0, 0, 1, -1)), limit, b.constant(b.one_of(1, 1, 2)))
    b.op("Gather", x, indices, axis=axis)


def pad(b: Builder) -> None:
    x = with_axes(b)
    first = b.one_of(0, 2, 2, x.rank)
    pads = [b.one_of(0, 0, 1, 1, 2, -1) if axis >= first else 0 for axis in [*range(x.rank)] * 2]
    mode = b.one_of(None, None, "constant", "reflect", "edge")
    b.op("Pad", x, pads=pads, mode=mode, value=b.one_of(None, None, 0.0, 1.0))


def repeat(b: Builder) -> None:
    x = b.pick()
    counts = [b.one_of(1, 2, 3) if size == 1 or b.chance(0.15) else 1 for size in x.shape]
    if b.chance(0.3):
        b.op("Tile", x, b.constant(counts))
    elif b.chance(0.5):
        b.op("Expand", x, b.op("Shape", b.random.choice(b.pool)))
    else:
        b.op("Expand", x, b.constant(b.one_of(counts, x.shape, [1, *counts], [2, *counts], counts[1:])))


def fill(b: Builder) -> None:
    x = b.pick()
    element = b.elements(x.dtype, [1])
    shape = b.op("Shape", x) if b.chance(0.7) else b.op("Concat", derived_size(b), b.constant([1]), axis=0)
    if b.chance(0.5):
        uniform = b.op("ConstantOfShape", shape, value=numpy_helper.from_array(element))
    else:
        uniform = b.op("Expand", b.constant(element, x.dtype), shape)
    if b.chance(0.3):
        uniform = b.op(b.one_of("Exp", "Neg", "Identity"), uniform)
    b.op(b.one_of("Add", "Mul", "Sub", "Max"), *b.one_of((x, uniform), (uniform, x)))


def measure(b: Builder) -> None:
    if b.chance(0.6):
        derived_size(b)
    else:
        b.op(b.one_of("Shape", "Shape", "Size", "NonZero"), b.pick())


def rearrange_blocks(b: Builder) -> None:
    b.op(b.one_of("DepthToSpace", "SpaceToDepth"), b.pick(lambda tensor: tensor.rank == 4), blocksize=2)


LAYOUT_STEPS = [transpose] * 4 + [reshape, change_rank, cut] * 2
LAYOUT_STEPS += [split, concat, gather, pad, repeat, fill, measure, rearrange_blocks]
