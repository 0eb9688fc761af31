"""Runs results in ONNX Runtime, to compare their outputs and their speed with the original's."""

import math
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from subject import Subject

TOLERANCE = 1e-3
# As in `netlathe verify`.
HALF_PRECISION_TOLERANCE = 0.02
# Loading takes the runtime minutes beyond this.
MOST_NODES = 25_000
LEAST_ROUNDS = 2
ENOUGH_SECONDS = 0.5

onnxruntime.set_default_logger_severity(4)


@dataclass
class Verdict:
    deviation: float | None = None
    # The result's time over the original's.
    latency: float | None = None
    note: str = ""
    # How far the original's own outputs move when its inputs change in their last bit.
    sensitivity: float = 0.0
    tolerance: float = TOLERANCE

    @property
    def is_wrong(self) -> bool:
        """Nothing can be concluded from the elements of an original that is itself beyond the tolerance."""
        if self.deviation is None or self.deviation <= self.tolerance:
            return False
        return self.sensitivity <= self.tolerance or math.isinf(self.deviation)


def deviation(expected: Any, actual: Any) -> float:
    """The largest difference in any tensor, relative to that tensor's largest element."""
    if isinstance(expected, dict):
        return deviation(list(expected.values()), [actual.get(key, math.nan) for key in expected])
    if isinstance(expected, list):
        return max(map(deviation, expected, actual), default=0.0) if len(expected) == len(actual) else math.inf
    a, b = np.asarray(expected), np.asarray(actual)
    if a.shape != b.shape or a.dtype != b.dtype:
        return math.inf
    finite = np.isfinite(a) & np.isfinite(b) if a.dtype.kind == "f" else np.zeros(a.shape, bool)
    if not np.array_equal(a[~finite], b[~finite], equal_nan=a.dtype.kind == "f"):
        return math.inf
    a, b = a[finite].astype(np.float64), b[finite].astype(np.float64)
    return float(np.abs(a - b).max(initial=0) / np.abs(a).max(initial=1e-30))


class Runner:
    """One model on one thread."""

    def __init__(self, path: Path, subject: Subject) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        if subject.expected is not None:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
            options.add_session_config_entry("session.disable_prepacking", "1")
        self.session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.feed = subject.feed
        self.outputs = self.session.run(None, self.feed)

    @cached_property
    def sensitivity(self) -> float:
        nudged = {
            name: np.asarray(np.nextafter(array, array * 2)) if array.dtype.kind == "f" else array
            for name, array in self.feed.items()
        }
        return deviation(self.outputs, self.session.run(None, nudged))

    def seconds(self) -> float:
        started = time.perf_counter()
        self.session.run(None, self.feed)
        return time.perf_counter() - started


def latency_ratio(original: Runner, result: Runner, seconds: float) -> float:
    """They take turns, so that both meet the same load on the machine."""
    rounds: list[tuple[float, float]] = []
    while len(rounds) < LEAST_ROUNDS or sum(map(sum, rounds)) < seconds:
        rounds.append((original.seconds(), result.seconds()))
    return min(after for _, after in rounds) / min(before for before, _ in rounds)


class Referee:
    def __init__(self, subject: Subject, times_results: bool, seconds: float = ENOUGH_SECONDS) -> None:
        self.subject = subject
        self.times_results = times_results
        self.seconds = seconds
        self.original: Runner | None = None

    def judge(self, result: Path, nodes: int) -> Verdict:
        if nodes > MOST_NODES:
            return Verdict(note="too large to run")
        # The runtime's errors have no narrower class in common.
        try:
            if self.subject.expected is None and self.original is None:
                self.original = Runner(self.subject.path, self.subject)
        except Exception as error:
            return Verdict(note=f"the original does not run: {error}")
        try:
            runner = Runner(result, self.subject)
        except Exception as error:
            return Verdict(math.inf, note=f"does not run: {error}")
        if self.original is None:
            tolerance = HALF_PRECISION_TOLERANCE if self.subject.is_halved else TOLERANCE
            return Verdict(deviation(self.subject.expected, runner.outputs), tolerance=tolerance)
        latency = latency_ratio(self.original, runner, self.seconds) if self.times_results else None
        found = deviation(self.original.outputs, runner.outputs)
        return Verdict(found, latency, sensitivity=self.original.sensitivity if found > TOLERANCE else 0.0)
