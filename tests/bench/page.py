"""The suites that run the page in Chromium. visit.js drives the browser."""

import filecmp
import json
import os
import shutil
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import published
import synthetic
from contestants import HERE, command_of
from contests import is_wanted
from subject import size_of
from tables import MIB, figure, markdown

DROPS = 3
DRAWN_NODES = 6000
MOST_VISIT_BYTES = 1_000_000
MOST_SECONDS_TO_DRAW = 2
MOST_BLOCKED_MILLISECONDS = 100
MOST_HEAP_MIB = 256


def visit(folder: Path, files: list[Path]) -> dict[str, Any]:
    """`folder` then holds the result."""
    if not os.environ.get("NETLATHE_BROWSER"):
        raise SystemExit("./dev bench: the page needs Chromium: install it, or name it in NETLATHE_BROWSER")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    command = ["node", str(HERE / "visit.js"), str(folder), *map(str, files)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"./dev bench: the page failed: {done.stderr.strip()}")
    return dict(json.loads(done.stdout))


def against(number: float, limit: float) -> str:
    return figure(number) if number <= limit else f"{figure(number)} **over {limit:,}**"


def blocked_text(milliseconds: float) -> str:
    """A browser reports no shorter task."""
    return against(milliseconds, MOST_BLOCKED_MILLISECONDS) if milliseconds else "< 50"


def equals_native(model: Path, result: Path) -> bool:
    """Whether the command writes the same files as the page did."""
    with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
        subprocess.run(command_of("native", [model], Path(scratch) / result.name, []), capture_output=True, check=True)
        names = sorted(os.listdir(scratch))
        same, _, _ = filecmp.cmpfiles(scratch, result.parent, names, shallow=False)
        return same == sorted(os.listdir(result.parent)) == names


def verdict_text(is_equal: bool) -> str:
    return "identical" if is_equal else "**differs**"


def drawn_models(arguments: Namespace, scratch: Path) -> Iterator[tuple[str, Path]]:
    for folder in arguments.folders:
        yield from ((name, path) for name, path in published.files_in(folder).items() if is_wanted(name, arguments))
    if not arguments.folders:
        subject = synthetic.deep(DRAWN_NODES, scratch)
        yield subject.name, subject.path


def drawing(arguments: Namespace) -> bool:
    """The first visit, and how soon a dropped model is drawn: those of the folders, or else a deep one."""
    rows, is_right = [], True
    with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
        results = Path(scratch) / "result"
        first = visit(results, [])
        size = against(first["compressedBytes"], MOST_VISIT_BYTES)
        print(f"Chromium {first['browser']}. The first visit transfers {size} bytes with gzip.\n", flush=True)
        for name, path in drawn_models(arguments, Path(scratch)):
            original = size_of(path)
            drops = [visit(results, original.files) for _ in range(DROPS)]
            is_equal = equals_native(path, Path(drops[-1]["result"]))
            is_right &= is_equal
            seconds = {key: median(drop[key] for drop in drops) for key in ("before", "after", "ready", "measured")}
            drawn = [against(seconds[side], MOST_SECONDS_TO_DRAW) for side in ("before", "after")]
            later = [figure(seconds[key]) for key in ("ready", "measured")]
            blocked = blocked_text(max(drop["longestTask"] for drop in drops))
            rows.append([name, f"{original.nodes:,}", *drawn, *later, blocked, verdict_text(is_equal)])
    heads = "Model, Nodes, Before drawn, After drawn, Download offered, All figures, Longest task in ms, Beside native"
    print(f"Seconds from the drop: the median of {DROPS} drops, each in a new profile.\n\n{markdown(heads, rows)}\n")
    return is_right


def weights(arguments: Namespace) -> bool:
    """Models with large weights, from the drop to the end of the download."""
    rows, is_right = [], True
    for make in [partial(kind, size) for kind in (synthetic.heavy, synthetic.scaled) for size in arguments.megabytes]:
        with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
            subject = make(Path(scratch))
            drop = visit(Path(scratch) / "result", size_of(subject.path).files)
            is_equal = equals_native(subject.path, Path(drop["result"]))
        is_right &= is_equal
        seconds = [figure(drop[key]) for key in ("ready", "download")]
        memory = [against(drop["heapBytes"] / MIB, MOST_HEAP_MIB), figure(drop["growthBytes"] / MIB)]
        rows.append([subject.name, *seconds, *memory, blocked_text(drop["longestTask"]), verdict_text(is_equal)])
    heads = (
        "Model, Seconds until Download, Seconds to download, WebAssembly MiB, Browser's growth in MiB, "
        "Longest task in ms, Beside native"
    )
    print(f"{markdown(heads, rows)}\n")
    return is_right
