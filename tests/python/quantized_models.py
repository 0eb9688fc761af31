"""Small models with seeded weights, and what the tests of --quantize ask about their results."""

import json

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper, parser

HEADER = '<ir_version: 8, opset_import: ["": {opset}{vendor}]>\n'


def normal(*sizes, seed=0, fan_in=None):
    numbers = np.random.default_rng([seed, *sizes]).standard_normal(sizes)
    return (numbers / np.sqrt(fan_in or sizes[0])).astype(np.float32)


def kernel(*sizes, seed=0):
    return normal(*sizes, seed=seed, fan_in=np.prod(sizes[1:]) / 2)


def build(text, opset=17, **constants):
    """`text` is a graph in ONNX's own syntax, without its name."""
    vendor = ', "com.microsoft": 1' if "com.microsoft" in text else ""
    model = parser.parse_model(f"{HEADER.format(opset=opset, vendor=vendor)}graph {text}")
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(array), name) for name, array in constants.items()
    )
    return model


def product(weight, opset=17):
    rows, columns = weight.shape
    return build(f"(float[n,{rows}] x) => (float[n,{columns}] y) {{ y = MatMul(x, w) }}", opset, w=weight)


def perceptron(layers=6, width=128):
    steps = [f"p{n} = MatMul(h{n}, w{n}) h{n + 1} = Tanh(p{n})" for n in range(layers)]
    weights = {f"w{n}": normal(width, width, seed=n) for n in range(layers)}
    return build(f"(float[n,{width}] h0) => (float[n,{width}] h{layers}) {{ {' '.join(steps)} }}", **weights)


def decoder(head="Transpose", width=256):
    """One block with a cache. Its head is the embedding: through a Transpose, or as a transposed copy."""
    table = normal(300, width, fan_in=1)
    constants = {"table": table, "gain": 1 + normal(width, fan_in=25), "heads": np.array([0, 1, -1, width])}
    constants |= {"up": normal(width, 2 * width), "down": normal(2 * width, width)}
    if head == "copy":
        constants["head"] = table.T.copy()
    text = f"""(int64[1,n] ids, float[1,1,p,{width}] past) => (float[1,n,300] logits, float[1,1,t,{width}] present) {{
        e = Gather(table, ids)  n = LayerNormalization(e, gain)  u = MatMul(n, up)  r = Relu(u)  d = MatMul(r, down)
        s = Add(e, d)  k = Reshape(s, heads)  present = Concat <axis = 2> (past, k)
        {"head = Transpose(table)" if head == "Transpose" else ""}  logits = MatMul(s, head) }}"""
    return build(text, **constants)


def decoder_feed(seed=0, width=256):
    ids = np.random.default_rng(seed).integers(0, 300, (1, 20 + seed))
    return {"ids": ids, "past": np.zeros((1, 1, seed, width), np.float32)}


def residual_network(channels=64, opset=11):
    text = """(float[1,3,h,w] x) => (float[1,10] y) {
        a = Conv <pads = [1,1,1,1]> (x, stem)  b = Relu(a)  c = MaxPool <kernel_shape = [2,2], strides = [2,2]> (b)
        d = Conv <pads = [1,1,1,1]> (c, first, bias)  e = Relu(d)  f = Conv <pads = [1,1,1,1]> (e, second, bias2)
        g = Add(f, c)  i = Relu(g)  j = GlobalAveragePool(i)  k = Flatten(j)  y = Gemm <transB = 1> (k, last, shift) }"""
    weights = {name: kernel(channels, channels, 3, 3, seed=seed) for seed, name in enumerate(["first", "second"])}
    biases = {"bias": normal(channels), "bias2": normal(channels, seed=1), "shift": normal(10)}
    return build(text, opset, stem=kernel(channels, 3, 3, 3), last=kernel(10, channels), **weights, **biases)


def image(seed=0):
    return {"x": normal(1, 3, 16 + 2 * seed, 20, seed=seed)}


def run(path, feed, optimizes=True):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    if not optimizes:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options).run(None, feed)


def relative_error(expected, actual):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    return np.linalg.norm(actual.astype(float) - expected) / np.linalg.norm(expected.astype(float))


def all_nodes(graph):
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from all_nodes(attribute.g)


def write_samples(folder, feeds):
    paths = [folder / f"sample{index}.npz" for index in range(len(feeds))]
    for path, feed in zip(paths, feeds, strict=True):
        np.savez(path, **feed)
    return ["--inputs-from", ",".join(map(str, paths))] if feeds else []


class Quantized:
    def __init__(self, program, folder, model, mode, *options, samples=()):
        self.source, self.target = folder / "in.onnx", folder / "out.onnx"
        onnx.save(model, self.source)
        flags = ["--quantize", mode, "--json", *options, *write_samples(folder, samples)]
        self.report = json.loads(program("optimize", self.source, self.target, *flags).stdout)
        self.record = self.report["quantization"]
        self.schemes = [layer["scheme"] for layer in self.record["layers"]]
        self.model = onnx.load(self.target)
        onnx.checker.check_model(self.model, full_check=True)
        assert [*self.model.graph.input, *self.model.graph.output] == [*model.graph.input, *model.graph.output]
        self.operators = [node.op_type for node in all_nodes(self.model.graph)]
        self.size = self.target.stat().st_size / self.source.stat().st_size

    def error(self, feed):
        """The larger of those with the runtime's optimizer on and off."""
        expected = run(self.source, feed)[0]
        return max(relative_error(expected, run(self.target, feed, optimizes)[0]) for optimizes in (True, False))

    def constants(self, element_type):
        tensors = self.model.graph.initializer
        return [numpy_helper.to_array(tensor) for tensor in tensors if tensor.data_type == element_type]

    def attribute(self, operator, name):
        nodes = [node for node in all_nodes(self.model.graph) if node.op_type == operator]
        return [helper.get_node_attr_value(node, name) for node in nodes]
