"""The graphs of tests/rules, mutated and spliced into a random graph. They hold each rule's pattern and its guards."""

import copy
import re
from dataclasses import dataclass
from pathlib import Path

import onnx
from onnx import helper, numpy_helper

from .builder import DTYPES, MOVED_ATTRIBUTES, Builder, Unsuitable
from .mutations import change_floats, mutate
from .protos import Size, constant_node, dtype_of, graphs_within, names_read, nodes_within, rename, set_nodes, sizes_of
from .runtime import SIZE_NAMES
from .service import Service

RULE_FOLDER = Path(__file__).resolve().parents[1] / "rules"


@dataclass(frozen=True)
class Case:
    model: onnx.ModelProto
    passes: list[str]
    #: The rules that change it. A case that tests a guard has none.
    fired: list[str]

    @property
    def opset(self) -> int:
        return int(next(opset.version for opset in self.model.opset_import if opset.domain == ""))


def read_cases(service: Service) -> list[Case]:
    cases = []
    for path in sorted(RULE_FOLDER.glob("*.txt")):
        for block in path.read_text().split("// test: ")[1:]:
            text = block.split("\n", 1)[1].split("// expect")[0]
            if 'dialect "tflite"' in text:
                continue
            model = onnx.load_from_string(service.convert(text.encode(), ".onnx"))
            is_random = any(re.match("Random|Bernoulli|Multinomial", n.op_type) for n in nodes_within(model.graph.node))
            has_tensors = all(value.type.HasField("tensor_type") for value in model.graph.input)
            if has_tensors and not is_random and "// no runtime: " not in text:
                passes = re.findall(r"// passes: (.*)", text)[0].split()
                fired = service.optimize(text.encode(), {"passes": passes, "trustDimNames": True}).rules
                cases.append(Case(model, passes, list(fired)))
    return cases


def use_attributes(b: Builder, graph: onnx.GraphProto) -> None:
    """For an older opset, where some operands were attributes."""
    nodes = list(nodes_within(graph.node))
    constants = {node.output[0]: node.attribute[0].t for node in nodes if node.op_type == "Constant"}
    for node in nodes:
        since, moved = MOVED_ATTRIBUTES.get(node.op_type, (18, ("axes",) if node.op_type.startswith("Reduce") else ()))
        if b.opset >= since or not moved or not all(name in constants for name in node.input[1:] if name):
            continue
        for key, name in zip(moved, node.input[1:], strict=False):
            if name and constants[name].data_type and (array := numpy_helper.to_array(constants[name])).size:
                node.attribute.append(helper.make_attribute(key, array.tolist()))
        del node.input[1:]


def bind_inputs(b: Builder, graph: onnx.GraphProto) -> dict[str, str]:
    """Each becomes a value of the graph so far, or a new input whose sizes may differ from the case's."""
    sizes = list(dict.fromkeys(size for value in graph.input for size in sizes_of(value)))
    named = [size for size in sizes if not isinstance(size, int) and size]
    changed: dict[Size, Size] = {size: SIZE_NAMES[index % 3] for index, size in enumerate(named)}
    for size in sizes:
        if b.chance(0.08):
            changed[size] = b.one_of(*SIZE_NAMES, 0, 1, 1, 2, 3, 4, None)
    defaults = {tensor.name: tensor for tensor in graph.initializer}
    bound: dict[str, str] = {}
    for value in graph.input:
        dtype, shape = dtype_of(value), [changed.get(size, size) for size in sizes_of(value)]
        if dtype.kind not in "fiub":
            raise Unsuitable
        fitting = [t for t in b.pool if (t.dtype, t.rank) == (dtype, len(shape)) and t.name not in bound.values()]
        if value.name in defaults:
            bound[value.name] = defaults[value.name].name = b.add_input(dtype, sizes_of(value)).name
            b.defaults.append(copy.copy(defaults[value.name]))
        elif fitting and b.chance(0.6):
            bound[value.name] = fitting[-1].name
        else:
            if shape and b.chance(0.1):
                shape[b.random.randrange(len(shape))] = b.one_of(1, "k", None)
            shape = b.one_of(*[shape] * 20, shape[1:], [1, *shape], [2, *shape])
            bound[value.name] = b.add_input(dtype, [size if size != "" else None for size in shape]).name
    return bound


def splice(b: Builder, case: Case) -> None:
    model = copy.copy(case.model)
    graph = model.graph
    for each in graphs_within(graph):
        inputs = {value.name for value in each.input} if model.ir_version >= 4 else set()
        constants = [tensor for tensor in each.initializer if tensor.name not in inputs]
        set_nodes(each, [*map(constant_node, constants), *each.node])
        for tensor in constants:
            each.initializer.remove(tensor)
    constants_read = {node.output[0] for node in graph.node if node.op_type == "Constant"}
    for value in [value for value in graph.input if value.name in constants_read]:
        graph.input.remove(value)
    if b.chance(0.25) and not graph.initializer:
        change_floats(graph, b.one_of(*DTYPES[14:-1]))
    use_attributes(b, graph)
    for _ in range(b.one_of(0, 0, 0, 1, 1, 1, 2)):
        mutate(b, graph)
    bound, prefix = bind_inputs(b, graph), b.name("s")
    rename(graph, lambda name: bound.get(name, f"{prefix}_{name}"))
    b.nodes += graph.node
    if b.chance(0.7):
        used = {*names_read(graph.node), *(value.name for value in graph.output)}
        b.hidden.update(name for node in graph.node for name in node.output if name not in used)
    b.domains.update({opset.domain: opset.version for opset in model.opset_import if opset.domain})
    for function in model.functions:
        if any((function.domain, function.name) == (other.domain, other.name) for other in b.functions):
            raise Unsuitable
        for opset in function.opset_import:
            opset.version = opset.version if opset.domain else b.opset
        b.functions.append(function)
