"""Options, samples and edits, as the core takes them."""

from __future__ import annotations

import functools
import io
import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import UsageError
from ._native import Session

NUMPY_TYPES = {"bool": "bool", "c64": "complex64", "c128": "complex128", "bf16": "bfloat16"} | {
    f"{kind[0]}{bits}": f"{kind}{bits}" for kind in ("float", "int", "uint") for bits in (8, 16, 32, 64)
}


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda letter: letter[1].upper(), name.rstrip("_"))


@functools.cache
def option_table(command: str) -> dict[str, dict[str, Any]]:
    """The core's rows for a command, by their names here."""
    rows = [row for row in json.loads(Session().call("options")[0]) if command in row["commands"]]
    rows += [row | {"name": row["offName"]} for row in rows if row["offName"]]
    return {snake_case(row["name"]): row for row in rows}


def plain(value: Any) -> Any:
    """What JSON can hold, from paths, arrays, NumPy's numbers and any collection."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [plain(item) for item in value]
    raise UsageError(f"a value of the type {type(value).__name__} cannot be an option or a part of an edit")


def as_npz(arrays: Mapping[str, Any]) -> bytes:
    """`numpy.savez` would take an input named "file" for its own argument."""
    import zipfile

    import numpy

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, value in arrays.items():
            array = numpy.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                numpy.save(entry, array.astype(str) if array.dtype == object else array, allow_pickle=False)
    return buffer.getvalue()


def sample_names(samples: Any, held: list[str | bytes]) -> list[str]:
    """A path stays one. A dictionary of arrays joins `held`, as a name and then its bytes."""
    names = []
    is_single = isinstance(samples, str | os.PathLike | Mapping) or not isinstance(samples, Iterable)
    for sample in [samples] if is_single else samples:
        if isinstance(sample, Mapping):
            names.append(f"<sample {len(held) // 2 + 1}>")
            held += [names[-1], as_npz(sample)]
        elif isinstance(sample, str | os.PathLike):
            names.append(os.fspath(sample))
        else:
            raise UsageError(f"a sample is a dictionary of arrays or a path, not {type(sample).__name__}")
    return names


def encoded_options(command: str, options: Mapping[str, Any]) -> list[str | bytes]:
    """Their JSON, and then the samples that it names. An option that is None is not given."""
    table = option_table(command)
    encoded: dict[str, Any] = {}
    held: list[str | bytes] = []
    for name, value in options.items():
        if name not in table:
            import difflib

            hint = "".join(f"; did you mean {close!r}?" for close in difflib.get_close_matches(name, table, 1))
            raise UsageError(f"{command} has no option {name!r}{hint}")
        if value is None:
            continue
        if table[name]["kind"] == "files":
            value = sample_names(value, held)
        elif table[name]["kind"] == "word" and isinstance(value, Mapping):
            value = json.dumps(plain(value))
        encoded[table[name]["name"]] = plain(value)
    return [json.dumps(encoded), *held]


def encoded_edits(edits: Iterable[Mapping[str, Any]]) -> list[str | bytes]:
    """Their JSON, and then the bytes of the arrays in them, which it refers to by index."""
    buffers: list[bytes] = []
    type_names = {theirs: ours for ours, theirs in NUMPY_TYPES.items()}

    def encoded(value: Any, keys_are_names: bool = False) -> Any:
        if isinstance(value, Mapping):
            pairs = ((key, encoded(item, key == "attributes")) for key, item in value.items())
            return {key if keys_are_names else camel_case(key): item for key, item in pairs}
        if not hasattr(value, "__array_interface__") or not hasattr(value, "__len__"):
            return plain(value)
        if value.dtype.name not in type_names:
            raise UsageError(f"an array of {value.dtype.name} cannot be a tensor")
        buffers.append((value if value.dtype.isnative else value.byteswap()).tobytes())
        return {"type": type_names[value.dtype.name], "shape": list(value.shape), "buffer": len(buffers) - 1}

    listed = [encoded({**edit, "kind": camel_case(edit.get("kind", ""))}) for edit in edits]
    return [json.dumps(listed), *buffers]
