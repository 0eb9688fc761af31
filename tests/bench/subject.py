"""A model to measure on, and how large a model is."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
from numpy.typing import NDArray

Feed = dict[str, NDArray[Any]]


@dataclass
class Subject:
    name: str
    path: Path
    feed: Feed
    # For a model that a runtime takes too long to load: its outputs, computed while it was built.
    expected: list[NDArray[Any]] | None = None
    # It is to be converted to half precision, which only netlathe is asked to do.
    is_halved: bool = False


@dataclass
class Size:
    nodes: int
    bytes: int
    files: list[Path]

    def digests(self) -> list[str]:
        def digest_of(path: Path) -> str:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()

        return [digest_of(path) for path in self.files]


def size_of(path: Path) -> Size:
    """With subgraphs, functions and data files."""
    model = onnx.load(path, load_external_data=False)
    nodes = [*model.graph.node, *(node for function in model.functions for node in function.node)]
    tensors = list(model.graph.initializer)
    for node in nodes:  # The list grows on the way.
        for attribute in node.attribute:
            if attribute.HasField("t"):
                tensors.append(attribute.t)
            for graph in [attribute.g] if attribute.HasField("g") else attribute.graphs:
                nodes.extend(graph.node)
                tensors.extend(graph.initializer)
    locations = {entry.value for tensor in tensors for entry in tensor.external_data if entry.key == "location"}
    files = [path, *(path.parent / location for location in sorted(locations))]
    return Size(len(nodes), sum(file.stat().st_size for file in files), files)
