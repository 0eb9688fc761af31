"""Random nodes of layers. Each recipe takes a `Draw`, and gives operands, attributes and a count of results."""

import random

import numpy as np

RECIPES = {}


class Draw(random.Random):
    """Seeded choices for one node of `op` in `opset`."""

    def __init__(self, op, opset, seed):
        super().__init__(f"{op} {opset} {seed}")
        self.op, self.opset = op, opset
        self.numpy = np.random.default_rng(self.getrandbits(32))

    def sizes(self, count, low=1, high=4):
        return [self.randint(low, high) for _ in range(count)]

    def flag(self):
        return self.randint(0, 1)

    def reals(self, *shape, low=-2.0, high=2.0):
        return self.numpy.uniform(low, high, shape).astype(np.float32)

    def ints(self, *shape, low=0, high=100, dtype=np.uint8):
        return np.asarray(self.numpy.integers(low, high, shape), dtype)

    def maybe(self, value):
        return self.choice([value, None])

    def since(self, opset, value):
        return value if self.opset >= opset else None

    def scaled(self, *shape):
        """A quantized operand with its scale and zero point."""
        return [self.ints(*shape), self.reals(low=0.01, high=0.1), self.ints()]


def recipe(ops, *opsets, domain=""):
    def register(function):
        RECIPES.update({(domain, op): (function, opsets) for op in ops.split()})
        return function

    return register


def window(draw, rank, dilates=True):
    kernel = draw.sizes(rank, 1, 3)
    attributes = {"kernel_shape": kernel, "strides": draw.maybe(draw.sizes(rank, 1, 3))}
    if dilates:
        attributes["dilations"] = draw.maybe(draw.sizes(rank, 1, 2))
    if draw.flag():
        return {**attributes, "pads": [draw.randrange(size) for size in kernel * 2]}
    return {**attributes, "auto_pad": draw.choice(["VALID", "SAME_UPPER", "SAME_LOWER"])}


def convolution(draw):
    """The sizes of an operand and its weights, and the attributes."""
    rank, group = draw.randint(1, 3), draw.randint(1, 2)
    attributes = {**window(draw, rank), "group": group}
    batch, channels, filters = draw.sizes(3, 1, 2)
    weights = [filters * group, channels, *attributes["kernel_shape"]]
    attributes["kernel_shape"] = draw.maybe(attributes["kernel_shape"])
    return [batch, channels * group, *draw.sizes(rank, 2, 6)], weights, attributes


@recipe("Conv", 7, 11, 22)
def conv(draw):
    x, weights, attributes = convolution(draw)
    return [draw.reals(*x), draw.reals(*weights), draw.maybe(draw.reals(weights[0]))], attributes, 1


@recipe("ConvTranspose", 7, 11, 22)
def conv_transpose(draw):
    x, weights, attributes = convolution(draw)
    x[1], channels = weights[0], x[1]
    strides = attributes["strides"] or [1] * len(x[2:])
    attributes["output_padding"] = draw.maybe([draw.randrange(stride) for stride in strides])
    attributes["output_shape"] = draw.maybe([n * step - draw.flag() for n, step in zip(x[2:], strides, strict=True)])
    return [draw.reals(*x), draw.reals(*weights), draw.maybe(draw.reals(channels))], attributes, 1


@recipe("ConvInteger QLinearConv", 10)
def quantized_conv(draw):
    x, weights, attributes = convolution(draw)
    if draw.op == "ConvInteger":
        return [draw.ints(*x), draw.ints(*weights), draw.maybe(draw.ints()), draw.maybe(draw.ints())], attributes, 1
    bias = draw.maybe(draw.ints(weights[0], dtype=np.int32))
    return [*draw.scaled(*x), *draw.scaled(*weights), np.float32(0.5), draw.ints(), bias], attributes, 1


@recipe("MaxPool AveragePool LpPool", 7, 10, 12, 18, 19, 22)
def pool(draw):
    rank = draw.randint(1, 3)
    dilates = {"MaxPool": 10, "AveragePool": 19, "LpPool": 18}[draw.op]
    attributes = window(draw, rank, draw.opset >= dilates)
    attributes["ceil_mode"] = draw.since(18 if draw.op == "LpPool" else 10, draw.flag())
    extra = {
        "MaxPool": {"storage_order": draw.since(8, draw.flag())},
        "AveragePool": {"count_include_pad": draw.flag()},
        "LpPool": {"p": draw.randint(1, 3)},
    }
    results = 1 + (draw.op == "MaxPool" and draw.opset >= 8 and draw.flag())
    return [draw.reals(*draw.sizes(2, 1, 2), *draw.sizes(rank, 1, 7))], {**attributes, **extra[draw.op]}, results


@recipe("GlobalAveragePool GlobalMaxPool GlobalLpPool MeanVarianceNormalization", 9, 22)
def global_pool(draw):
    return [draw.reals(*draw.sizes(4, 2))], {}, 1


