"""The suites that optimize the folders' models for a target, and run them beside their originals."""

import json
import math
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import published
from back_ends import BackEnd, Run, in_browser, in_onnx_runtime, in_openvino
from contestants import NATIVE_BUILD
from contests import is_wanted
from referee import HALF_PRECISION_TOLERANCE, TOLERANCE, deviation
from tables import figure, markdown, mean_of

TIMED_SECONDS = 3.0


@dataclass
class Trial:
    name: str
    # Each pair is of the original and the result.
    runs: list[Run]
    # From the original's outputs in ONNX Runtime on the CPU.
    deviations: list[float]
    # What `inspect --target` says.
    claims: list[dict[str, Any]]
    tolerance: float

    @property
    def is_wrong(self) -> bool:
        """The runtime is not held to more than it achieves with the original."""
        return self.deviations[1] > max(self.tolerance, 2 * self.deviations[0])

    def check_text(self) -> str:
        texts = ["fails" if run.failure else f"{far:.0e}" for run, far in zip(self.runs, self.deviations, strict=True)]
        cause = " ".join(self.runs[1].failure.replace("|", "/").split())[:100]
        return " → ".join(texts) + (f" **differs** {cause}" if self.is_wrong else "")

    def ratio(self, times: Callable[[Run], list[float]]) -> float | None:
        before, after = (min(times(run), default=0.0) for run in self.runs)
        return after / before if before and after else None


def tolerance_of(path: Path) -> float:
    weights = onnx.load(path, load_external_data=False).graph.initializer
    is_half = any(weight.data_type == onnx.TensorProto.FLOAT16 for weight in weights)
    return HALF_PRECISION_TOLERANCE if is_half else TOLERANCE


def hold_trials(target: str, back_end: BackEnd, arguments: Namespace, is_timed: bool, is_static: bool) -> list[Trial]:
    trials = []
    for name, path in (entry for folder in arguments.folders for entry in published.files_in(folder).items()):
        if not is_wanted(name, arguments):
            continue
        feed = published.from_file(name, path).feed
        flags = ["--target", target]
        if is_static:
            flags += [f"--input-shape={key}:{','.join(map(str, x.shape))}" for key, x in feed.items() if x.ndim]
        with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
            result = Path(scratch) / path.name
            subprocess.check_output([NATIVE_BUILD / "netlathe", path, result, *flags])
            fit = json.loads(subprocess.check_output([NATIVE_BUILD / "netlathe", "inspect", path, "--json", *flags]))
            runs = back_end([path, result], feed, TIMED_SECONDS if is_timed and not arguments.no_latency else 0)
        expected = runs[0] if back_end is in_onnx_runtime else in_onnx_runtime([path], feed, 0)[0]
        deviations = [math.inf if run.failure else deviation(expected.outputs, run.outputs) for run in runs]
        trials.append(Trial(name, runs, deviations, [fit["before"], fit["after"]], tolerance_of(path)))
    return trials


def pair(numbers: list[int]) -> str:
    return " → ".join(f"{number:,}" for number in numbers)


def report_times(trials: list[Trial]) -> bool:
    kinds: list[Callable[[Run], list[float]]] = [lambda run: run.loads, lambda run: run.runs]
    rows = []
    for trial in trials:
        row = [trial.name]
        for times in kinds:
            row += [figure(1000 * min(times(trial.runs[0]), default=0) or None), figure(trial.ratio(times))]
        rows.append([*row, trial.check_text()])
    load, latency = (mean_of([trial.ratio(times) for trial in trials]) for times in kinds)
    rows.append(["Geometric mean", "", load, "", latency, ""])
    heads = "Model, Original's load in ms, Load over that, Original's run in ms, Run over that, Deviation"
    print(f"{markdown(heads, rows)}\n", flush=True)
    return not any(trial.is_wrong for trial in trials)


def on_gpu(back_end: str, arguments: Namespace) -> bool:
    with in_browser(back_end) as browser:
        trials = hold_trials("webgpu", browser, arguments, is_timed=True, is_static=False)
    rows = [
        [
            trial.name,
            pair([len(run.fallbacks) for run in trial.runs]),
            pair([len(claim["fallbacks"]) for claim in trial.claims]),
            pair([run.copies for run in trial.runs]),
            pair([run.transposes for run in trial.runs]),
            pair([claim["transposes"] for claim in trial.claims]),
        ]
        for trial in trials
    ]
    print(f"{markdown('Model, Nodes on the CPU, By inspect, Copies, Transposes, By inspect', rows)}\n")
    return report_times(trials)


def webgpu(arguments: Namespace) -> bool:
    return on_gpu("webgpu", arguments)


def webgpu_jsep(arguments: Namespace) -> bool:
    return on_gpu("jsep", arguments)


def web_wasm(arguments: Namespace) -> bool:
    with in_browser("wasm") as browser:
        return report_times(hold_trials("wasm", browser, arguments, is_timed=True, is_static=False))


def openvino(arguments: Namespace) -> bool:
    return report_times(hold_trials("openvino", in_openvino, arguments, is_timed=True, is_static=False))


def accelerators(arguments: Namespace) -> bool:
    """For targets whose runtime needs its hardware: the results run in ONNX Runtime, and `inspect` counts."""
    is_right = True
    for target in ("coreml", "qnn", "webnn", "tensorrt"):
        trials = hold_trials(target, in_onnx_runtime, arguments, is_timed=False, is_static=target in ("qnn", "webnn"))
        rows = []
        for trial in trials:
            fallbacks = [len(claim["fallbacks"]) for claim in trial.claims]
            partitions = [claim["partitions"] for claim in trial.claims]
            rows.append([trial.name, pair(fallbacks), pair(partitions), trial.check_text()])
            is_right &= not trial.is_wrong and fallbacks[1] <= fallbacks[0]
        print(f"### {target}\n\n{markdown('Model, Nodes on the CPU, Partitions, Deviation', rows)}\n", flush=True)
    return is_right
