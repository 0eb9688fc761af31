"""--quantize beside the quantizers of ONNX Runtime and onnxsim: size, error, latency, time and memory."""

import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
import published
import synthetic
from contestants import HERE, OWN_TOOLS, command_of, run_once
from contests import is_wanted
from quantizing_peers import PEERS
from subject import Feed, size_of
from tables import MIB, figure, markdown

TIMED_ROUNDS = 8
HEADS = "Model, Mode, Tool, Size, Error, Latency, Seconds, Peak MiB"


@dataclass
class Trained:
    name: str
    path: Path
    samples: list[Path]
    # Other inputs than the samples.
    feeds: list[Feed]


def trained_in(folder: Path) -> Iterator[Trained]:
    """calibration_*.npz beside a model are its samples, and inputs_*.npz judge it."""
    for name, path in published.files_in(folder).items():
        feeds = [dict(np.load(file)) for file in sorted(path.parent.glob("inputs_*.npz"))]
        samples = sorted(path.parent.glob("calibration_*.npz"))
        yield Trained(name, path, samples, feeds or [published.invented_feed(path)])


def published_encoder(folder: Path) -> Trained:
    """On random words."""
    subject = published.from_hub("all-MiniLM-L6-v2", folder)
    random = np.random.default_rng(1)
    feeds = [subject.feed | {"input_ids": random.integers(2000, 8000, (2, 32))} for _ in range(16)]
    samples = [folder / f"calibration_{index}.npz" for index in range(8)]
    for sample in samples:
        np.savez(sample, allow_pickle=False, **feeds.pop())
    return Trained(subject.name, subject.path, samples, feeds)


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Original:
    def __init__(self, model: Trained) -> None:
        self.feeds, self.session = model.feeds, open_session(model.path)
        self.expected = [self.session.run(None, feed)[0] for feed in self.feeds]

    def compare(self, path: Path) -> tuple[float, float]:
        """The mean relative error of the first output, and the latency over the original's."""
        session = open_session(path)
        errors = [
            np.linalg.norm(session.run(None, feed)[0] - expected) / np.linalg.norm(expected)
            for feed, expected in zip(self.feeds, self.expected, strict=True)
        ]
        least = [float("inf")] * 2
        for side, timed in [*enumerate((self.session, session))] * TIMED_ROUNDS:
            started = time.thread_time()
            timed.run(None, self.feeds[0])
            least[side] = min(least[side], time.thread_time() - started)
        return float(np.mean(errors)), least[1] / least[0]


def commands(model: Trained, mode: str, target: Path, arguments: Namespace) -> Iterator[tuple[str, list[str]]]:
    samples = [str(sample) for sample in model.samples]
    is_static = mode == "int8-static"
    flags = ["--quantize", mode, *arguments.flags]
    for tool in arguments.tools if samples or not is_static else []:
        if tool in OWN_TOOLS and not is_static:
            yield tool, command_of(tool, [model.path], target, flags)
        if tool == "native" and samples and mode != "int8":
            yield (
                "native, with samples",
                command_of(tool, [model.path], target, [*flags, "--inputs-from", ",".join(samples)]),
            )
        if tool in PEERS[mode]:
            script = [sys.executable, str(HERE / "quantizing_peers.py"), mode, tool]
            yield tool, [*script, str(model.path), str(target), *(samples if is_static else [])]


def contest(model: Trained, folder: Path, arguments: Namespace) -> tuple[list[list[str]], bool]:
    """The rows, and whether netlathe ran and its builds wrote the same bytes."""
    original = Original(model) if model.feeds and not arguments.no_check else None
    target, before = folder / "model.onnx", size_of(model.path).bytes
    rows, is_right = [], True
    for mode in PEERS:
        digests = set()
        for tool, command in commands(model, mode, target, arguments):
            effort = run_once(command, folder, arguments.limit)
            if effort.failure or effort.was_stopped:
                is_right &= tool in PEERS[mode]
                rows.append([model.name, mode, tool, effort.failure[:60].replace("|", "/") or "stopped", *[""] * 4])
                continue
            size = size_of(target)
            if tool in OWN_TOOLS:
                digests.add(tuple(size.digests()))
            quality = original.compare(target) if original else (None, None)
            figures = [size.bytes / before, *quality, effort.seconds, effort.peak_bytes / MIB]
            rows.append([model.name, mode, tool, *map(figure, figures)])
        is_right &= len(digests) <= 1
    return rows, is_right


def run(arguments: Namespace) -> bool:
    rows, is_right = [], True
    with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
        models = [model for folder in arguments.folders for model in trained_in(folder)]
        if not arguments.folders:
            models.append(published_encoder(Path(scratch)))
            for megabytes in arguments.megabytes:
                (folder := Path(scratch) / str(megabytes)).mkdir()
                heavy = synthetic.heavy(megabytes, folder)
                models.append(Trained(heavy.name, heavy.path, [], []))
        for model in models:
            if is_wanted(model.name, arguments):
                found, holds = contest(model, Path(scratch) / "result", arguments)
                rows += found
                is_right &= holds
    print("Size and latency are over the float model's. The error is relative, and of the first output.\n")
    print(f"{markdown(HEADS, rows)}\n")
    return is_right
