"""The tools, each run as a whole process."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NATIVE_BUILD = ROOT / os.environ.get("NETLATHE_BUILD_DIR", "build/native")
OWN_TOOLS = ["native", "wasm"]
PEERS = ["onnxsim", "onnxslim", "onnxscript", "onnxruntime"]
TOOLS = [*OWN_TOOLS, *PEERS, "cp"]
MOST_RUNS = 5
ENOUGH_SECONDS = 2.0


@dataclass
class Effort:
    seconds: float
    peak_bytes: int
    was_stopped: bool = False
    failure: str = ""


def command_of(tool: str, files: list[Path], target: Path, netlathe_flags: list[str]) -> list[str]:
    """`files` holds the model, then its data files."""
    paths = [str(files[0]), str(target)]
    match tool:
        case "native":
            return [str(NATIVE_BUILD / "netlathe"), "optimize", *paths, *netlathe_flags]
        case "wasm":
            return ["node", str(ROOT / "wasm/bin/netlathe.mjs"), "optimize", *paths, *netlathe_flags]
        case "onnxsim" | "onnxslim":
            return [sys.executable, "-m", tool, *paths]
        case "cp":
            return ["cp", *map(str, files), str(target.parent)]
        case _:
            return [sys.executable, str(HERE / "library_peers.py"), tool, *paths, *(["weights"] if files[1:] else [])]


def run_once(command: list[str], folder: Path, limit: float) -> Effort:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    launcher = [sys.executable, "-I", "-S", str(HERE / "launch.py"), str(limit)]
    done = subprocess.run([*launcher, *command], capture_output=True, text=True, errors="replace", check=False)
    complaint = done.stderr.strip().rpartition("\n")[2]
    if done.returncode != 0:
        return Effort(0, 0, failure=complaint)
    status, seconds, peak = done.stdout.split()
    if float(seconds) >= limit:
        return Effort(limit, int(peak), was_stopped=True)
    return Effort(float(seconds), int(peak), failure="" if status == "0" else f"status {status}: {complaint}")


def best_effort(command: list[str], folder: Path, limit: float, least_runs: int = 1) -> Effort:
    """The fastest of a few runs, or of `least_runs` for a slow tool. `folder` then holds the result."""
    efforts: list[Effort] = []
    while len(efforts) < (MOST_RUNS if sum(effort.seconds for effort in efforts) < ENOUGH_SECONDS else least_runs):
        efforts.append(run_once(command, folder, limit))
        if efforts[-1].failure or efforts[-1].was_stopped:
            return efforts[-1]
    return min(efforts, key=lambda effort: effort.seconds)
