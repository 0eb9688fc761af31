"""Random TFLite models that are full of what the rules look for, and of near misses."""

import math
import random
from dataclasses import dataclass

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from tflite_models import Subgraph, add_buffer, new_model

#: An open size. Only one axis of a value has it.
OPEN = -1
PARAMETERS = [(0.05, -3), (0.05, -3), (0.05, -3), (0.11, 20), (0.023529412, -128)]


@dataclass
class Value:
    index: int
    shape: tuple
    #: The scale and zero point of an int8 value.
    parameters: tuple | None


def quantization(parameters):
    return parameters and schema.QuantizationParametersT(scale=[parameters[0]], zeroPoint=[parameters[1]])


class Grower:
    """Each method whose name starts with `add_` appends operators that read `x`, or gives None."""

    def __init__(self, model, chance, name):
        self.graph, self.chance, self.values = Subgraph(model, name), chance, []

    def new(self, shape, parameters, define=None):
        fields = {"shapeSignature": list(shape)} if OPEN in shape else {}
        name, kind = f"t{len(self.graph.table.tensors)}", "int8" if parameters else "float32"
        index = (define or self.graph.tensor)(
            name, map(abs, shape), kind, quantization=quantization(parameters), **fields
        )
        self.values.append(Value(index, tuple(shape), parameters))
        return self.values[-1]

    def op(self, name, operands, shape, parameters, options=None):
        result = self.new(shape, parameters)
        version = {"TRANSPOSE": 4, "DEQUANTIZE": 2}.get(name, 1)
        self.graph.op(name, [getattr(each, "index", each) for each in operands], result.index, options, version)
        return result

    def ints(self, elements):
        return self.graph.constant("ints", elements, "int32")

    def weights(self, shape, parameters, axis=None):
        """Few seeds make them, so that many are equal. Equal ones may share a buffer."""
        numbers = np.random.default_rng(self.chance.randrange(3)).integers(-100, 100, shape)
        array = numbers.astype(np.int8) if parameters else (numbers / 128).astype(np.float32)
        table = quantization(parameters)
        if parameters and axis is not None:
            table.scale = [parameters[0] * (1 + channel / 4) for channel in range(shape[axis])]
            table.zeroPoint, table.quantizedDimension = [0] * shape[axis], axis
        model = self.graph.model
        equal = [at for at, each in enumerate(model.buffers) if at and bytes(each.data) == array.tobytes()]
        buffer = equal[0] if equal and self.maybe() else add_buffer(model, array.tobytes())
        return self.graph.tensor("w", shape, array.dtype.name, buffer=buffer, quantization=table)

    def maybe(self):
        return self.chance.random() < 0.5

    def like(self, x):
        return x.parameters and self.chance.choice([x.parameters, self.chance.choice(PARAMETERS)])

    def activation(self):
        return self.chance.choice([0, 0, 0, 1, 3])

    def add_transpose(self, x):
        order = self.chance.sample(range(len(x.shape)), len(x.shape))
        if len(order) == 4 and self.maybe():
            order = self.chance.choice([[0, 3, 1, 2], [0, 2, 3, 1]])
        return self.transpose(x, order)

    def transpose(self, x, order):
        return self.op("TRANSPOSE", [x, self.ints(order)], [x.shape[axis] for axis in order], x.parameters)

    def add_between_transposes(self, x):
        order = self.chance.sample(range(len(x.shape)), len(x.shape))
        y = self.transpose(x, order)
        for _ in range(self.chance.randrange(3)):
            step = self.chance.choice([self.add_unary, self.add_binary, self.add_pad, self.add_concatenation])
            y = step(y) or y
        return self.transpose(y, np.argsort(order))

    def add_reshape(self, x):
        shape, axis = list(x.shape), self.chance.randrange(len(x.shape))
        if len(shape) > 1 and shape[axis] == 1:
            del shape[axis]
            return self.op("SQUEEZE", [x], shape, x.parameters, schema.SqueezeOptionsT([axis]))
        if len(shape) < 4 and self.maybe():
            return self.op("EXPAND_DIMS", [x, self.ints(axis)], [*shape[:axis], 1, *shape[axis:]], x.parameters)
        if axis > 0 and OPEN not in shape[axis - 1 : axis + 1] and self.maybe():
            shape[axis - 1 : axis + 1] = self.chance.choice(
                [[shape[axis - 1] * shape[axis]], [shape[axis], shape[axis - 1]]]
            )
        return self.op("RESHAPE", [x, self.ints(shape)], shape, x.parameters)

    def add_unary(self, x):
        names = ["RELU", "RELU6", "RELU_N1_TO_1", "HARD_SWISH"] + (
            [] if x.parameters else ["NEG", "ABS", "TANH", "CAST"]
        )
        name = self.chance.choice(names)
        for _ in range(self.chance.choice([1, 1, 2])):
            x = self.op(name, [x], x.shape, self.like(x))
        return x

    def add_binary(self, x):
        peers = [each for each in self.values if each.shape == x.shape and bool(each.parameters) == bool(x.parameters)]
        shape = [size if size != OPEN and self.maybe() else 1 for size in x.shape][
            self.chance.randint(0, len(x.shape)) :
        ]
        other = self.chance.choice(peers) if self.chance.random() < 0.3 else self.weights(shape, self.like(x))
        name = self.chance.choice(["Add", "Mul", "Sub"])
        options = getattr(schema, f"{name}OptionsT")(self.activation())
        return self.op(name.upper(), self.chance.sample([x, other], 2), x.shape, self.like(x), options)

    def pad(self, x, amounts, name="PAD"):
        shape = [size + sum(pair) for size, pair in zip(x.shape, amounts, strict=True)]
        return self.op(name, [x, self.ints(amounts)], shape, x.parameters)

    def add_pad(self, x):
        most = self.chance.randrange(2)
        return self.pad(x, [[self.chance.randint(0, most * (size != OPEN)) for _ in "ab"] for size in x.shape])

    def add_slice(self, x):
        cut = self.maybe()
        begin = [int(cut and size > 1 and self.maybe()) for size in x.shape]
        shape = [size - first for size, first in zip(x.shape, begin, strict=True)]
        if self.maybe():
            return self.op("SLICE", [x, self.ints(begin), self.ints(shape)], shape, x.parameters)
        operands = [x, self.ints(begin), self.ints([0] * len(shape)), self.ints([1] * len(shape))]
        return self.op("STRIDED_SLICE", operands, shape, x.parameters, schema.StridedSliceOptionsT(endMask=15))

    def add_concatenation(self, x):
        axis = self.chance.randrange(len(x.shape))
        peers = [each for each in self.values if (each.shape, each.parameters) == (x.shape, x.parameters)]
        parts = [x] if x.shape[axis] == OPEN or self.maybe() else [x, self.chance.choice(peers)]
        shape = [size * len(parts) if at == axis else size for at, size in enumerate(x.shape)]
        return self.op("CONCATENATION", parts, shape, x.parameters, schema.ConcatenationOptionsT(axis - len(shape)))

    def add_tile(self, x):
        repeats = [1 + (size == 1 and self.maybe()) for size in x.shape]
        return self.op("TILE", [x, self.ints(repeats)], np.multiply(x.shape, repeats).tolist(), x.parameters)

    def add_reduction(self, x):
        axis, keeps = self.chance.randrange(len(x.shape)), len(x.shape) == 1 or self.maybe()
        shape = [*x.shape[:axis], *[1] * keeps, *x.shape[axis + 1 :]]
        name = self.chance.choice(["MEAN", "REDUCE_MAX"])
        return self.op(name, [x, self.ints([axis])], shape, x.parameters, schema.ReducerOptionsT(keeps))

    def add_conversion(self, x):
        if x.parameters and self.maybe():
            x = self.op("DEQUANTIZE", [x], x.shape, None)
        if not self.quantizes or (not x.parameters and self.maybe()):
            return x
        return self.op("QUANTIZE", [x], x.shape, self.chance.choice(PARAMETERS))

    def add_widened_weight(self, x):
        """Per-channel integers, which are widened and then transposed at run time."""
        if x.parameters or len(x.shape) < 2 or OPEN in x.shape[-2:]:
            return None
        shape = x.shape[:-3:-1]
        wide = self.op("DEQUANTIZE", [self.weights(shape, (0.01, 0), self.chance.randrange(2))], shape, None)
        return self.op("ADD", [x, self.transpose(wide, [1, 0])], x.shape, None, schema.AddOptionsT())

    def layer_operands(self, x, shape, axis):
        channels = shape[axis]
        weights = self.weights(shape, x.parameters and (0.002, 0), axis)
        if not x.parameters:
            return [x, weights, self.weights([channels], None)]
        scales = [x.parameters[0] * scale for scale in self.graph.table.tensors[weights].quantization.scale]
        table = schema.QuantizationParametersT(scale=scales, zeroPoint=[0] * channels)
        return [x, weights, self.graph.constant("bias", range(channels), "int32", quantization=table)]

    def add_convolution(self, x):
        if len(x.shape) != 4 or OPEN in x.shape[1:]:
            return None
        window, stride, dilation = (self.chance.choice(sizes) for sizes in ([1, 2, 3, 3], [1, 1, 2], [1, 1, 1, 2]))
        extent = (window - 1) * dilation + 1
        before = self.chance.choice([(extent - 1) // 2, max(extent - stride, 0) // 2, extent // 2])
        x = self.pad(x, [[0, 0], *[[before, extent - 1 - before]] * 2, [0, 0]])
        shape = [x.shape[0], *((size - extent) // stride + 1 for size in x.shape[1:3]), x.shape[3]]
        fields = {"strideW": stride, "strideH": stride, "dilationWFactor": dilation, "dilationHFactor": dilation}
        fields |= {"padding": schema.Padding.VALID, "fusedActivationFunction": self.activation()}
        if self.maybe():
            operands = self.layer_operands(x, [1, window, window, shape[3]], 3)
            options = schema.DepthwiseConv2DOptionsT(depthMultiplier=1, **fields)
            return self.op("DEPTHWISE_CONV_2D", operands, shape, self.like(x), options)
        operands = self.layer_operands(x, [3, window, window, shape[3]], 0)
        return self.op("CONV_2D", operands, [*shape[:3], 3], self.like(x), schema.Conv2DOptionsT(**fields))

    def add_dense(self, x):
        if x.shape[-1] == OPEN:
            return None
        options = schema.FullyConnectedOptionsT(self.activation(), keepNumDims=True)
        operands = self.layer_operands(x, [4, x.shape[-1]], 0)
        return self.op("FULLY_CONNECTED", operands, [*x.shape[:-1], 4], self.like(x), options)

    def add_call(self, x):
        """An IF on the data, or a WHILE of two rounds."""
        if self.graph.table.name != "main" or x.parameters:
            return None
        first = len(self.graph.model.subgraphs)
        one, other = (Grower(self.graph.model, self.chance, "inner") for _ in "ab")
        loops = self.maybe()
        counters = [each.graph.input("i", [1], "int32") for each in (one, other) if loops]
        ends = [each.new(x.shape, None, each.graph.input) for each in (one, other)]
        body = one.add_unary(one.add_binary(ends[0])).index
        if loops:
            one.graph.returns(
                one.graph.op("ADD", [counters[0], one.ints([1])], one.graph.tensor("j", [1], "int32")), body
            )
            other.graph.returns(
                other.graph.op("LESS", [counters[1], other.ints([2])], other.graph.tensor("on", [1], "bool"))
            )
            y = self.new(x.shape, None)
            results = [self.graph.tensor("rounds", [1], "int32"), y.index]
            self.graph.op("WHILE", [self.ints([0]), x.index], results, schema.WhileOptionsT(first + 1, first))
            return y
        one.graph.returns(body)
        other.graph.returns(other.add_unary(ends[1]).index)
        condition = self.graph.constant("which", [self.maybe()], "bool")
        return self.op("IF", [condition, x], x.shape, None, schema.IfOptionsT(first, first + 1))

    def grow(self, count):
        self.quantizes = self.maybe()
        shape = [self.chance.choice([1, 2, OPEN]), *(self.chance.choice([1, 3, 4, 4, 5]) for _ in range(3))]
        x = self.new(shape, PARAMETERS[0] if self.quantizes and self.maybe() else None, self.graph.input)
        steps = [getattr(self, name) for name in dir(self) if name.startswith("add_")]
        steps += [self.add_convolution, self.add_unary, self.add_binary] * 2
        for _ in range(count):
            source = x if self.chance.random() < 0.8 else self.chance.choice(self.values)
            if abs(math.prod(source.shape)) < 4000:
                x = self.chance.choice(steps)(source) or x
        others = self.chance.sample(self.values, min(self.chance.randrange(3), len(self.values)))
        self.graph.returns(*dict.fromkeys(each.index for each in [x, *others]))


def random_model(seed):
    """Each of its one or two signatures has a subgraph of its own."""
    model, chance = new_model(), random.Random(seed)
    model.signatureDefs = []
    for name in ["main", "second"][: chance.choice([1, 1, 2])]:
        number, grower = len(model.subgraphs), Grower(model, chance, name)
        grower.grow(chance.randint(3, 14))
        table = grower.graph.table
        sides = (table.inputs, table.outputs)
        ends = ([schema.TensorMapT(f"end{at}", index) for at, index in enumerate(side)] for side in sides)
        model.signatureDefs.append(schema.SignatureDefT(*ends, name, number))
    return model
