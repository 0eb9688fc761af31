"""Derives the tables of TFLite's fields and operators from the installed LiteRT package.

Usage: python schemas/tflite_schema.py > src/ops/tflite/schema.inc
"""

import importlib.metadata
import inspect
import re
import sys

import flatbuffers
from ai_edge_litert import interpreter
from ai_edge_litert import schema_py_generated as schema

SOURCE = inspect.getsource(schema)
TABLES = re.findall(r"^def (\w+)Start\(builder\):", SOURCE, re.MULTILINE)
UNIONS = re.findall(r"^def (\w+)Creator\(", SOURCE, re.MULTILINE)
HIGHEST_PROBED_VERSION = 24

# The generated code does not say which enumeration a field has, which bytes may be large, or which table holds an
# operator's options where the names differ.
ENUMERATIONS = {"padding": "Padding", "fused_activation_function": "ActivationFunctionType"}
BLOBS = {("Buffer", "data"), ("Operator", "custom_options")}
OPERATORS_BY_OPTIONS = {
    "Pool2DOptions": "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D",
    "ReducerOptions": "MEAN SUM REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL",
    "MaximumMinimumOptions": "MAXIMUM MINIMUM",
    "L2NormOptions": "L2_NORMALIZATION",
    "SequenceRNNOptions": "UNIDIRECTIONAL_SEQUENCE_RNN",
    "Conv3DOptions": "CONV_3D_TRANSPOSE",
    "RandomOptions": "RANDOM_STANDARD_NORMAL RANDOM_UNIFORM MULTINOMIAL",
}

# Fields that no file has. netlathe notes in them what it needs to write a file as it was.
NOTES: dict[str, list[tuple[str, str | None]]] = {
    "Model": [("layout", "Uint64"), ("buffer_count", "Uint32"), ("trailer", None), ("trailer_offset", "Uint64")],
    "Tensor": [("index", "Uint32"), ("unnamed", "Bool")],
    "Buffer": [("index", "Uint32")],
    "Metadata": [("layout", "Uint64")],
}


def members(enumeration: str) -> list[str]:
    numbers = {number: name for name, number in vars(getattr(schema, enumeration)).items() if name[0] != "_"}
    return [numbers[number] for number in range(len(numbers))]


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)([A-Z])", r"_\1", name).lower()


def reference_form(table: str, field: str) -> str:
    """The form, element type and target of a field that is stored as an offset."""
    accessor = inspect.getsource(getattr(getattr(schema, table), field))
    is_vector = "self._tab.Vector(" in accessor
    if "self._tab.Union(" in accessor:
        unpacking = inspect.getsource(getattr(schema, table + "T")._UnPack)
        (union,) = re.findall(rf"(\w+)Creator\(self\.\w+, \w+\.{field}\(\)\)", unpacking)
        return f"Union, Undefined, {UNIONS.index(union)}"
    if targets := re.findall(r"obj = (\w+)\(\)", accessor):
        return f"{'Children' if is_vector else 'Child'}, Undefined, {TABLES.index(targets[0])}"
    if not is_vector:
        return "Text, Uint8"
    (element,) = re.findall(r"self\._tab\.Get\(flatbuffers\.number_types\.(\w+)Flags", accessor)
    return f"{'Blob' if (table, snake_case(field)) in BLOBS else 'Vector'}, {element}"


def fields(table: str) -> list[str]:
    rows = []
    adders = rf"^def {table}Add(\w+)\(builder, \w+\):\n +builder\.Prepend(\w+)Slot\((\d+), .*, (\S+)\)$"
    for field, kind, slot, default in re.findall(adders, SOURCE, re.MULTILINE):
        name = snake_case(field)
        if kind == "UOffsetTRelative":
            form = reference_form(table, field)
        elif kind == "Float32" and float(default) != 0:
            raise ValueError(f"{table}.{name} is a float with a default")
        elif name in ENUMERATIONS and kind == "Int8":
            form = f'Scalar, {kind}, 0, {default}, "{" ".join(members(ENUMERATIONS[name]))}"'
        else:
            form = f"Scalar, {kind}" + (f", 0, {default}" if float(default) else "")
        rows.append(f'{{"{name}", {slot}, {form}}}')
    for name, element in NOTES.get(table, []):
        rows.append(f'{{"{name}", kNoSlot, {f"Scalar, {element}" if element else "Text, Uint8"}}}')
    return rows


def options_table(operator: str) -> int:
    for table, operators in OPERATORS_BY_OPTIONS.items():
        if operator in operators.split():
            return TABLES.index(table)
    plain = operator.replace("_", "").lower() + "options"
    return next((index for index, table in enumerate(TABLES) if table.lower() == plain), -1)


def is_registered(code: int, version: int) -> bool:
    """The interpreter looks up every operator code of a model, used or not."""
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(deprecatedBuiltinCode=min(code, 127), builtinCode=code, version=version)],
        subgraphs=[schema.SubGraphT(tensors=[], inputs=[], outputs=[], operators=[])],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    try:
        interpreter.Interpreter(model_content=bytes(builder.Output()))
    except ValueError:
        return False
    return True


def newest_version(code: int) -> int:
    return next((version for version in range(HIGHEST_PROBED_VERSION, 0, -1) if is_registered(code, version)), 0)


def table() -> str:
    release = importlib.metadata.version("ai-edge-litert")
    lines = [
        f"// Derived from ai-edge-litert {release} (Apache-2.0) by schemas/tflite_schema.py. Do not edit.",
        "// clang-format off",
        "// NOLINTBEGIN",
        "using enum FieldForm;",
        "using enum ElementType;",
    ]
    rows = []
    for name in TABLES:
        (slots,) = re.findall(rf"^def {name}Start\(builder\):\n +builder\.StartObject\((\d+)\)", SOURCE, re.MULTILINE)
        if own := fields(name):
            lines.append(f"constexpr Field k{name}Fields[] = {{{', '.join(own)}}};")
        rows.append(f'  {{"{name}", {slots}, {f"k{name}Fields" if own else "{}"}}},')
    lines += ["constexpr Table kTables[] = {", *rows, "};"]
    for union in UNIONS:
        indices = ", ".join(str(TABLES.index(member)) for member in members(union)[1:])
        lines.append(f"constexpr uint8_t k{union}Members[] = {{{indices}}};")
    lines.append(f"constexpr std::span<const uint8_t> kUnions[] = {{{', '.join(f'k{u}Members' for u in UNIONS)}}};")
    lines.append("constexpr Builtin kBuiltins[] = {")
    for code, name in enumerate(members("BuiltinOperator")):
        lines.append(f'  {{"{name}", {options_table(name)}, {0 if name == "CUSTOM" else newest_version(code)}}},')
    return "\n".join([*lines, "};", "// NOLINTEND"]) + "\n"


if __name__ == "__main__":
    sys.stdout.write(table())
