"""The Python calls of netlathe and its peers, each timed inside a process of its own.

python_calls.py TOOL FORM IN OUT is that process. It logs the seconds of one call, without the imports.
"""

import importlib
import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

ROUND_TRIP = "serialize and parse"
CALLS = {
    "proto": [ROUND_TRIP, "netlathe.simplify", "netlathe.slim", "onnxsim.simplify", "onnxslim.slim"],
    "paths": ["the command", "netlathe.optimize", "onnxsim.simplify", "onnxslim.slim"],
}


def call_of(tool: str, form: str, source: str, target: str) -> Callable[[], object]:
    if form == "proto":
        import onnx

        model = onnx.load(source)
    if tool == ROUND_TRIP:
        return lambda: onnx.ModelProto.FromString(model.SerializeToString())
    module, _, name = tool.partition(".")
    function = getattr(importlib.import_module(module), name)
    if form == "proto":
        return lambda: function(model)
    return lambda: function(source, output_path=target) if name == "simplify" else function(source, target)


def table_of(name: str, source: Path, scratch: Path, arguments: Namespace) -> tuple[str, bool]:
    from contestants import NATIVE_BUILD, best_effort
    from tables import MIB, figure, markdown

    rows, is_right = [], True
    folder = scratch / "result"
    for form, tools in CALLS.items():
        yardstick = 0.0
        for tool in (tool for tool in tools if not tool.startswith("onnx") or tool.split(".")[0] in arguments.tools):
            paths = [str(source), str(folder / "model.onnx")]
            is_command = tool == "the command"
            start = [str(NATIVE_BUILD / "netlathe")] if is_command else [sys.executable, __file__, tool, form]
            (scratch / "seconds").unlink(missing_ok=True)
            effort = best_effort(
                [*start, *paths], folder, arguments.limit, least_runs=1 if tool.startswith("onnx") else 3
            )
            if effort.failure or effort.was_stopped:
                rows.append([f"{tool}, {form}", effort.failure or "stopped", "", ""])
                is_right &= tool.startswith("onnx")
                continue
            seconds = effort.seconds if is_command else min(map(float, (scratch / "seconds").read_text().split()))
            yardstick = yardstick or seconds
            rows.append([f"{tool}, {form}", *map(figure, (seconds, seconds / yardstick, effort.peak_bytes / MIB))])
    return markdown(f"{name}, Seconds, Ratio to the first of its form, Peak MiB", rows), is_right


def run(arguments: Namespace) -> bool:
    """On the models of the folders, or else on all-MiniLM-L6-v2."""
    import tempfile

    import published
    from contestants import ROOT
    from contests import is_wanted

    os.environ["PYTHONPATH"] = str(ROOT / "build/python")
    is_right = True
    with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
        files = {name: path for folder in arguments.folders for name, path in published.files_in(folder).items()}
        files = files or {"all-MiniLM-L6-v2": published.from_hub("all-MiniLM-L6-v2", Path(scratch)).path}
        for name in (name for name in files if is_wanted(name, arguments)):
            table, went_right = table_of(name, files[name], Path(scratch), arguments)
            print(f"{table}\n", flush=True)
            is_right &= went_right
    return is_right


if __name__ == "__main__":
    call = call_of(*sys.argv[1:])
    started = time.perf_counter()
    result = call()
    with (Path(sys.argv[4]).parents[1] / "seconds").open("a") as log:
        print(time.perf_counter() - started, file=log)
