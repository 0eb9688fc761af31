"""Random edits of ONNX and TFLite models. Most make no sense, and must be refused."""

import math
from dataclasses import dataclass

import onnx
from ai_edge_litert import schema_py_generated as schema
from tflite_models import NAMES

INTEGERS = [-3, -2, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 7]
REALS = [-1, 0, 0.25, 1, 1, 2]
ONNX_TYPES = {1: "f32", 2: "u8", 3: "i8", 6: "i32", 7: "i64", 9: "bool", 10: "f16", 11: "f64"}
TFLITE_TYPES = {0: "f32", 2: "i32", 3: "u8", 4: "i64", 6: "bool", 7: "i16", 9: "i8"}
KINDS = {1: "float", 2: "int", 3: "string", 4: "tensor", 6: "floats", 7: "ints", 8: "strings"}


@dataclass
class Node:
    operator: str
    inputs: list
    outputs: list


class Editor:
    """Each method whose name starts with `try_` gives the edits of one step."""

    def __init__(self, chance, nodes, inputs, names):
        """`inputs` has the element type and sizes of each input by name."""
        self.chance, self.nodes, self.inputs, self.names = chance, nodes, inputs, names
        self.pick = chance.choice

    def step(self):
        return self.pick([getattr(self, name) for name in dir(self) if name.startswith("try_")])()

    def shape(self, like):
        sizes, chance = list(like), self.chance.random()
        if chance < 0.45 and sizes:
            sizes[self.chance.randrange(len(sizes))] = self.pick([1, 2, 3, 4, 5, 6])
        elif chance < 0.6:
            sizes.insert(self.chance.randint(0, len(sizes)), self.pick([1, 2, 3]))
        elif chance < 0.75:
            sizes = sizes[: self.chance.randrange(len(sizes) + 1)]
        return sizes

    def tensor(self, kind, shape):
        pool = REALS if kind[0] == "f" else [0, 1] if kind in ("bool", "u8") else INTEGERS
        return {"type": kind, "shape": shape, "elements": [self.pick(pool) for _ in range(math.prod(shape))]}

    def small_tensor(self):
        return self.tensor(self.pick(self.operand_types), self.pick([[], [], [1], [1], [2], [3], [4], [2, 2], [4, 2]]))

    def attribute(self, kind, words):
        if kind == "tensor":
            return self.small_tensor()
        pool = {"i": INTEGERS, "f": REALS, "s": [*words, "nonsense"]}[kind[0]]
        return [self.pick(pool) for _ in range(self.pick([1, 2, 2, 3, 4]))] if kind[-1] == "s" else self.pick(pool)

    def try_input_type(self):
        name, (kind, sizes) = self.pick(list(self.inputs.items()))
        kind = kind if self.chance.random() < 0.8 else self.pick(self.operand_types)
        return [{"kind": "setInput", "value": name, "type": f"{kind}{self.shape(sizes)}"}]

    def try_weight(self):
        name, (kind, sizes) = self.pick(list(self.inputs.items()))
        shape = self.shape(sizes) if math.prod(sizes) < 200 else [2]
        return [{"kind": "setWeight", "value": name, "tensor": self.tensor(kind, shape)}]

    def try_attribute(self):
        node = self.pick(self.nodes)
        name, (kind, words) = self.pick(list(self.attributes_of(node.operator).items()) or [("none", ("int", []))])
        value = self.attribute(kind, words) if self.chance.random() < 0.9 else None
        return [{"kind": "setAttribute", "node": node.outputs[0], "name": name, "value": value}]

    def try_operand(self):
        node = self.pick(self.nodes)
        edit = {"kind": "setOperand", "node": node.outputs[0], "index": self.chance.randint(0, len(node.inputs))}
        if self.chance.random() < 0.6:
            return [edit | {"value": self.pick([*self.names, None])}]
        return [{"kind": "setWeight", "value": "fresh", "tensor": self.small_tensor()}, edit | {"value": "fresh"}]

    def try_removal(self):
        return [{"kind": "removeNode", "node": self.pick(self.nodes).outputs[0], "bypass": True}]

    def try_cut(self):
        return [{"kind": "extract", self.pick(["inputs", "outputs"]): [self.pick(self.names)]}]

    def try_new_node(self):
        operator, after = self.pick(self.operators), self.pick(self.names)
        edits, inputs = [], [after]
        for index in range(1, self.operand_count(operator)):
            inputs.append(self.pick([after, self.pick(self.names), f"fresh{index}", f"fresh{index}"]))
            if inputs[-1].startswith("fresh"):
                edits.append({"kind": "setWeight", "value": inputs[-1], "tensor": self.small_tensor()})
        attributes = {
            name: self.attribute(*form)
            for name, form in self.attributes_of(operator).items()
            if self.is_required(operator, name) or self.chance.random() < 0.2
        }
        edits.append(
            {"kind": "addNode", "operator": operator, "inputs": inputs, "outputs": ["new"], "attributes": attributes}
        )
        ending = {"kind": "replaceUses", "value": after, "with": "new", "outputs": True}
        return [*edits, *self.stated(operator), self.pick([ending, {"kind": "addOutput", "value": "new"}])]

    try_other_node = try_third_node = try_new_node


