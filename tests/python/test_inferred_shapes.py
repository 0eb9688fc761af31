"""Every inferred shape and content, with its symbols filled in, is what ONNX Runtime produces."""

import itertools
import random

import numpy as np
import onnx
import onnx.parser
import pytest
from inferred_shapes import Facts
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

HUGE = 2**63 - 1
SIZES = [0, 1, 2, 5, 6]


def ints(*values):
    return f"Constant<value = int64[{len(values)}] {{{', '.join(map(str, values))}}}>()"


def scalar(value, element="int64"):
    return f"Constant<value = {element} {{{value}}}>()"


PRELUDE = f"""
    zero = {scalar(0)}  one = {scalar(1)}  two = {scalar(2)}  first = {ints(0)}  second = {ints(1)}  last = {ints(-1)}
    shape = Shape(x)  n = Gather(shape, zero)  m = Gather(shape, one)  ns = Gather(shape, first)
    ms = Gather(shape, second)
"""

# Each reads x: float[n, m, 4], and leaves no size that is not an expression of n and m.
RESOLVED = {
    "reshape": (9, f"t = {ints(0, -1, 2)} a = Reshape(x, t) u = Concat<axis=0>(ns, last) y = Reshape(a, u)"),
    "reshape-allowzero": (14, f"f = {ints(4)} t = Concat<axis=0>(ms, f, ns) y = Reshape<allowzero=1>(x, t)"),
    "flatten": (11, "a = Flatten<axis=-1>(x) b = Flatten<axis=0>(x) c = Size(a) y = Flatten<axis=3>(x)"),
    "squeeze-attribute": (11, "a = Unsqueeze<axes=[-1,0]>(x) b = Squeeze<axes=[0]>(a) y = Transpose(b)"),
    "squeeze-operand": (13, "a = Unsqueeze(x, last) b = Unsqueeze(shape, first) c = Squeeze(b) y = Squeeze(a, last)"),
    "shape-range": (15, "a = Shape<start=-2>(x) b = Shape<start=2,end=1>(x) c = Shape<end=9>(x) y = Identity(x)"),
    "slice-attributes": (9, "y = Slice<starts=[1,-3],ends=[1000,-1],axes=[1,0]>(x)"),
    "slice-computed": (13, f"a = Neg(ms) e = {ints(HUGE)} b = Slice(x, a, e) c = Sub(ns, ms) y = Slice(b, first, c)"),
    "slice-reversed": (
        13,
        f"e = {ints(-HUGE)} a = Slice(shape, last, e, first, last) y = Slice(x, ms, e, first, last)",
    ),
    "split": (18, "a, b, c = Split<num_outputs=3>(shape) y, z = Split<axis=1,num_outputs=2>(x)"),
    "split-sizes": (13, "r = Sub(ns, second) s = Concat<axis=0>(second, r) y, z = Split(x, s)"),
    "pad-attribute": (9, "y = Pad<pads=[0,1,2,3,0,-1]>(x)"),
    "pad": (
        18,
        "p = Concat<axis=0>(ms, second) q = Concat<axis=0>(second, second) s = Pad(shape, q, m) y = Pad(x, p, , first)",
    ),
    "tile": (13, f"t = {ints(2)} a = Tile(shape, t) y = Tile(x, shape)"),
    "expand": (
        13,
        f"f = {ints(1, 1)} t = Concat<axis=0>(ns, ms, f) y = Expand(x, t) c = {ints(2, 1)} e = Expand(shape, c)",
    ),
    "range": (11, "a = Range(one, n, two) d = Neg(two) b = Range(m, n, d) c = Range(zero, two, one) y = Identity(x)"),
    "fill": (
        9,
        "y = ConstantOfShape(shape) a = ConstantOfShape<value = int64[1] {7}>(second) f = Flatten(y) e = EyeLike(f)",
    ),
    "gather": (
        13,
        "r = Range(zero, m, one) i = Unsqueeze(r, last) a = Gather<axis=1>(x, i) b = GatherElements(shape, last) "
        "y = Identity(a)",
    ),
    "gather-nd": (13, "r = Range(zero, n, one) i = Unsqueeze(r, last) y = GatherND(x, i) a = GatherND(shape, second)"),
    "scatter": (16, "a = ScatterND(shape, last, n) b = ScatterElements(a, first, ms) y = ConstantOfShape(b)"),
    "one-hot": (11, f"v = {ints(0, 1)} a = OneHot<axis=0>(shape, m, v) y = Identity(x)"),
    "blocks": (
        13,
        "a = Unsqueeze(x, last) b = Transpose<perm=[3,2,0,1]>(a) c = DepthToSpace<blocksize=2>(b) "
        "y = SpaceToDepth<blocksize=2>(c)",
    ),
    "top-k": (11, "k = Div(ms, two) y, i = TopK<axis=1>(x, k)"),
    "arithmetic": (
        13,
        "a = Sub(ns, ms) b = Div(a, two) c = Mod(a, two) d = Mod<fmod=1>(a, two) e = Mul(a, a) y = ConstantOfShape(e)",
    ),
    "int32": (13, "a = Cast<to=6>(shape) b = Add(a, a) c = Cast<to=7>(b) y = ConstantOfShape(c)"),
    "floats": (
        13,
        f"h = {scalar(4.0, 'float')} most = {scalar(900)} bounded = Min(shape, most) a = Cast<to=1>(bounded) "
        "b = Div(a, h) c = Ceil(b) d = Mul(c, h) e = Cast<to=7>(d) y = ConstantOfShape(e)",
    ),
    "sequence": (
        13,
        "f = Transpose<perm=[1,0,2]>(x) t = Concat<axis=0>(x, x) s = SequenceConstruct(x, t) "
        "l = SequenceLength(s) a = SequenceAt(s, one) y = ConcatFromSequence<axis=0>(s)",
    ),
    "split-to-sequence": (
        13,
        "s = SplitToSequence<axis=2,keepdims=0>(x) a = SequenceAt(s, two) y = ConcatFromSequence<axis=0,new_axis=1>(s)",
    ),
    "optional": (18, "o = Optional(x) h = OptionalHasElement(o) y = OptionalGetElement(o)"),
    "if-known": (
        13,
        "c = Less(n, zero) y = If(c) <then_branch = t () => (r) { r = Flatten(x) }, else_branch = e () => (r) { "
        "r = Transpose(x) }>",
    ),
    # ONNX Runtime crashes when it transposes an empty operand of Scan, hence the padding.
    "scan": (
        16,
        f"k = {ints(1, 1, 0, 0, 0, 0)} f = Pad(x, k) s = ConstantOfShape(ms) y, "
        "z = Scan<num_scan_inputs=1, scan_input_axes=[2], scan_output_axes=[1], "
        f"body = b (float[?] p, float[?,?] q) => (float[?] r, float[?,?] o) {{ r = Neg(p) "
        f"o = Transpose(q) }}>(s, f)",
    ),
}

