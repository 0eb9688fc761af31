"""Checks inferred shapes and contents against ONNX Runtime.

    inferred_shapes.py TOOL FOLDER...

TOOL is the built `inferred_facts`. Each FOLDER holds model.onnx and one or more inputs_*.npz.
"""

import json
import operator
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort

FUNCTIONS = {
    "floordiv": operator.floordiv,
    "broadcast": lambda *sizes: np.broadcast_shapes(*((size,) for size in sizes))[0],
}
# The sizes of their results, and of all that follows from them, may depend on data.
CHOOSING_OPERATORS = {"NonZero", "Compress", "Unique", "NonMaxSuppression"}


class Facts:
    """What netlathe infers about a model, and a session that shows what each value really is."""

    def __init__(self, tool, path):
        printed = subprocess.run([*map(str, tool), path], check=True, stdout=subprocess.PIPE).stdout
        self.values = {value["name"]: value for value in json.loads(printed)}
        model = onnx.load(path)
        self.nodes = [(node.op_type, read_names(node), list(node.output)) for node in model.graph.node]
        self.ranks = {}
        self.session = self._open(model)

    def _open(self, model):
        graph = model.graph
        returned = {output.name for output in graph.output}
        for name, value in self.values.items():
            if value["tensor"]:
                graph.node.append(onnx.helper.make_node("Shape", [name], [f"{name}:shape"]))
                graph.output.add(name=f"{name}:shape")
            if value["contents"] is not None and name not in returned:
                graph.output.add(name=name)
        options = ort.SessionOptions()
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.intra_op_num_threads = 1
        return ort.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])

    def faults(self, feed):
        """Each fact that a run on `feed` contradicts. A symbol takes its number from the first place that has it."""
        wanted = [f"{name}:shape" for name, value in self.values.items() if value["tensor"]]
        wanted += [name for name, value in self.values.items() if value["contents"] is not None]
        actual = dict(zip(wanted, self.session.run(wanted, feed), strict=True))
        symbols = dict(FUNCTIONS)
        found = []
        for name, value in self.values.items():
            if value["tensor"]:
                self.ranks[name] = len(actual[f"{name}:shape"])
            for claims, key in ((value["shape"], f"{name}:shape"), (value["contents"], name)):
                if claims is not None and not holds(claims, actual[key].ravel().tolist(), symbols):
                    found.append(f"{key} is {actual[key].tolist()}, not {[claim[0] for claim in claims]}")
        return found

    def is_resolved(self, name):
        """Whether its sizes are all expressions of the inputs' sizes."""
        shape = self.values[name]["shape"]
        return shape is not None and not any("data" in size[0] for size in shape)

    def coverage(self):
        """After a run: how many sizes cannot depend on data, how many are resolved, and where the others start."""
        chosen, total, resolved, origins = set(), 0, 0, Counter()
        for op_type, inputs, outputs in self.nodes:
            if op_type in CHOOSING_OPERATORS or chosen.intersection(inputs):
                chosen.update(outputs)
                continue
            for name in self.ranks.keys() & outputs:
                total += self.ranks[name]
                resolved += sum("data" not in size[0] for size in self.values[name]["shape"] or [])
                if not self.is_resolved(name) and all(self.is_resolved(x) for x in inputs if x in self.values):
                    origins[op_type] += 1
        return total, resolved, origins


def read_names(node):
    inner = (inner for attribute in node.attribute for inner in attribute.g.node)
    return [*filter(None, node.input), *(name for each in inner for name in read_names(each))]


def holds(claims, numbers, symbols):
    if len(claims) != len(numbers):
        return False
    for (expression, low, high), number in zip(claims, numbers, strict=True):
        if re.fullmatch(r"(size|data)\d+", expression):
            symbols.setdefault(expression, int(number))
        if eval(expression, symbols) != number or not low <= number <= high:
            return False
    return True


def main(tool, *folders):
    status, all_sizes, all_resolved = 0, 0, 0
    for folder in map(Path, folders):
        facts = Facts([tool], folder / "model.onnx")
        faults = [fault for feed in sorted(folder.glob("inputs_*.npz")) for fault in facts.faults(dict(np.load(feed)))]
        total, resolved, origins = facts.coverage()
        all_sizes, all_resolved = all_sizes + total, all_resolved + resolved
        print(f"{folder.name:28} {len(faults)} wrong, {resolved} of {total} sizes resolved", dict(origins) or "")
        for fault in faults[:3]:
            status = 1
            print(f"    {fault}")
    print(f"{all_resolved} of {all_sizes} sizes resolved")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
