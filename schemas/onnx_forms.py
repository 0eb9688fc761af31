"""Derives what an editor needs to know of each operator from the installed `onnx` and `onnxruntime` packages: the
names of its operands and results, the defaults of its attributes, and the signatures of ONNX Runtime's own operators.

Usage: python schemas/onnx_forms.py > src/inspect/onnx_forms.inc
"""

import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx_signatures import DOMAINS, OPTION, Pool, attributes, braced, parameters, type_groups
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema

VENDOR = "com.microsoft"


def vendor_schemas() -> Iterator[Any]:
    """In the form that the `onnx` package gives its own."""

    def formal(each: Any) -> Any:
        known = {name for name in each.types if "(" in name}
        option = getattr(OPTION, each.option.name)
        return SimpleNamespace(
            name=each.name,
            types=known,
            option=option,
            type_str=each.typeStr,
            is_homogeneous=each.isHomogeneous,
            min_arity=0,
        )

    def attribute(each: Any) -> Any:
        default = onnx.AttributeProto.FromString(each._default_value)
        return SimpleNamespace(type=int(each.type), required=each.required, default_value=default)

    for schema in get_all_operator_schema():
        if schema.domain == VENDOR:
            yield SimpleNamespace(
                domain=VENDOR,
                name=schema.name,
                since_version=schema.since_version,
                inputs=[formal(each) for each in schema.inputs],
                outputs=[formal(each) for each in schema.outputs],
                attributes={name: attribute(each) for name, each in schema.attributes.items()},
                type_constraints=schema.type_constraints,
            )


def literal(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(literal, value))
    return value.decode() if isinstance(value, bytes) else str(np.float32(value) if isinstance(value, float) else value)


def form(schema: Any) -> str:
    """Such as "X W B;Y;auto_pad=NOTSET group=1"."""
    given = {name: each.default_value for name, each in sorted(schema.attributes.items()) if each.default_value.type}
    defaults = {name: literal(onnx.helper.get_attribute_value(value)) for name, value in given.items()}
    lists = [
        [each.name for each in schema.inputs],
        [each.name for each in schema.outputs],
        [f"{name}={text}" for name, text in defaults.items() if text],
    ]
    return ";".join(" ".join(word.replace(" ", "_") for word in words) for words in lists)


def form_rows(schemas: list[Any]) -> Iterator[str]:
    """A row holds from its version on, until the operator's next row."""
    last = None
    for schema in schemas:
        label, text = f"{schema.domain}.{schema.name}".lstrip("."), form(schema)
        if (label, text) != last:
            yield f'  "{label};{schema.since_version};{text}",'
        last = label, text


def table() -> str:
    standard = [schema for schema in onnx.defs.get_all_schemas_with_history() if schema.domain in DOMAINS]
    schemas = sorted([*standard, *vendor_schemas()], key=lambda each: (each.domain, each.name, each.since_version))
    types = Pool("kTypes", "TypeSet {}")
    parameter_lists = Pool("kParameters", "Parameter {}[]")
    attribute_lists = Pool("kAttributes", "AttributeSignature {}[]")
    signatures = []
    for schema in schemas:
        if schema.domain == VENDOR:
            ends = (parameters(each, type_groups(schema), types) for each in (schema.inputs, schema.outputs))
            lists = [*map(parameter_lists.array, ends), attribute_lists.array(attributes(schema))]
            signatures.append(braced(["{}", f'"{schema.name}"', 1, *lists]) + ",")
    sources = f"onnx {onnx.__version__} (Apache-2.0) and onnxruntime {onnxruntime.__version__} (MIT)"
    lines = [
        f"// Derived from {sources} by schemas/onnx_forms.py. Do not edit.",
        "// clang-format off",
        "// NOLINTBEGIN",
        "using enum Presence;",
        *types.lines(),
        *parameter_lists.lines(),
        *attribute_lists.lines(),
        "constexpr Signature kVendorSignatures[] = {",
        *signatures,
        "};",
        "constexpr const char* kOnnxForms[] = {",
        *form_rows(schemas),
        "};",
        "// NOLINTEND",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(table())
