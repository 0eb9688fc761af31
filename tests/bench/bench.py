"""Measures netlathe beside other optimizers, and prints Markdown tables."""

import argparse
import os
import pkgutil
import platform
import shlex
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from contestants import PEERS, TOOLS

# A suite is a function that takes the arguments, prints its tables, and returns whether netlathe's results were right.
SUITES = {
    "folders": "contests:folders",
    "hub": "contests:hub",
    "deep": "contests:deep",
    "wide": "contests:wide",
    "filled": "contests:filled",
    "heavy": "contests:heavy",
    "scaled": "contests:scaled",
    "cpu": "cpu_target:latencies",
    "decoding": "decoding:run",
    "page": "page:drawing",
    "page-weights": "page:weights",
    "halved": "contests:halved",
    "webgpu": "targets:webgpu",
    "webgpu-jsep": "targets:webgpu_jsep",
    "web-wasm": "targets:web_wasm",
    "openvino": "targets:openvino",
    "accelerators": "targets:accelerators",
    "python": "python_calls:run",
    "kernels": "kernels:run",
    "quantize": "quantizing:run",
}
DEFAULT_SUITES = [
    "hub",
    "deep",
    "wide",
    "filled",
    "heavy",
    "scaled",
    "halved",
    "python",
    "kernels",
    "page",
    "page-weights",
]


def names_from(choices: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(choices):
            raise argparse.ArgumentTypeError(f"{min(unknown)!r} is none of {', '.join(choices)}")
        return text.split(",")

    return parse


def numbers(text: str) -> list[int]:
    return [int(word) for word in text.split(",")]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, metavar="FOLDER", help="your own models; the default suite is then 'folders'")
    add(
        "--suites",
        type=names_from(list(SUITES)),
        metavar="NAMES",
        help=f"any of {', '.join(SUITES)} (default: {','.join(DEFAULT_SUITES)})",
    )
    add("--tools", type=names_from(TOOLS), default=TOOLS, metavar="NAMES", help=f"any of {','.join(TOOLS)}")
    add("--models", default="*", metavar="GLOBS", help="only these models of hub and of the folders")
    add("--nodes", type=numbers, default=[100_000], metavar="N,N", help="of deep, wide, filled (default: 100000)")
    add("--megabytes", type=numbers, default=[1000], metavar="N,N", help="of heavy, scaled, halved (default: 1000)")
    add("--limit", type=float, default=120, metavar="SECONDS", help="stop a tool after this long (default: 120)")
    add("--no-check", action="store_true", help="do not run the results")
    add("--no-latency", action="store_true", help="check the results, but do not time them")
    add("--flags", type=shlex.split, default=[], metavar="WORDS", help="for netlathe, as in --flags=--exact")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if arguments.suites is None:
        arguments.suites = ["folders"] if arguments.folders else DEFAULT_SUITES
    return arguments


def main() -> int:
    arguments = parse_arguments()
    peers = ", ".join(f"{tool} {version(tool)}" for tool in PEERS)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; {peers}\n")
    is_right = True
    for name in arguments.suites:
        print(f"## {name}\n", flush=True)
        is_right &= pkgutil.resolve_name(SUITES[name])(arguments)
    return int(not is_right)


if __name__ == "__main__":
    sys.exit(main())