def regions(draw):
    corners = draw.reals(3, 2, low=-1, high=6)
    return np.hstack([corners, corners + draw.reals(3, 2, low=0, high=5)])


@recipe("MaxRoiPool", 7)
def max_roi_pool(draw):
    attributes = {"pooled_shape": draw.sizes(2), "spatial_scale": draw.choice([0.5, 1.0])}
    return [draw.reals(2, 2, 6, 7), np.hstack([np.float32([[0], [1], [1]]), regions(draw)])], attributes, 1


@recipe("RoiAlign", 10, 16)
def roi_align(draw):
    attributes = {
        "mode": draw.choice(["avg", "max"]),
        "output_height": draw.randint(1, 3),
        "sampling_ratio": draw.randint(0, 2),
        "spatial_scale": draw.choice([0.5, 1.0]),
        "coordinate_transformation_mode": draw.since(16, draw.choice([None, "output_half_pixel"])),
    }
    return [draw.reals(2, 2, 6, 7), regions(draw), np.int64([0, 1, 1])], attributes, 1


@recipe("MatMul MatMulInteger", 10, 13)
def matmul(draw):
    rows, depth, columns = draw.sizes(3)
    a = [*draw.choice([[], [rows], [2, 1, rows]]), depth]
    b = draw.choice([[depth], [depth, columns], [3, depth, columns]])
    if draw.op == "MatMulInteger":
        return [draw.ints(*a), draw.ints(*b), draw.maybe(draw.ints()), draw.maybe(draw.ints())], {}, 1
    dtype = draw.choice([np.float32, np.float64, np.int32, np.uint32, np.int64, np.uint64])
    high = 9 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max // 2
    return [draw.ints(*shape, high=high, dtype=dtype) for shape in (a, b)], {}, 1


@recipe("Gemm", 7, 9, 13)
def gemm(draw):
    rows, depth, columns = draw.sizes(3)
    attributes = {"transA": draw.flag(), "transB": draw.flag(), "alpha": draw.maybe(0.5), "beta": draw.maybe(-2.0)}
    a, b = draw.reals(rows, depth), draw.reals(depth, columns)
    bias = draw.reals(*draw.choice([[], [columns], [rows, 1]]))
    return [a.T if attributes["transA"] else a, b.T if attributes["transB"] else b, bias], attributes, 1


@recipe("Einsum", 12)
def einsum(draw):
    sizes = dict(zip("ijk.", draw.sizes(4), strict=True))
    terms = [draw.choice([".", ""]) + "".join(draw.choices("ijk", k=draw.randint(1, 3))) for _ in range(2)]
    used = sorted(set("".join(terms)) - {"."})
    kept = "." * ("." in "".join(terms)) + "".join(draw.sample(used, draw.randint(0, len(used))))
    equation = (", ".join(terms) + draw.choice(["", "->" + kept])).replace(".", "...")
    return [draw.reals(*map(sizes.get, term)) for term in terms], {"equation": equation}, 1


@recipe("Softmax LogSoftmax Hardmax LpNormalization", 7, 11, 13)
def along_an_axis(draw):
    order = draw.randint(1, 2) if draw.op == "LpNormalization" else None
    return [draw.reals(*draw.sizes(3))], {"axis": draw.maybe(draw.randint(-3, 2)), "p": order}, 1


@recipe("BatchNormalization", 7, 9, 15)
def batch_norm(draw):
    shape = draw.sizes(draw.randint(2, 4), 2)
    attributes = {"training_mode": draw.since(14, draw.flag()), "spatial": draw.flag() if draw.opset < 9 else None}
    parameters = [draw.reals(*(shape[1:] if attributes["spatial"] == 0 else shape[1:2]), low=0.1) for _ in range(4)]
    return [draw.reals(*shape), *parameters], attributes, 3 if attributes["training_mode"] else 1


@recipe("InstanceNormalization GroupNormalization", 21)
def channel_norm(draw):
    groups = draw.randint(1, 3) if draw.op == "GroupNormalization" else None
    return [draw.reals(2, 6, *draw.sizes(2, 2)), draw.reals(6), draw.reals(6)], {"num_groups": groups}, 1


@recipe("LayerNormalization RMSNormalization", 23)
def layer_norm(draw):
    shape, axis = draw.sizes(3, 3), draw.randint(-3, 2)
    return [draw.reals(*shape), draw.reals(*shape[axis:])], {"axis": axis}, 1 if "RMS" in draw.op else 3


@recipe("LRN", 7, 13)
def lrn(draw):
    return [draw.reals(*draw.sizes(4))], {"size": draw.choice([1, 3, 5]), "alpha": 0.3, "bias": draw.maybe(2.0)}, 1


