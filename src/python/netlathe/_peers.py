"""What `simplify` and `slim` share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ._arguments import NUMPY_TYPES
from ._model import Model
from ._native import Session


def refuse(function: str, argument: str, reason: str = "") -> TypeError:
    return TypeError(f"netlathe.{function}() cannot honour the argument {argument!r}{reason and ': '}{reason}")


def passes_of(flag: str, *names: str) -> list[str]:
    """The passes and rules that the command names for a peer's flag."""
    return [name.decode() for listed in Session().call("peerFlag", flag, *names)[1::2] for name in listed.split(b",")]


def skipped_passes(function: str, argument: str, names: Iterable[str] | None) -> list[str]:
    skipped = []
    for name in [names] if isinstance(names, str) else names or []:
        own = passes_of("--skip-optimizer", name)
        # Our own names, which have dashes, are taken too, and the core checks those.
        if own == [name] and ("_" in name or not name.islower()):
            raise refuse(function, argument, f"no pass corresponds to {name!r}")
        skipped += own
    return skipped


def required_inputs(model: Model) -> dict[str, str]:
    """Their types by name."""
    return {port.name: port.type for port in model.inspect().inputs if not port.has_default}


def check_samples(
    model: Model, sizes: Mapping[str, Sequence[int]], arrays: Mapping[str, Any], count: int
) -> list[dict[str, Any]] | None:
    """Inputs of the user's sizes and with the user's arrays. Without either, the core makes up better ones."""
    if not sizes and not arrays:
        return None
    import numpy

    random = numpy.random.default_rng(0)
    ports = [port for port in model.inspect(input_shape=sizes_of(sizes, arrays)).inputs if not port.has_default]

    def made_up(type_: str) -> Any:
        element, _, listed = type_.rstrip("]").partition("[")
        values = random.random([int(size) if size.isdigit() else 1 for size in listed.split(",") if size])
        return numpy.asarray(values if "f" in element else numpy.round(values)).astype(NUMPY_TYPES.get(element, str))

    missing = [port for port in ports if port.name not in arrays]
    return [{**arrays, **{port.name: made_up(port.type) for port in missing}} for _ in range(count if missing else 1)]


def sizes_of(sizes: Mapping[str, Sequence[int]], arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {**sizes, **{name: list(array.shape) for name, array in arrays.items() if getattr(array, "shape", ())}}
