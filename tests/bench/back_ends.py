"""The runtimes that targets are for. Each runs an original and its result."""

import base64
import importlib
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnxruntime
from subject import Feed, size_of


@dataclass
class Run:
    outputs: list[Any] = field(default_factory=list)
    failure: str = ""
    # In seconds, and only if it was timed.
    loads: list[float] = field(default_factory=list)
    runs: list[float] = field(default_factory=list)
    # What onnxruntime-web says that it did.
    fallbacks: list[dict[str, str]] = field(default_factory=list)
    copies: int = 0
    transposes: int = 0


class BackEnd(Protocol):
    def __call__(self, models: list[Path], feed: Feed, seconds: float) -> list[Run]:
        """Times the models in turns, for about that long."""


@contextmanager
def in_browser(name: str) -> Iterator[BackEnd]:
    """`name` is a back end of tests/js/web-runtime.js."""
    command = ["node", str(Path(__file__).with_name("in_browser.js")), name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def run(models: list[Path], feed: Feed, seconds: float) -> list[Run]:
            assert server.stdin and server.stdout
            tensors = {
                key: {"type": array.dtype.name, "dims": array.shape, "data": base64.b64encode(array.tobytes()).decode()}
                for key, array in feed.items()
            }
            files = [[str(file) for file in size_of(model).files] for model in models]
            print(json.dumps({"models": files, "feed": tensors, "seconds": seconds}), file=server.stdin, flush=True)
            runs = [Run(**answer) for answer in json.loads(server.stdout.readline() or sys.exit("the browser stopped"))]
            for each in runs:
                each.outputs = [
                    np.frombuffer(base64.b64decode(output["data"]), output["type"]).reshape(output["dims"])
                    for output in each.outputs
                ]
            return runs

        yield run


def in_onnx_runtime(models: list[Path], feed: Feed, seconds: float) -> list[Run]:
    """On the CPU, and not timed."""

    def run(model: Path) -> Run:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            return Run(onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]).run(None, feed))
        except Exception as error:  # The runtime's errors have no narrower class in common.
            return Run(failure=str(error))

    return [run(model) for model in models]


def in_openvino(models: list[Path], feed: Feed, seconds: float) -> list[Run]:
    # Without this module, OpenVINO sends no telemetry.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    core = importlib.import_module("openvino").Core()
    # Where the CPU has bfloat16, OpenVINO would compute in that.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
    runs = [Run() for _ in models]
    started = time.perf_counter()
    while True:
        for model, run in zip(models, runs, strict=True):
            try:
                times = [time.perf_counter()]
                compiled = core.compile_model(model, "CPU", settings)
                inputs = {name: feed[name] for port in compiled.inputs for name in port.names if name in feed}
                times.append(time.perf_counter())
                for _ in range(3 if seconds else 1):
                    run.outputs = list(compiled(inputs).values())
                    times.append(time.perf_counter())
            except RuntimeError as error:
                run.failure = str(error)
                continue
            if seconds:
                run.loads.append(times[1] - times[0])
                run.runs += np.diff(times[1:]).tolist()
        if time.perf_counter() - started >= seconds:
            return runs
