"""Derives `operators` and `version` of a built-in target profile from the source that the profile names.

Usage: python schemas/target_operators.py NAME [FILE], and then ./dev format

  cpu            the kernel registry of the installed onnxruntime
  cuda           that of the installed onnxruntime-gpu; it needs Linux, objdump and cc, but no GPU
  coreml         the list in the installed onnxruntime's tools/mobile_helpers
  openvino       what the ONNX front end of the installed openvino has a conversion for
  webgpu, webnn  FILE is the folder of the onnxruntime-web package
  tensorrt       FILE is docs/operators.md of onnx/onnx-tensorrt
  xnnpack        what the delegate of the installed ai-edge-litert takes
  tflite-micro   what the interpreter of the installed tflite-micro registers
  qnn            FILE is the page of the QNN execution provider; its version is left as it is
"""

import ctypes
import importlib
import json
import multiprocessing
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as registry

PROFILES = Path(__file__).resolve().parents[1] / "src/targets/profiles"
ANY = "*"
# Those of src/targets/profile.cpp: the type of their result counts, and not that of their first operand.
TYPED_BY_RESULT = {"ConstantOfShape", "OneHot", "Where"}
RUNTIME_TYPES = {"float": "f32", "float16": "f16", "bfloat16": "bf16", "double": "f64", "bool": "bool"}
RUNTIME_TYPES |= {f"{sign}int{bits}": f"{sign or 'i'}{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
TENSORRT_TYPES = {"FP32": "f32", "FP16": "f16", "BF16": "bf16", "INT32": "i32", "INT64": "i64", "BOOL": "bool"}
# The list for WebGPU names no types. Beside floats, these are what both of its back ends place on the GPU.
WEBGPU_TYPES = {
    "i32": "Add Cast Concat CumSum Div Equal Expand Gather GatherND Greater GreaterOrEqual Less LessOrEqual Mul Pow "
    "Range Reshape ScatterND Shape Squeeze Sub Tile Transpose Unsqueeze Where",
    "bool": "Cast Expand Not",
}
WEBGPU_UNTYPED = {"DequantizeLinear", "If", "com.microsoft.GatherBlockQuantized"}
STANDARD: dict[str, Any] = {schema.name: schema for schema in onnx.defs.get_all_schemas() if not schema.domain}

Operators = dict[str, set[str]]


def label(domain: str, name: str) -> str:
    return name if domain in ("", "ai.onnx") else f"{domain}.{name}"


def untyped(labels: Iterable[str]) -> Operators:
    return {name: {ANY} for name in labels}


def table_rows(text: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.split("|")[1:]] for line in text.splitlines() if line.startswith("|")]


def stand_in_for_nvidia() -> None:
    """Loads empty functions under the names of NVIDIA's libraries, which is enough to list the providers' kernels."""
    folder = Path(onnxruntime.__file__).parent / "capi"
    providers = [folder / f"libonnxruntime_providers_{name}.so" for name in ("cuda", "tensorrt")]
    dump = subprocess.run(["objdump", "-pT", *providers], capture_output=True, text=True, check=True).stdout
    wanted = set(re.findall(r"DF \*UND\*\s+\w+\s+\(?([\w.]+)\)?\s+(\w+)", dump))
    for library in set(re.findall(r"NEEDED\s+(lib(?:cu|nv)\S+)", dump)):
        source = "".join(f"long {name}() {{ return 0; }}\n" for version, name in wanted if version in (library, "Base"))
        with tempfile.TemporaryDirectory() as scratch:
            command = ["cc", "-shared", "-fPIC", f"-Wl,--default-symver,-soname,{library}", "-o", library, "-xc", "-"]
            subprocess.run(command, input=source, text=True, cwd=scratch, check=True)
            ctypes.CDLL(f"{scratch}/{library}")


def from_registry(provider: str) -> Operators:
    parameters: dict[tuple[str, str], set[str]] = defaultdict(set)
    for schema in registry.get_all_operator_schema():
        typed = schema.outputs if schema.name in TYPED_BY_RESULT or not schema.inputs else schema.inputs
        parameters[schema.domain, schema.name] |= {parameter.typeStr for parameter in typed[:1]}
    operators: Operators = defaultdict(set)
    for kernel in registry.get_all_opkernel_def():
        if kernel.provider != provider or kernel.domain not in ("", "ai.onnx.ml", "com.microsoft"):
            continue
        names = parameters[kernel.domain, kernel.op_name]
        listed = [text for name in names for text in kernel.type_constraints.get(name, [])]
        # An operator that takes a rarer type, such as a string or a sequence, is listed without types.
        types = {RUNTIME_TYPES.get(text.removeprefix("tensor(").removesuffix(")"), ANY) for text in listed} or {ANY}
        if provider == "CPUExecutionProvider" and "f32" in types:
            types.add("f16")  # The runtime casts around the kernel.
        operators[label(kernel.domain, kernel.op_name)] |= types
    if not operators:
        sys.exit(f"the installed onnxruntime cannot load its {provider}")
    # The runtime expands these into their function bodies.
    expanded = [name for name, op in STANDARD.items() if op.has_function or op.has_context_dependent_function]
    return untyped(expanded) | operators


