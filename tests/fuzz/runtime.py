"""Runs models in ONNX Runtime with its optimizer off, on inputs that follow from a model's interface alone."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort

from .protos import Array, dtype_of, sizes_of

ort.set_default_logger_severity(4)
SESSION_OPTIONS = ort.SessionOptions()
SESSION_OPTIONS.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
SESSION_OPTIONS.intra_op_num_threads = 1
# So is sharing buffers. That takes sizes of one name to be equal, and fails by chance where they are not.
SESSION_OPTIONS.enable_mem_reuse = False
# Packing a constant weight is an optimization too, and changes the order of a product's sum.
SESSION_OPTIONS.add_session_config_entry("session.disable_prepacking", "1")
SESSION_OPTIONS.enable_cpu_mem_arena = False
SESSION_OPTIONS.enable_mem_pattern = False

SIZE_NAMES = ("n", "m", "k")
Feeds = dict[str, Array]


class RuntimeRefusal(Exception):
    """The runtime cannot load the model, or run it on these inputs."""


class Session:
    def __init__(self, model: bytes) -> None:
        try:
            self.session = ort.InferenceSession(
                model, SESSION_OPTIONS, providers=["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # The runtime's errors share no base.
            raise RuntimeRefusal(str(error)) from None

    def run(self, feeds: Feeds) -> list[Any]:
        try:
            return list(self.session.run(None, feeds))
        except Exception as error:
            raise RuntimeRefusal(str(error)) from None


@dataclass(frozen=True)
class Setting:
    """One choice of inputs."""

    #: Of n, m, k, and a size without a name.
    sizes: tuple[int, int, int, int]
    integers: tuple[int, int]
    #: With NaN, infinities, zeros and the ends of each type.
    special: bool = False
    #: The sizes in every input but the first, although they have the same names.
    later_sizes: tuple[int, int, int, int] | None = None

    def feed(self, value: onnx.ValueInfoProto) -> Array:
        sizes = self.later_sizes if self.later_sizes and value.name != "x0" else self.sizes
        named = dict(zip(SIZE_NAMES, sizes, strict=False))
        shape = tuple(size if isinstance(size, int) else named.get(size or "", sizes[3]) for size in sizes_of(value))
        return random_feed(value.name, dtype_of(value), shape, self)

    def feeds(self, model: onnx.ModelProto) -> Feeds:
        """An input of floats that has a default is fed at odd sizes. Before IR version 4 it is a constant."""
        defaults = {tensor.name for tensor in model.graph.initializer}
        overrides = model.ir_version >= 4 and self.sizes[0] % 2 == 1
        return {
            value.name: self.feed(value)
            for value in model.graph.input
            if value.name not in defaults or (overrides and dtype_of(value).kind == "f")
        }


ORDINARY = (
    Setting((2, 3, 5, 4), (0, 1)),
    Setting((7, 4, 6, 3), (0, 1)),
    Setting((4, 4, 4, 4), (1, 3)),
    Setting((3, 2, 2, 2), (-3, 3)),
    Setting((1, 1, 1, 1), (0, 0)),
    Setting((1, 3, 2, 1), (-2, 2)),
    Setting((3, 1, 1, 3), (0, 2)),
    Setting((0, 2, 3, 2), (0, 1)),
    Setting((2, 0, 3, 0), (0, 1)),
    Setting((3, 2, 0, 3), (0, 1)),
)
UNEQUAL = (
    Setting((2, 3, 5, 4), (0, 1), later_sizes=(1, 3, 5, 4)),
    Setting((1, 1, 1, 1), (0, 1), later_sizes=(2, 3, 2, 3)),
    Setting((2, 3, 5, 4), (0, 1), later_sizes=(3, 3, 1, 4)),
    Setting((2, 3, 5, 4), (0, 1), later_sizes=(2, 4, 5, 1)),
)
SPECIAL = (Setting((2, 3, 5, 4), (0, 1), special=True), Setting((4, 4, 4, 4), (-3, 3), special=True))


def special_numbers(dtype: np.dtype[Any]) -> Array:
    if dtype.kind == "f":
        info = np.finfo(dtype)
        return np.array([np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1, info.max, info.min, info.tiny], dtype)
    if dtype.kind in "iu":
        ends = np.iinfo(dtype)
        return np.array([ends.min, ends.min + 1, ends.max, ends.max - 1, ends.max // 2 + 2], dtype)
    return np.zeros(1, dtype)


@lru_cache(maxsize=20_000)
def random_feed(name: str, dtype: np.dtype[Any], shape: tuple[int, ...], setting: Setting) -> Array:
    random = np.random.default_rng([zlib.crc32(name.encode()), *setting.sizes])
    if dtype.kind in "iu":
        low, high = setting.integers
        numbers: Any = random.integers(max(low, 0) if dtype.kind == "u" else low, high + 1, shape)
    else:
        numbers = random.random(shape) < 0.5 if dtype.kind == "b" else random.standard_normal(shape) * 2
    array = np.asarray(numbers).astype(dtype)
    if setting.special and dtype.kind in "fiu":
        return np.where(random.random(shape) < 0.3, random.choice(special_numbers(dtype), shape), array)
    return array
