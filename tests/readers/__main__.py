"""Fuzzes each reader in turn, and fails if one crashes, hangs or takes much memory. Run it as ./dev fuzz."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from ..fuzz.service import Service
from .seeds import READERS, ROOT, operator_cases, seeds

# Code under the sanitizers is about 30 times slower, and they keep 256 MiB of freed memory.
LIMITS = ["-max_len=8192", "-timeout=120", "-malloc_limit_mb=256", "-rss_limit_mb=2048"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--readers", nargs="+", choices=READERS, default=READERS)
    parser.add_argument("--seconds", type=int, default=600, help="for each reader (default: 600)")
    parser.add_argument("--runs", type=int, help="instead, this many inputs after the seeds, the same every time")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/fuzz", help="for the corpora and the findings")
    parser.add_argument("--build", type=Path, default=ROOT / "build/sanitize", help="the sanitized build")
    return parser.parse_args()


def fuzz(reader: str, service: Service, arguments: argparse.Namespace) -> bool:
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as seed_folder:
        made = list(seeds(reader, service))
        if reader == "onnx" and arguments.runs is None:
            made += operator_cases()
        assert made, f"{reader} has no seeds"
        for number, seed in enumerate(made):
            Path(seed_folder, f"{number:04}").write_bytes(seed)
        command = [arguments.build / "tests/readers/fuzz_readers", f"--reader={reader}", "-print_funcs=0", *LIMITS]
        command.append(f"-artifact_prefix={arguments.folder / reader}-")
        if arguments.runs is None:
            # libFuzzer adds to the first folder, so the next run goes on from there.
            (arguments.folder / reader).mkdir(exist_ok=True)
            command += [f"-max_total_time={arguments.seconds}", arguments.folder / reader]
        else:
            command += ["-seed=1", "-reload=0", f"-runs={len(made) + arguments.runs}"]
        result = subprocess.run([*command, seed_folder], capture_output=True, text=True, errors="replace", check=False)
    lines = result.stderr.splitlines()
    if result.returncode == 0:
        print(f"{reader}: nothing found. {lines[-1]}", flush=True)
    else:
        print(f"{reader}:", *(line for line in lines if not re.match(r"#\d", line)), sep="\n", flush=True)
    return result.returncode == 0


def main() -> int:
    arguments = parse_arguments()
    service = Service(arguments.build / "tests/optimizer_service")
    passed = [fuzz(reader, service, arguments) for reader in arguments.readers]
    service.close()
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
