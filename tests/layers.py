"""Fails if a file includes from a layer above its own, or if the package's modules import each other in a circle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FRONT_ENDS = ["cli", "library", "python"]
# Beyond their order, these layers know nothing of each other.
APART = {"passes": "formats", "rewrite": "formats"}


def layers(root: Path) -> list[str]:
    """The lowest first, as the build lists them."""
    (listed,) = re.findall(r"set\(folders\s([^)]*)\)", (root / "src/CMakeLists.txt").read_text())
    return [*listed.split(), *FRONT_ENDS]


def faults_of_core(root: Path) -> Iterator[str]:
    order = layers(root)

    def layer_of(path: str) -> str | None:
        return next((layer for layer in order if path.startswith(layer + "/")), None)

    for file in sorted(path for path in (root / "src").rglob("*") if path.suffix in (".h", ".cpp")):
        name = file.relative_to(root / "src").as_posix()
        own = layer_of(name)
        if own is None:
            yield f"src/{name} is in no layer of src/CMakeLists.txt"
            continue
        for header in re.findall(r'^#include ["<](.*)[">]', file.read_text(), re.M):
            other = layer_of(header)
            is_above = other and other != own and (other in FRONT_ENDS or order.index(other) > order.index(own))
            if is_above and (own, other) == ("python", "cli"):
                continue  # The wheel also holds the command.
            if is_above or header.split("/")[0] in ("emscripten", APART.get(own)):
                yield f"src/{name} includes {header}"


def faults_of_scripts(root: Path) -> Iterator[str]:
    imports: dict[Path, list[Path]] = {}
    for file in [*(root / "wasm/src").rglob("*.ts"), *(root / "web/src").rglob("*.ts")]:
        paths = re.findall(r'from "(\.[^"]*?)(?:\.js)?";', file.read_text())
        imports[file] = [(file.parent / f"{path}.ts").resolve() for path in paths]
        if file.is_relative_to(root / "web") and any(path.is_relative_to(root / "wasm") for path in imports[file]):
            yield f"{file.relative_to(root)} goes around the package's public API"
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        yield "a circle of imports: " + ", ".join(str(path.relative_to(root)) for path in error.args[1])


if __name__ == "__main__":
    sys.exit("\n".join([*faults_of_core(ROOT), *faults_of_scripts(ROOT)]) or None)