@recipe("Resize", 10, 11, 13, 18, 19)
def resize(draw):
    x = draw.reals(1, 2, *draw.sizes(2, 2, 9))
    scales = np.float32([1, 1, *draw.choices([0.5, 0.6, 1, 1.5, 1.7, 2, 3], k=2)])
    mode = draw.choice(["nearest", "linear", *["cubic"] * (draw.opset > 10)])
    if draw.opset == 10:
        return [x, scales], {"mode": mode}, 1
    transforms = ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_crop_and_resize"]
    attributes = {
        "mode": mode,
        "coordinate_transformation_mode": draw.choice(transforms + ["half_pixel_symmetric"] * (draw.opset >= 19)),
        "nearest_mode": draw.choice(["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]),
        "exclude_outside": draw.flag() if mode == "cubic" else None,
        "antialias": draw.since(18, draw.flag()) if mode != "nearest" else None,
    }
    roi = np.float32([0, 0, 0.1, 0.3, 1, 1, 0.8, 1.2])
    if draw.flag():
        return [x, roi, scales], attributes, 1
    sizes, no_scales = np.int64([1, 2, *draw.sizes(2, 1, 11)]), np.float32([]) if draw.opset < 13 else None
    if draw.opset >= 18:
        attributes.update(
            axes=[draw.choice([-2, 2]), 3],
            keep_aspect_ratio_policy=draw.choice(["stretch", "not_larger", "not_smaller"]),
        )
        roi, sizes = roi[[2, 3, 6, 7]], sizes[2:]
    return [x, roi, no_scales, sizes], attributes, 1


@recipe("Upsample", 7, 9)
def upsample(draw):
    x, scales = draw.reals(1, 2, *draw.sizes(2, 2)), [1.0, 1.0, *draw.choices([1.0, 1.5, 2.0, 2.7], k=2)]
    attributes = {"mode": draw.choice(["nearest", "linear"]), "scales": scales if draw.opset < 9 else None}
    return [x, draw.since(9, np.float32(scales))], attributes, 1


@recipe("GridSample", 16, 20)
def grid_sample(draw):
    modes = ["linear", "cubic"] if draw.opset >= 20 else ["bilinear", "bicubic"]
    attributes = {
        "mode": draw.choice(["nearest", *modes]),
        "padding_mode": draw.choice(["zeros", "border", "reflection"]),
        "align_corners": draw.flag(),
    }
    rank = draw.randint(2, 3) if draw.opset >= 20 else 2
    return [draw.reals(2, 2, *draw.sizes(rank, 2)), draw.reals(2, *draw.sizes(rank), rank)], attributes, 1


@recipe("RNN GRU LSTM", 7, 14)
def recurrent(draw):
    steps, batch, depth, hidden = draw.sizes(4)
    direction = draw.choice(["forward", "reverse", "bidirectional"])
    ways, width = 1 + (direction == "bidirectional"), hidden * {"RNN": 1, "GRU": 3, "LSTM": 4}[draw.op]
    optional = [
        draw.reals(ways, 2 * width),
        draw.ints(batch, low=1, high=steps + 1, dtype=np.int32),
        draw.reals(ways, batch, hidden),
        *[draw.reals(ways, batch, hidden), draw.reals(ways, 3 * hidden)] * (draw.op == "LSTM"),
    ]
    operands = [draw.reals(steps, batch, depth), draw.reals(ways, width, depth), draw.reals(ways, width, hidden)]
    attributes = {"hidden_size": hidden, "direction": direction}
    if draw.op == "GRU":
        attributes["linear_before_reset"] = draw.flag()
    return [*operands, *map(draw.maybe, optional)], attributes, 3 if draw.op == "LSTM" else 2


@recipe("Attention", 23)
def attention(draw):
    batch, shared, group, queries, keys, width, past = draw.sizes(7, 1, 3)
    operands = [draw.reals(batch, shared * group, queries, width), *[draw.reals(batch, shared, keys, width)] * 2]
    cache = [draw.reals(batch, shared, past, width) for _ in range(2 * draw.flag())]
    mask = draw.maybe(draw.reals(queries, keys + past * bool(cache)))
    return [*operands, mask, *cache], {"is_causal": draw.flag(), "softcap": draw.maybe(2.0)}, 1 + len(cache)


@recipe("DFT", 17, 20)
def dft(draw):
    attributes = {"inverse": draw.flag(), "onesided": draw.flag()}
    parts = 1 + attributes["inverse"] if attributes["onesided"] else draw.randint(1, 2)
    return [draw.reals(2, *draw.sizes(2, 2, 7), parts), draw.maybe(np.int64(draw.randint(2, 8)))], attributes, 1


@recipe("STFT", 17)
def stft(draw):
    length = draw.randint(2, 6)
    operands = [draw.reals(2, 11, 1), np.int64(draw.randint(1, 4)), draw.maybe(draw.reals(length)), np.int64(length)]
    return operands, {"onesided": draw.flag()}, 1
