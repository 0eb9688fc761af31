"""Judges what netlathe makes of one model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx

from .assumptions import breaks_assumptions
from .protos import Array, graphs_within, nodes_within
from .quantization import has_whole_pairs, quantizes_activations
from .runtime import ORDINARY, SPECIAL, UNEQUAL, Feeds, RuntimeRefusal, Session
from .service import Options, Result, Service, ServiceError
from .shaking import shaken_results

#: A small graph needs far fewer, unless rules undo each other. The pass manager gives up only after 500 runs.
MAX_REWRITES = 5000
MAX_STEPS = 450
CHECKER_ERRORS = (onnx.checker.ValidationError, onnx.shape_inference.InferenceError)


class Fault(Exception):
    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(f"{kind}: {' '.join(detail.split())[:400]}" if detail else kind)
        self.kind = kind


@dataclass
class Verdict:
    #: The original passes the checker, and runs at some size.
    is_valid: bool = False
    rules: dict[str, int] = field(default_factory=dict)
    fault: Fault | None = None


def uses_halves(model: onnx.ModelProto) -> bool:
    half = onnx.TensorProto.FLOAT16
    nodes = nodes_within([*model.graph.node, *(node for function in model.functions for node in function.node)])
    return (
        any(value.type.tensor_type.elem_type == half for value in model.graph.input)
        or any(tensor.data_type == half for graph in graphs_within(model.graph) for tensor in graph.initializer)
        or any(a.t.data_type == half or (a.name == "to" and a.i == half) for node in nodes for a in node.attribute)
    )


def differing(expected: Array, actual: Array, allowed: Array | None) -> Array:
    """Which elements differ by more than each is allowed to. None allows nothing."""
    if expected.dtype.kind != "f":
        return np.asarray(expected != actual)
    same = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
    if allowed is not None:
        same |= np.abs(expected.astype(np.float64) - actual) <= allowed
        # Real arithmetic says nothing about what was undefined or overflowed.
        same |= np.isnan(expected) | (np.isinf(expected) & np.isfinite(actual))
    return np.asarray(~same)


def is_within_spread(expected: Array, actual: Array, shaken: list[Array], allowed: Array | None) -> bool:
    """Whether each element that differs moves about as far when the original's results are shaken."""
    if any(each.shape != expected.shape for each in shaken):
        return True
    if actual.shape != expected.shape:
        return False
    wide = expected.astype(np.float64)
    moves = np.array([np.where(differing(expected, each, None), np.abs(each - wide), 0) for each in shaken])
    spread = np.where(np.isnan(moves), np.inf, moves).max(axis=0)
    explained = np.isinf(spread) | (np.abs(actual - wide) <= 4 * spread)
    if expected.dtype.kind != "f":
        explained = spread > 0
    return not (differing(expected, actual, allowed) & ~explained).any()


def describe_difference(expected: Array, actual: Array, allowed: Array | None) -> str | None:
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return f"{expected.dtype}{list(expected.shape)} became {actual.dtype}{list(actual.shape)}"
    if expected.tobytes() == actual.tobytes():
        return None
    wrong = differing(expected, actual, allowed)
    return f"{expected[wrong][:4]} became {actual[wrong][:4]}" if wrong.any() else None


def interface_of(model: onnx.ModelProto) -> list[Any]:
    constants = {tensor.name for tensor in model.graph.initializer} if model.ir_version < 4 else set()
    return [
        model.ir_version,
        [opset.version for opset in model.opset_import if not opset.domain],
        [(value.name, value.type) for value in model.graph.input if value.name not in constants],
        [(value.name, value.type.tensor_type.elem_type) for value in model.graph.output],
    ]