LOOP = "body = b (int64 i, bool c, float[?,?,?] v) => (bool d, float[?,?,?] w, float[?,?,?] o)"

# Data decides some size of each.
BOUNDED = {
    "unbounded-floats": (
        13,
        f"h = {scalar(4.0, 'float')} a = Cast<to=1>(shape) b = Div(a, h) c = Ceil(b) d = Mul(c, h) "
        "e = Cast<to=7>(d) y = ConstantOfShape(e)",
    ),
    "float-range": (13, f"z = {scalar(0.0, 'float')} s = {scalar(0.5, 'float')} e = Cast<to=1>(n) y = Range(z, e, s)"),
    "non-zero": (13, "a = NonZero(x) b = Transpose(a) y = GatherND(x, b)"),
    "compress": (11, "f = Reshape(x, last) c = Cast<to=9>(f) y = Compress(x, c)"),
    "unique": (11, "y, a, b, c = Unique(x)"),
    "suppression": (
        11,
        "s = ReduceMax<axes=[2]>(x) t = Transpose<perm=[0,2,1]>(s) k = NonMaxSuppression(x, t, second) y = Identity(x)",
    ),
    "squeeze-all": (13, "y = Squeeze(x)"),
    "if": (
        13,
        "c = Less(n, m) y = If(c) <then_branch = t () => (r) { "
        "r = Concat<axis=0>(x, x) }, else_branch = e () => (r) { r = Neg(x) }>",
    ),
    "loop-grows": (13, f"y, z = Loop<{LOOP} {{ d = Identity(c) w = Concat<axis=0>(v, x) o = Neg(x) }}>(m, , x)"),
    "loop-rotates": (
        13,
        f"y, z = Loop<{LOOP} {{ d = Less(i, two) w = Transpose<perm=[1,2,0]>(v) o = Neg(x) }}>(m, , x)",
    ),
    "sequence-at": (
        13,
        "t = Concat<axis=0>(x, x) s = SequenceConstruct(x, t) p = Mod(m, two) a = SequenceAt(s, p) "
        "q = Sub(one, p) y = SequenceAt(s, q)",
    ),
}


