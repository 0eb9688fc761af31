"""A short run of the differential fuzzer in tests/fuzz."""

import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT

GRAPHS = 600


@pytest.mark.parametrize("seed", [0, 10_000, 20_000, 30_000])
def test_random_graphs_compute_the_same(tool, tmp_path, seed):
    tool("optimizer_service")
    command = [sys.executable, "-m", "tests.fuzz", f"--seed={seed}", f"--count={GRAPHS}", f"--output={tmp_path}"]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    cases = "\n".join(path.read_text() for path in sorted(tmp_path.glob("*.txt")))
    assert result.returncode == 0, result.stdout + result.stderr + cases
    fired, never_fired = (line.count(",") for line in re.findall(r"fired: (.*)", result.stdout))
    assert fired > 3 * never_fired, result.stdout
