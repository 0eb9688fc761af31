"""Grows a graph step by step. The runtime runs each step at once, so only valid ones stay, and later steps can choose
their operands and attributes from real shapes."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .protos import Array, Size, constant_node, declare, names_read
from .runtime import ORDINARY, SIZE_NAMES, RuntimeRefusal, Session, special_numbers

MAX_ELEMENTS = 70_000
DTYPES = [np.dtype(name) for name in ["f4"] * 14 + ["f2", "f8", "f8", "i4", "i8", "i8", "u1", "i1", "?"]]
PLAIN_NUMBERS = (0, 0, 1, 1, -1, 2, 0.5, 3, 6, -0.0, -2, 1e-9, 1.0001, 0.25)

#: From these opsets on, the attributes are operands, in this order.
MOVED_ATTRIBUTES = {
    "Slice": (10, ("starts", "ends", "axes", "steps")),
    "Pad": (11, ("pads", "value")),
    "Clip": (11, ("min", "max")),
    "Squeeze": (13, ("axes",)),
    "Unsqueeze": (13, ("axes",)),
    "Split": (13, ("split",)),
    "ReduceSum": (13, ("axes",)),
}


class Unsuitable(Exception):
    """This step does not fit the graph."""


@dataclass
class Tensor:
    name: str
    #: Its elements in two runs at different sizes.
    runs: tuple[Array, Array]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.runs[0].shape

    @property
    def rank(self) -> int:
        return self.runs[0].ndim

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.runs[0].dtype

    def is_dynamic(self, axis: int) -> bool:
        return self.runs[1].ndim != self.rank or self.runs[1].shape[axis] != self.shape[axis]


Operand = Tensor | str | None


@dataclass
class Builder:
    random: random.Random
    opset: int
    nodes: list[onnx.NodeProto] = field(default_factory=list)
    inputs: list[onnx.ValueInfoProto] = field(default_factory=list)
    defaults: list[onnx.TensorProto] = field(default_factory=list)
    functions: list[onnx.FunctionProto] = field(default_factory=list)
    domains: dict[str, int] = field(default_factory=dict)
    #: What later steps may read, oldest first.
    pool: list[Tensor] = field(default_factory=list)
    #: Results that are to stay unused.
    hidden: set[str] = field(default_factory=set)
    serial: int = 0

    def __post_init__(self) -> None:
        self.settings = self.random.choice([ORDINARY[:2]] * 4 + [ORDINARY[2:4]])
        self.numbers = np.random.default_rng(self.random.getrandbits(32))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one_of(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def name(self, prefix: str = "v") -> str:
        self.serial += 1
        return f"{prefix}{self.serial}"

    def add_input(self, dtype: np.dtype[Any], shape: Sequence[Size]) -> Tensor:
        value = declare(f"x{len(self.inputs)}", dtype, shape)
        self.inputs.append(value)
        self.pool.append(Tensor(value.name, (self.settings[0].feed(value), self.settings[1].feed(value))))
        return self.pool[-1]

    def random_input(self, rank: int) -> Tensor:
        sizes = (1, 1, 2, 2, 3, 4, 4, 6, *self.one_of((), SIZE_NAMES, SIZE_NAMES, ("n", "n", "m", None), (0, "n")))
        return self.add_input(self.one_of(*DTYPES), [self.one_of(*sizes) for _ in range(rank)])

    def pick(self, fits: Callable[[Tensor], bool] = lambda _: True) -> Tensor:
        """Mostly the newest, as rules look for chains."""
        fitting = [tensor for tensor in self.pool if fits(tensor)]
        if not fitting:
            raise Unsuitable
        return fitting[-1] if self.chance(0.7) else self.random.choice(fitting)

    def constant(self, elements: Any, dtype: Any = np.int64) -> str:
        self.nodes.append(constant_node(numpy_helper.from_array(np.asarray(elements).astype(dtype), self.name("c"))))
        return str(self.nodes[-1].output[0])

    def elements(self, dtype: np.dtype[Any], shape: Sequence[int]) -> Array:
        """Random, uniform or nearly so, and at times special."""
        array = np.full(shape, self.one_of(*PLAIN_NUMBERS))
        if self.chance(0.5):
            array = np.asarray(self.numbers.standard_normal(shape) * (1 if dtype.kind == "f" else 3))
        array = (array if dtype.kind == "f" else array.astype(np.int64)).astype(dtype)
        if array.size and self.chance(0.06):
            array.flat[self.one_of(slice(None), array.size - 1)] = self.one_of(*special_numbers(dtype))
        return array

    def weight(self, dtype: np.dtype[Any], shape: Sequence[int]) -> str:
        return self.constant(self.numbers.standard_normal(shape) * (0.7 if dtype.kind == "f" else 2), dtype)

    def node(self, op: str, operands: Sequence[Operand], results: int, /, **attributes: Any) -> list[str]:
        """An attribute of None is left out. One that is an operand in this opset becomes that."""
        names = [operand.name if isinstance(operand, Tensor) else operand or "" for operand in operands]
        since, moved = MOVED_ATTRIBUTES.get(op, (18, ("axes",) if op.startswith("Reduce") else ()))
        for key in moved if self.opset >= since else ():
            value = attributes.pop(key, None)
            dtype = operands[0].dtype if isinstance(value, float) and isinstance(operands[0], Tensor) else np.int64
            names.append("" if value is None else self.constant(value, dtype))
        while names and not names[-1]:
            names.pop()
        outputs = [self.name() for _ in range(results)]
        given = {key: value for key, value in attributes.items() if value not in (None, [])}
        self.nodes.append(helper.make_node(op, names, outputs, **given))
        return outputs

    def op(self, op: str, /, *operands: Operand, **attributes: Any) -> str:
        return self.node(op, operands, 1, **attributes)[0]

    def model(self, graph: onnx.GraphProto, ir_version: int = 10) -> onnx.ModelProto:
        opsets = [helper.make_opsetid(domain, version) for domain, version in {"": self.opset, **self.domains}.items()]
        return onnx.ModelProto(graph=graph, ir_version=ir_version, opset_import=opsets, functions=self.functions)

    def attempt(self, step: Callable[["Builder"], object]) -> bool:
        """Keeps what `step` adds if it runs."""
        lists: list[list[Any]] = [self.nodes, self.inputs, self.defaults, self.functions, self.pool]
        lengths = [len(each) for each in lists]
        try:
            step(self)
            self._run(self.nodes[lengths[0] :])
        except (Unsuitable, RuntimeRefusal):
            for each, length in zip(lists, lengths, strict=True):
                del each[length:]
            return False
        return True

    def _run(self, nodes: list[onnx.NodeProto]) -> None:
        known = {tensor.name for tensor in self.pool} | self.hidden
        results = [name for node in nodes if node.op_type != "Constant" for name in node.output if name]
        if known.issuperset(results):
            return
        read = set(names_read(nodes)) - set(results)
        operands = [tensor for tensor in self.pool if tensor.name in read]
        inputs = [declare(tensor.name, tensor.dtype, None) for tensor in operands]
        outputs = [onnx.ValueInfoProto(name=name) for name in results]
        session = Session(self.model(helper.make_graph(nodes, "step", inputs, outputs)).SerializeToString())
        first = session.run({tensor.name: tensor.runs[0] for tensor in operands})
        try:
            second = session.run({tensor.name: tensor.runs[1] for tensor in operands})
        except RuntimeRefusal:
            # Some graphs run at few sizes, which is what lets inference narrow them.
            if self.chance(0.7):
                raise
            second = first
        for name, *runs in zip(results, first, second, strict=True):
            if isinstance(runs[0], np.ndarray) and runs[0].dtype.kind in "fiub" and name not in known:
                if max(runs[0].size, runs[1].size) > MAX_ELEMENTS:
                    raise Unsuitable
                self.pool.append(Tensor(name, (runs[0], runs[1])))
