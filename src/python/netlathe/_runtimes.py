"""Where this environment's runtimes are, found without importing them."""

from __future__ import annotations

import importlib.util
import os
import sys
from pathlib import Path


def runtime_places() -> dict[str, str]:
    """By the variables that tell the command the same. The user's own values win."""
    package = importlib.util.find_spec("onnxruntime")
    library = str(Path(package.origin).parent / "capi") if package and package.origin else ""
    found = {"NETLATHE_ONNXRUNTIME": library, "NETLATHE_PYTHON": sys.executable}
    return {name: os.environ.get(name) or place for name, place in found.items()}
