"""The recipes' inner loops on one thread, beside memcpy and NumPy."""

import subprocess
import timeit
from argparse import Namespace
from collections.abc import Callable

import numpy as np
from contestants import NATIVE_BUILD
from tables import figure, markdown

SIDE = 4096
ROUNDS = 5


def numpy_seconds() -> dict[str, float]:
    """On the weight that tests/tools/recipe_timings.cpp makes. Results go into memory that is allocated already."""
    factors = (1 / np.arange(1, SIDE + 1)).astype(np.float32)
    weight = np.tile(factors, (SIDE, 1))
    floats, halves = weight.copy(), weight.astype(np.float16)
    works: dict[str, Callable[[], object]] = {
        "memcpy": lambda: np.copyto(floats, weight),
        "transpose": lambda: np.copyto(floats, weight.T),
        "scale": lambda: np.multiply(weight, factors, out=floats),
        "f32-to-f16": lambda: np.copyto(halves, weight),
        "f16-to-f32": lambda: np.copyto(floats, halves),
        # NumPy has no hash. This is the least that one would have to do.
        "hash": lambda: np.bitwise_xor.reduce(weight.view(np.uint64), axis=None),
    }
    return {name: min(timeit.repeat(work, number=1, repeat=ROUNDS)) for name, work in works.items()}


def run(_: Namespace) -> bool:
    printed = subprocess.check_output([NATIVE_BUILD / "tests/recipe_timings", str(SIDE)], text=True)
    own = {name: (float(widest), float(narrow)) for name, widest, narrow in map(str.split, printed.splitlines())}
    gigabytes = 4 * SIDE**2 / 1e9
    rows = []
    for name, seconds in numpy_seconds().items():
        widest, narrow = own[name]
        speeds = [gigabytes / each for each in (widest, narrow, seconds)]
        rows.append([name, *map(figure, [*speeds, widest / own["memcpy"][0], widest / seconds])])
    heads = "Work, GB/s of f32, Without AVX2, NumPy, Time over memcpy, Time over NumPy"
    print(f"### A weight of {SIDE} by {SIDE}\n\n{markdown(heads, rows)}\n", flush=True)
    return True