def facts_of(tool, folder, opset, body):
    text = f'<ir_version: 8, opset_import: ["": {opset}]> g (float[n,m,4] x) => (y) {{ {PRELUDE} {body} }}'
    model = onnx.parser.parse_model(text)
    onnx.save(model, folder / "model.onnx")
    return Facts(tool("inferred_facts").command, folder / "model.onnx")


def count_checked_runs(facts):
    """Sizes that make the model fail say nothing."""
    generator = np.random.default_rng(0)
    runs = 0
    for n, m in itertools.product(SIZES, SIZES):
        try:
            faults = facts.faults({"x": generator.integers(0, 3, (n, m, 4)).astype(np.float32)})
        except (Fail, InvalidArgument, RuntimeException):
            continue
        assert faults == [], (n, m)
        runs += 1
    return runs


@pytest.mark.parametrize("name", [*RESOLVED, *BOUNDED])
def test_facts_hold_at_every_size(tool, tmp_path, name):
    facts = facts_of(tool, tmp_path, *(RESOLVED | BOUNDED)[name])
    assert count_checked_runs(facts) >= 9
    unresolved = [name for name, value in facts.values.items() if value["tensor"] and not facts.is_resolved(name)]
    assert bool(unresolved) == (name in BOUNDED), unresolved


def random_step(rng, source, name):
    """Text that computes a tensor of rank 3 from another."""
    axis = rng.randrange(-3, 3)

    def index(label):
        if rng.random() < 0.6:
            return f"{label} = {ints(rng.choice([-HUGE, -7, -2, -1, 0, 1, 2, 3, 7, HUGE - 1]))}"
        return f"{label}k = {ints(rng.randrange(-3, 4))} {label} = {rng.choice(['Sub', 'Add', 'Div', 'Mod'])}" + (
            f"({label}k, {rng.choice(['ns', 'ms'])})" if rng.random() < 0.3 else f"({rng.choice(['ns', 'ms'])}, two)"
        )

    slicing = (
        f"{index(name + 's')} {index(name + 'e')} {name}a = {ints(axis)} "
        f"{name}d = {ints(rng.choice([1, 1, 2, 3, -1, -2]))} "
        f"{name} = Slice({source}, {name}s, {name}e, {name}a, {name}d)"
    )
    others = [
        f"{name} = Transpose<perm={rng.sample(range(3), 3)}>({source})",
        f"{name} = Concat<axis={axis}>({source}, {source})",
        f"{name}p = {ints(*(rng.randrange(3) for _ in range(6)))} {name} = Pad({source}, {name}p)",
        f"{name}r = {ints(*(rng.randrange(1, 3) for _ in range(3)))} {name} = Tile({source}, {name}r)",
        f"{name}t = {ints(0, 1, -1)} {name} = Reshape({source}, {name}t)",
        f"{name}u, {name} = Split<axis={axis},num_outputs=2>({source})",
    ]
    return slicing if rng.random() < 0.5 else rng.choice(others)


def test_facts_hold_in_random_chains(tool, tmp_path):
    rng = random.Random(1)
    runs = 0
    for _ in range(60):
        names = ["x", "va", "vb", "vc", "y"]
        body = " ".join(random_step(rng, source, name) for source, name in itertools.pairwise(names))
        runs += count_checked_runs(facts_of(tool, tmp_path, 18, body))
    assert runs > 600