def from_qualified_names(text: str) -> Operators:
    """From a table with rows such as `|ai.onnx:Abs|`."""
    spelling = {name.lower(): name for name in STANDARD}
    rows = re.findall(r"^\|(ai\.onnx|com\.microsoft)[:.](\w+)\|(.*)", text, re.MULTILINE)
    return untyped(
        label(domain, spelling.get(name.lower(), name)) for domain, name, note in rows if "exclusively" not in note
    )


def from_web_table(text: str) -> Operators:
    rows = [row for row in table_rows(text) if not row[0].startswith("Memcpy")]
    return untyped(
        label(domain, row[0]) for row in rows for domain in re.findall(r"(ai\.onnx|com\.microsoft)\(", row[1])
    )


def with_webgpu_types(operators: Operators) -> Operators:
    typed = {name: {ANY} if name in WEBGPU_UNTYPED else {"f16", "f32"} for name in operators}
    for element, names in WEBGPU_TYPES.items():
        for name in names.split():
            typed[name].add(element)
    return typed


def from_tensorrt_table(text: str) -> Operators:
    return {
        row[0]: {TENSORRT_TYPES.get(name, ANY) for name in re.findall(r"\w+", row[2])}
        for row in table_rows(text)
        if row[1] == "Y"
    }


def from_openvino() -> Operators:
    core = importlib.import_module("openvino").Core()
    lacking = 3

    def probe(name: str, opset: int) -> None:
        node = onnx.helper.make_node(name, ["x"] * STANDARD[name].min_input, ["y"])
        x, y = (onnx.helper.make_tensor_value_info(value, onnx.TensorProto.FLOAT, [1, 1, 1, 1]) for value in "xy")
        graph = onnx.helper.make_graph([node], "probe", [x], [y])
        model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", opset)])
        try:
            core.read_model(model.SerializeToString(), b"")
        except RuntimeError as error:
            sys.exit(lacking if "No conversion rule found" in str(error) else 0)

    def converts(name: str) -> bool:
        # A conversion that exists may crash on the made-up node.
        child = multiprocessing.get_context("fork").Process(target=probe, args=(name, STANDARD[name].since_version))
        child.start()
        child.join()
        return child.exitcode != lacking

    return untyped(filter(converts, STANDARD))


def derive(name: str, path: Path) -> tuple[Operators, str | None]:
    if name == "cuda":
        stand_in_for_nvidia()
    if name in ("cpu", "cuda"):
        return from_registry(f"{name.upper()}ExecutionProvider"), onnxruntime.__version__
    if name in ("xnnpack", "tflite-micro"):
        probes = importlib.import_module("tflite_operators")
        return probes.xnnpack() if name == "xnnpack" else probes.micro()  # type: ignore[no-any-return]
    if name == "coreml":
        path = Path(onnxruntime.__file__).parent / "tools/mobile_helpers/coreml_supported_mlprogram_ops.md"
        return from_qualified_names(path.read_text()), onnxruntime.__version__
    if name == "openvino":
        return from_openvino(), importlib.import_module("openvino").__version__.split("-")[0]
    if name in ("webgpu", "webnn"):
        version = json.loads((path / "package.json").read_text())["version"]
        operators = from_web_table((path / f"docs/{name}-operators.md").read_text())
        return with_webgpu_types(operators) if name == "webgpu" else operators, version
    if name == "tensorrt":
        return from_tensorrt_table(path.read_text()), re.findall(r"TensorRT ([\d.]+) supports", path.read_text())[0]
    return from_qualified_names(path.read_text()), None


def main(name: str, source: str = "") -> None:
    path = PROFILES / f"{name}.json"
    profile = json.loads(path.read_text())
    operators, version = derive(name, Path(source))
    groups = defaultdict(list)
    for operator, types in sorted(operators.items()):
        groups[ANY if ANY in types else " ".join(sorted(types))].append(operator)
    profile["version"] = version or profile["version"]
    profile["operators"] = {types: " ".join(names) for types, names in sorted(groups.items())}
    path.write_text(json.dumps(profile, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