class Oracle:
    def __init__(self, service: Service, on_blame: Callable[[bool], None] = lambda _: None) -> None:
        """`on_blame` hears whether a crash of this process from now on would be netlathe's fault."""
        self.service = service
        self.on_blame = on_blame

    def judge(self, model: onnx.ModelProto, options: Options) -> Verdict:
        data = model.SerializeToString()
        try:
            onnx.checker.check_model(data, full_check=True)
            original = Session(data)
        except (RuntimeRefusal, *CHECKER_ERRORS):
            return Verdict()
        runs = []
        for setting in ORDINARY + SPECIAL + (() if options.get("trustDimNames") else UNEQUAL):
            try:
                feeds = setting.feeds(model)
                runs.append((setting.special, feeds, original.run(feeds)))
            except RuntimeRefusal:
                continue
        verdict = Verdict(is_valid=bool(runs))
        try:
            if runs:
                result = self._optimize(data, options)
                verdict.rules = result.rules
                self._check_file(model, result, options)
                self._compare(model, result, runs)
        except Fault as fault:
            self.on_blame(False)
            verdict.is_valid = not all(breaks_assumptions(model, feeds) for _, feeds, _ in runs)
            verdict.fault = fault if verdict.is_valid else None
        self.on_blame(False)
        return verdict

    def _optimize(self, data: bytes, options: Options) -> Result:
        try:
            result = self.service.optimize(data, {**options, "stopAfter": MAX_REWRITES})
        except ServiceError as error:
            raise Fault("netlathe fails", str(error)) from None
        if result.steps > MAX_STEPS or sum(result.rules.values()) >= MAX_REWRITES:
            raise Fault("rules undo each other", " ".join(rule for rule, count in result.rules.items() if count > 50))
        return result

    def _check_file(self, model: onnx.ModelProto, result: Result, options: Options) -> None:
        if interface_of(onnx.load_from_string(result.model)) != interface_of(model):
            raise Fault("the interface changes")
        try:
            onnx.checker.check_model(result.model, full_check=True)
        except CHECKER_ERRORS as error:
            raise Fault("the checker refuses the result", str(error)) from None
        if not options.get("passes"):
            self._check_quantization(model, result)
        again = self._optimize(result.model, {**options, "checkRewrites": False})
        if again.model != result.model:
            raise Fault("optimizing again changes the result", " ".join(again.rules))

    def _check_quantization(self, model: onnx.ModelProto, result: Result) -> None:
        optimized = onnx.load_from_string(result.model)
        rounding = [rule for rule in result.rules if self.service.rules[rule].exactness != "exact"]
        if rounding and quantizes_activations(optimized):
            raise Fault("a model that quantizes its activations is rounded otherwise", " ".join(rounding))
        if has_whole_pairs(model) and not has_whole_pairs(optimized):
            raise Fault("a Quantize is parted from its Dequantize")

    def _compare(self, model: onnx.ModelProto, result: Result, runs: list[tuple[bool, Feeds, list[Any]]]) -> None:
        rounds = any(self.service.rules[rule].exactness != "exact" for rule in result.rules)
        # The runtime computes a run of f16 operators in f32, so any change to the run changes the rounding.
        error = 2e-3 if uses_halves(model) else 2e-6 if rounds else 0.0
        self.on_blame(True)
        try:
            optimized = Session(result.model)
        except RuntimeRefusal as refusal:
            raise Fault("the runtime refuses the result", str(refusal)) from None
        for is_special, feeds, expected in runs:
            if is_special and error:
                continue
            self.on_blame(True)
            sizes = {name: list(feed.shape) for name, feed in feeds.items()}
            try:
                actual = optimized.run(feeds)
            except RuntimeRefusal as refusal:
                if breaks_assumptions(model, feeds):
                    continue
                raise Fault("the result fails to run", f"at {sizes}: {refusal}") from None
            self.on_blame(False)
            for index, output in enumerate(model.graph.output):
                rounded = (
                    error and expected[index].dtype.kind == "f" and not np.array_equal(expected[index], actual[index])
                )
                allowed = 16 * error * self.service.error_scales(expected[index]) if rounded else None
                difference = describe_difference(expected[index], actual[index], allowed)
                if difference and not breaks_assumptions(model, feeds):
                    shaken = [run[index] for run in shaken_results(model, feeds, error) if run]
                    if not shaken or not is_within_spread(expected[index], actual[index], shaken, allowed):
                        raise Fault("the results differ", f"{output.name} at {sizes}: {difference}")
