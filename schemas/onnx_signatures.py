"""Derives the table of ONNX operator signatures from the installed `onnx` package.

Usage: python schemas/onnx_signatures.py > src/ops/onnx/signatures.inc
"""

import sys
from collections import Counter
from collections.abc import Iterable

import onnx
from onnx.defs import OpSchema

DOMAINS = {"": "kStandardDomain", "ai.onnx.ml": "kMachineLearningDomain"}
NON_TENSOR_BIT = 1 << 63
OPTION = OpSchema.FormalParameterOption


class Pool:
    """Gives each distinct C++ definition one name."""

    def __init__(self, prefix: str, declaration: str) -> None:
        self.prefix = prefix
        self.declaration = declaration
        self.names: dict[str, str] = {}

    def value(self, initializer: str) -> str:
        return self.names.setdefault(initializer, f"{self.prefix}{len(self.names)}")

    def array(self, items: list[str]) -> str:
        return self.value(braced(items)) if items else "{}"

    def lines(self) -> list[str]:
        return [f"constexpr {self.declaration.format(name)} = {text};" for text, name in self.names.items()]


def braced(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def type_set(types: Iterable[str]) -> str:
    bits = 0
    for name in types:
        if name.startswith("tensor("):
            bits |= 1 << onnx.TensorProto.DataType.Value(name.removeprefix("tensor(").removesuffix(")").upper())
        else:
            bits |= NON_TENSOR_BIT
    return hex(bits)


def type_groups(schema: OpSchema) -> dict[str, int]:
    """Numbers the type variables that tie two or more operands or results together."""
    variables = {constraint.type_param_str for constraint in schema.type_constraints}
    uses: Counter[str] = Counter()
    for formal in [*schema.inputs, *schema.outputs]:
        if formal.type_str in variables and formal.is_homogeneous:
            uses[formal.type_str] += 2 if formal.option == OPTION.Variadic else 1
    tied = [variable for variable, count in uses.items() if count > 1]
    return {variable: number for number, variable in enumerate(tied, 1)}


def parameters(formals: Iterable[OpSchema.FormalParameter], groups: dict[str, int], types: Pool) -> list[str]:
    """A variadic parameter stands for none or more, so those that it demands are listed before it."""
    result = []
    for formal in formals:
        if formal.option == OPTION.Variadic:
            presences = ["Required"] * formal.min_arity + ["Variadic"]
        else:
            presences = ["Optional" if formal.option == OPTION.Optional else "Required"]
        group = groups.get(formal.type_str, 0) if formal.is_homogeneous else 0
        result += [braced([types.value(type_set(formal.types)), presence, group]) for presence in presences]
    return result


def attributes(schema: OpSchema) -> list[str]:
    return [
        braced([f'"{name}"', int(attribute.type), str(attribute.required).lower()])  # type: ignore[call-overload]
        for name, attribute in sorted(schema.attributes.items())
    ]


def table() -> str:
    types = Pool("kTypes", "TypeSet {}")
    parameter_lists = Pool("kParameters", "Parameter {}[]")
    attribute_lists = Pool("kAttributes", "AttributeSignature {}[]")
    schemas = [schema for schema in onnx.defs.get_all_schemas_with_history() if schema.domain in DOMAINS]
    rows = []
    for schema in sorted(schemas, key=lambda schema: (schema.domain, schema.name, schema.since_version)):
        groups = type_groups(schema)
        signature = [
            DOMAINS[schema.domain],
            f'"{schema.name}"',
            schema.since_version,
            parameter_lists.array(parameters(schema.inputs, groups, types)),
            parameter_lists.array(parameters(schema.outputs, groups, types)),
            attribute_lists.array(attributes(schema)),
        ]
        rows.append(f"  {braced([braced(signature), str(schema.deprecated).lower()])},")
    lines = [
        f"// Derived from onnx {onnx.__version__} (Apache-2.0) by schemas/onnx_signatures.py. Do not edit.",
        "// clang-format off",
        "// NOLINTBEGIN",
        f"constexpr int kNewestStandardOpset = {onnx.defs.onnx_opset_version()};",
        f"constexpr int kNewestMachineLearningOpset = {onnx.defs.onnx_ml_opset_version()};",
        "using enum Presence;",
        *types.lines(),
        *parameter_lists.lines(),
        *attribute_lists.lines(),
        "constexpr OperatorVersion kOperatorVersions[] = {",
        *rows,
        "};",
        "// NOLINTEND",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(table())
