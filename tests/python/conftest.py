"""Fixtures that give the built programs. NETLATHE_BUILD_DIR names the native build's folder."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD_DIR = ROOT / os.environ.get("NETLATHE_BUILD_DIR", "build/native")


class Program:
    """`program("convert", a, b)` runs it, asserts its exit status, and returns the finished process."""

    def __init__(self, *command):
        self.command = [str(part) for part in command]

    def __call__(self, *arguments, status=0, **options):
        command = [*self.command, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "timeout": 300, **options}
        result = subprocess.run(command, check=False, **options)
        assert status in (None, result.returncode), f"{command} gave status {result.returncode}: {result.stderr}"
        return result

    def error(self, *arguments, status=1, **options):
        """The one line that it fails with."""
        lines = self(*arguments, status=status, **options).stderr.splitlines()
        assert len(lines) == 1, lines
        return lines[0]


def built(path):
    assert path.exists(), f"{path} is not built: run ./dev test"
    return path


@pytest.fixture(scope="session")
def native():
    """The native command."""
    return Program(built(BUILD_DIR / "netlathe"))


@pytest.fixture(scope="session")
def wasm():
    """The same command on the WebAssembly build. `-k "not wasm"` leaves out its share of `netlathe`."""
    return Program("node", built(ROOT / "wasm/bin/netlathe.mjs"))


@pytest.fixture(scope="session", params=["native", "wasm"])
def netlathe(request):
    """Each of the two commands in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def tool():
    """`tool("name")` is the program built from tests/tools/name.cpp."""
    return lambda name: Program(built(BUILD_DIR / "tests" / name))
