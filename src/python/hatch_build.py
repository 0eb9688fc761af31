"""Puts the core into the wheel. `./dev` builds it, unless NETLATHE_BUILD_DIR names a finished build."""

import os
import platform
import re
import runpy
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OLDEST_GLIBC = 28


def platform_tag(programs: list[Path]) -> str:
    """Another toolchain may ask for a newer glibc than the pinned one does."""
    if platform.libc_ver()[0] != "glibc":
        return re.sub("[-.]", "_", sysconfig.get_platform())
    needed = [int(minor) for path in programs for minor in re.findall(rb"\0GLIBC_2\.(\d+)", path.read_bytes())]
    return f"manylinux_2_{max(OLDEST_GLIBC, *needed)}_{platform.machine()}"


class CoreHook(BuildHookInterface):  # type: ignore[misc, unused-ignore, type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if "NETLATHE_BUILD_DIR" not in os.environ:
            # pip's isolation would hide their own packages from the toolchain's Python programs.
            environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
            subprocess.run(["bash", root / "dev", "native"], check=True, env=environment)
        runpy.run_path(str(root / "src/python/generate.py"), run_name="__main__")
        programs = sorted(
            (root / os.environ.get("NETLATHE_BUILD_DIR", "build/native") / "src/python/programs").iterdir()
        )
        build_data["force_include"] |= {str(path): f"netlathe/_programs/{path.name}" for path in programs}
        build_data |= {"pure_python": False, "tag": f"py3-none-{platform_tag(programs)}"}
