"""python -m tests.fuzz: see docs/checking.md."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import onnx

from .campaign import Campaign
from .oracle import Oracle
from .service import Service

ROOT = Path(__file__).resolve().parents[2]


def replay(program: Path, paths: list[Path]) -> bool:
    np.seterr(all="ignore")
    service, passed = Service(program), True
    for path in paths:
        text = path.read_text()
        options = json.loads((re.findall(r"// options: (.*)", text) or ["{}"])[0])
        verdict = Oracle(service).judge(onnx.load_from_string(service.convert(text.encode(), ".onnx")), options)
        print(f"{path}: {verdict.fault or ('no fault' if verdict.is_valid else 'the model is not valid')}")
        passed = passed and verdict.is_valid and not verdict.fault
    service.close()
    return passed


def fuzz(program: Path, seed: int, count: int, folder: Path) -> bool:
    campaign = Campaign(program, folder)
    tally = campaign.run(seed, count)
    for failed, fault in tally.faults.items():
        print(f"seed {failed}: {fault}")
    print("fired:", ", ".join(f"{rule} {graphs}" for rule, graphs in tally.fired.most_common()))
    print("never fired:", ", ".join(rule for rule in campaign.rules if rule not in tally.fired) or "none")
    print(f"{tally.judged} graphs judged, {tally.skipped} skipped, {len(tally.faults)} faults")
    if tally.faults:
        print(f"The cases are in {folder}")
    return not tally.faults


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tests.fuzz", description="Compares random graphs before and after."
    )
    parser.add_argument("cases", nargs="*", type=Path, help="saved cases to judge again, instead of random graphs")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many valid graphs to judge")
    parser.add_argument("--output", type=Path, default=ROOT / "build/fuzz", help="the folder for failing cases")
    arguments = parser.parse_args()
    program = ROOT / os.environ.get("NETLATHE_BUILD_DIR", "build/native") / "tests/optimizer_service"
    if arguments.cases:
        return 0 if replay(program, arguments.cases) else 1
    return 0 if fuzz(program, arguments.seed, arguments.count, arguments.output) else 1


if __name__ == "__main__":
    sys.exit(main())