class OnnxEditor(Editor):
    operand_types = ("f32", "f32", "i64", "i64", "i32", "f16", "bool")
    # ONNX's checker fails on its own body for MeanVarianceNormalization, unless the axes are given and it is in float32.
    operators = sorted(
        {each.name for each in onnx.defs.get_all_schemas() if not each.domain} - {"MeanVarianceNormalization"}
    )

    def __init__(self, chance, model, words):
        """`words` has the texts that are in use for each attribute's name."""
        graph = model.graph
        nodes = [Node(node.op_type, list(node.input), list(node.output)) for node in graph.node]
        types = {each.name: each.type.tensor_type for each in graph.input}
        inputs = {
            name: (ONNX_TYPES.get(each.elem_type, "f32"), [size.dim_value or 2 for size in each.shape.dim])
            for name, each in types.items()
        }
        names = [*inputs, *(name for node in nodes for name in node.outputs if name)]
        super().__init__(chance, nodes, inputs or {"added": ("f32", [2])}, names)
        self.words = words
        self.opsets = {each.domain: each.version for each in model.opset_import}

    def schema(self, operator):
        for domain, version in self.opsets.items():
            if onnx.defs.has(operator, version, domain):
                return onnx.defs.get_schema(operator, version, domain)
        return onnx.defs.get_schema("Identity")

    def attributes_of(self, operator):
        attributes = self.schema(operator).attributes.items()
        return {
            name: (KINDS[int(each.type)], self.words.get(name, []))
            for name, each in attributes
            if int(each.type) in KINDS
        }

    def is_required(self, operator, name):
        return self.schema(operator).attributes[name].required

    def operand_count(self, operator):
        form = self.schema(operator)
        return self.chance.randint(form.min_input, min(form.max_input, form.min_input + 2))

    def stated(self, operator):
        return []


class TfliteEditor(Editor):
    operand_types = ("f32", "i32", "i32", "i32", "i8", "i64")
    operators = sorted(name for name in NAMES.values() if not name.startswith("STABLEHLO"))

    def __init__(self, chance, model):
        graph = model.subgraphs[0]
        names = [f"t{index}" for index in range(len(graph.tensors))]
        for tensor, name in zip(graph.tensors, names, strict=True):
            tensor.name = name
        codes = model.operatorCodes
        nodes = [
            Node(NAMES[codes[op.opcodeIndex].builtinCode], op.inputs, [names[op.outputs[0]]]) for op in graph.operators
        ]
        sources = [index for index, tensor in enumerate(graph.tensors) if tensor.buffer or index in graph.inputs]
        inputs = {names[at]: (TFLITE_TYPES[graph.tensors[at].type], list(graph.tensors[at].shape)) for at in sources}
        super().__init__(chance, nodes or [Node("ABS", [], names)], inputs, names)

    def attributes_of(self, operator):
        stem = {"CONV_2D": "conv2d", "L2_NORMALIZATION": "l2norm", "MEAN": "reducer", "SUM": "reducer"}.get(operator)
        stem = stem or ("pool2d" if "POOL" in operator else operator.replace("_", "").lower())
        table = next((each for name, each in vars(schema).items() if name.lower() == f"{stem}optionst"), None)
        words = {"padding": ["SAME", "VALID"], "fused_activation_function": ["NONE", "RELU", "RELU6", "TANH"]}
        forms = {}
        for field, value in vars(table()).items() if table else ():
            name = "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in field)
            kind = "string" if name in words else {float: "float", type(None): "ints"}.get(type(value), "int")
            forms[name] = kind, words.get(name, [])
        return forms

    def is_required(self, operator, name):
        return name.startswith(("stride", "filter", "block"))

    def operand_count(self, operator):
        return self.pick([1, 1, 1, 2, 2, 2, 3, 4])

    def stated(self, operator):
        if self.chance.random() < 0.7:
            return []
        kind = self.pick(["f32", "f32", "i32", "i8", "bool"])
        quantization = {"scales": [0.5], "zeroPoints": [0]} if kind == "i8" else None
        return [{"kind": "setType", "value": "new", "type": kind, "quantization": quantization}]

    def try_scale(self):
        quantization = self.pick([None, {"scales": [self.pick([0.05, 0.5])], "zeroPoints": [self.pick([0, -3])]}])
        return [{"kind": "setType", "value": self.pick(self.names), "quantization": quantization}]
