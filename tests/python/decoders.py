"""Small decoders with a cache, spelled in the ways that exporters spell them, and a loop that generates with one."""

from dataclasses import dataclass

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

LAYERS, HEADS, WIDTH, TOKENS = 2, 4, 8, 11
HIDDEN = HEADS * WIDTH
CACHES = [f"{layer}.{role}" for layer in range(LAYERS) for role in ("key", "value")]


@dataclass(frozen=True)
class Spelling:
    groups: int = 2
    rotated: int = WIDTH
    interleaved: bool = False
    # The mask holds -inf and NaN weights become 0, where otherwise it holds the lowest float.
    guarded: bool = False
    padded: bool = True
    window: int = 0
    cap: float = 0
    dtype: type = np.float32
    merged: bool = False


class Builder:
    def __init__(self, spelling, prefix):
        self.spelling, self.prefix, self.nodes = spelling, prefix, []
        self.element = helper.np_dtype_to_tensor_dtype(np.dtype(spelling.dtype))
        self.random = np.random.default_rng(0)

    def __call__(self, op, *operands, name=None, **attributes):
        inputs = [each if isinstance(each, str) else self.constant(each) for each in operands]
        name = name or f"{self.prefix}{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [name], **attributes))
        return name

    def constant(self, value):
        array = np.asarray(value)
        return self(
            "Constant",
            value=numpy_helper.from_array(array.astype(self.spelling.dtype) if array.dtype == float else array),
        )

    def linear(self, x, rows, columns):
        return self("MatMul", x, self.random.standard_normal((rows, columns)) / np.sqrt(rows))

    def size(self, x, axis):
        return self("Gather", self("Shape", x), [axis])

    def norm(self, x):
        wide = self("Cast", x, to=TensorProto.FLOAT)
        square = self("ReduceMean", self("Pow", wide, np.float32(2)), [-1])
        normalized = self("Div", wide, self("Sqrt", self("Add", square, np.float32(1e-5))))
        return self("Mul", self.random.uniform(0.5, 1.5, HIDDEN), self("Cast", normalized, to=self.element))

    def mask(self, past):
        start = self("Squeeze", past)
        end = self("Add", start, self("Squeeze", self.size("input_ids", 1)))
        keys, queries = self("Range", 0, end, 1), self("Unsqueeze", self("Range", start, end, 1), [0, 1, 3])
        sees = self("LessOrEqual", keys, queries)
        if self.spelling.window:
            sees = self("And", sees, self("Greater", keys, self("Sub", queries, self.spelling.window)))
        if self.spelling.padded:
            sees = self("And", sees, self("Unsqueeze", self("Cast", "attention_mask", to=TensorProto.BOOL), [1, 2]))
        return sees

    def tables(self):
        positions = self("Unsqueeze", self("Cast", "position_ids", to=TensorProto.FLOAT), [1, 3])
        angles = self("Mul", positions, (0.5 ** np.arange(self.spelling.rotated // 2)).astype(np.float32))
        if self.spelling.interleaved:
            angles = self("Reshape", self("Tile", self("Unsqueeze", angles, [-1]), [1, 1, 1, 1, 2]), [0, 0, 0, -1])
        else:
            angles = self("Concat", angles, angles, axis=-1)
        return [self("Cast", self(op, angles), to=self.element) for op in ("Cos", "Sin")]

    def rotate(self, whole, cos, sin):
        width = self.spelling.rotated
        x = self("Slice", whole, [0], [width], [3])
        if self.spelling.interleaved:
            first, second = (self("Slice", x, [start], [width], [3], [2]) for start in (0, 1))
            pairs = self("Concat", *(self("Unsqueeze", each, [-1]) for each in (self("Neg", second), first)), axis=-1)
            turned = self("Reshape", pairs, [0, 0, 0, width])
        else:
            first, second = (self("Slice", x, [start], [start + width // 2], [3]) for start in (0, width // 2))
            turned = self("Concat", self("Neg", second), first, axis=-1)
        rotated = self("Add", self("Mul", x, cos), self("Mul", turned, sin))
        return (
            rotated if width == WIDTH else self("Concat", rotated, self("Slice", whole, [width], [WIDTH], [3]), axis=-1)
        )

    def repeat(self, x):
        copies = self("Expand", self("Unsqueeze", x, [2]), [1, 1, self.spelling.groups, 1, 1])
        return self("Reshape", copies, self("Concat", self.size(x, 0), [HEADS], self.size(x, 2), [WIDTH], axis=0))

    def attend(self, queries, keys, values, sees):
        spelling, keys = self.spelling, self.repeat(keys)
        transposed = self("Transpose", keys, perm=[0, 1, 3, 2])
        scores = self("MatMul", self("Mul", queries, WIDTH**-0.25), self("Mul", transposed, WIDTH**-0.25))
        if spelling.cap:
            scores = self("Mul", self("Tanh", self("Div", scores, spelling.cap)), spelling.cap)
        fill = -np.inf if spelling.guarded else float(np.finfo(spelling.dtype).min)
        mask = self("Where", self("Slice", sees, [0], self.size(keys, 2), [3]), 0.0, fill)
        weights = self("Softmax", self("Add", scores, mask), axis=-1)
        if spelling.guarded:
            weights = self("Where", self("IsNaN", weights), 0.0, weights)
        return self("Transpose", self("MatMul", weights, self.repeat(values)), perm=[0, 2, 1, 3])

    def decode(self, has_past):
        """The names of the logits and of the present caches."""
        x = self("Gather", self.random.standard_normal((TOKENS, HIDDEN)), "input_ids")
        sees = self.mask(self.size("past.0.key", 2) if has_past else self.constant([0]))
        tables, presents = self.tables(), []
        for layer in range(LAYERS):
            rows, split = self.norm(x), self("Concat", self.size(x, 0), self.size(x, 1), [-1, WIDTH], axis=0)
            queries, keys, values = (
                self(
                    "Transpose", self("Reshape", self.linear(rows, HIDDEN, HIDDEN // groups), split), perm=[0, 2, 1, 3]
                )
                for groups in (1, self.spelling.groups, self.spelling.groups)
            )
            for role, fresh in (("key", self.rotate(keys, *tables)), ("value", values)):
                past = [f"past.{layer}.{role}"] if has_past else []
                presents.append(self("Concat", *past, fresh, axis=2, name=f"{self.prefix}present.{layer}.{role}"))
            heads = self.attend(self.rotate(queries, *tables), *presents[-2:], sees)
            joined = self("Reshape", heads, self("Concat", self.size(x, 0), self.size(x, 1), [-1], axis=0))
            x = self("Add", x, self.linear(joined, HIDDEN, HIDDEN))
        return [self("Identity", self.linear(self.norm(x), HIDDEN, TOKENS), name=f"{self.prefix}logits"), *presents]


def decoder(spelling):
    info = helper.make_tensor_value_info
    main = Builder(spelling, "")
    cache = ["batch", HEADS // spelling.groups, "past", WIDTH]
    inputs = [info(name, TensorProto.INT64, ["batch", "new"]) for name in ("input_ids", "position_ids")]
    inputs += [info("attention_mask", TensorProto.INT64, ["batch", "all"])] * spelling.padded
    inputs += [info(f"past.{name}", main.element, cache) for name in CACHES]

    def results(names):
        shapes = [["batch", "new", TOKENS], *[[*cache[:2], "all", WIDTH]] * len(CACHES)]
        return [info(name, main.element, shape) for name, shape in zip(names, shapes, strict=True)]

    names = ["logits", *(f"present.{name}" for name in CACHES)]
    if spelling.merged:
        inputs.append(info("use_cache", TensorProto.BOOL, [1]))
        branches = {}
        for branch in ("then_branch", "else_branch"):
            inner = Builder(spelling, branch)
            outputs = results(inner.decode(branch == "then_branch"))
            branches[branch] = helper.make_graph(inner.nodes, branch, [], outputs)
        main.nodes.append(helper.make_node("If", ["use_cache"], names, **branches))
    else:
        main.decode(True)
    graph = helper.make_graph(main.nodes, "decoder", inputs, results(names))
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 18)])
    onnx.checker.check_model(model)
    return model


def step_inputs(session, mask, count, caches):
    """For the last `count` positions of the mask."""
    total = mask.shape[1]
    feeds = {
        "input_ids": np.random.default_rng(total).integers(0, TOKENS, (len(mask), count)),
        "position_ids": np.maximum(mask.cumsum(1) - 1, 0)[:, -count:],
        "attention_mask": mask,
        "use_cache": np.array([total > count]),
        **{f"past.{name}": cache for name, cache in zip(CACHES, caches, strict=True)},
    }
    return {value.name: feeds[value.name] for value in session.get_inputs()}


def generate(session, spelling, mask, pieces):
    """All outputs of each step. The mask covers all steps, each of which feeds the next piece of it."""
    mask, total, steps = np.array(mask), 0, []
    caches = [np.zeros((len(mask), HEADS // spelling.groups, 0, WIDTH), spelling.dtype)] * len(CACHES)
    for count in pieces:
        total += count
        steps.append(session.run(None, step_inputs(session, mask[:, :total], count, caches)))
        caches = steps[-1][1:]
    return steps
