"""A short run of the differential fuzzer in tests/fuzz."""

import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT

GRAPHS = 1500


def fuzzer(*arguments):
    command = [sys.executable, "-m", "tests.fuzz", *arguments]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("seed", [0, 10_000, 30_000])
def test_random_graphs_compute_the_same(tmp_path, seed):
    result = fuzzer(f"--seed={seed}", f"--count={GRAPHS}", f"--output={tmp_path}")
    cases = "\n".join(path.read_text() for path in sorted(tmp_path.glob("*.txt")))
    assert result.returncode == 0, result.stdout + result.stderr + cases
    fired, never_fired = (line.count(",") for line in re.findall(r"fired: (.*)", result.stdout))
    assert fired > 3 * never_fired, result.stdout


@pytest.mark.parametrize(
    "text",
    [
        "opset 15\ngraph(x: f32[1,1,2]) { p = MaxPool(x) kernel_shape=[1] strides=[2] ceil_mode=1; y = Neg(p); return y: f32[?,?,?] }",
        '// options: {"skip": ["functions"]}\ngraph(x: f32[1,1,2]) { p = local.F(x); y = Neg(p); return y: f32[?,?,?] }\nfunction local.F(a) { b = MaxPool(a) kernel_shape=[1] strides=[2] ceil_mode=1; return b }',
        'graph(a: f32[1,2], b: f32[3,2]) { e = Einsum(a, b) equation="ij,ij->i"; y = Neg(e); return y: f32[?] }',
        "graph(x: f32[4], n: i64[]) { y = Loop(n, _, x) body=graph(i: i64[], go: bool[], v: f32[3]) { on = Identity(go); c = Ceil(v); w = Neg(c); return on: bool[], w: f32 }; return y: f32[?] }",
    ],
)
def test_declared_sizes_pass_the_checker_where_it_infers_wrong_ones(tmp_path, text):
    (tmp_path / "case.txt").write_text(text)
    result = fuzzer(tmp_path / "case.txt")
    assert result.returncode == 0, result.stdout + result.stderr
