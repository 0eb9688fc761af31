"""Measures netlathe beside other optimizers, and prints Markdown tables."""

import argparse
import fnmatch
import os
import platform
import shlex
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import published
import synthetic
from contestants import TOOLS, best_effort, command_of
from referee import Referee
from subject import Subject, size_of
from tables import Contest, Outcome, contest_table, summary_table

SUITES = ["hub", "deep", "wide", "heavy", "scaled"]

# Gives a subject, and may use the folder for its files.
Maker = Callable[[Path], Subject]


def names_from(choices: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(choices):
            raise argparse.ArgumentTypeError(f"{min(unknown)!r} is none of {', '.join(choices)}")
        return text.split(",")

    return parse


def numbers(text: str) -> list[int]:
    return [int(word) for word in text.split(",")]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add(
        "folders", nargs="*", type=Path, metavar="FOLDER", help="measure the .onnx files under it, and no default suite"
    )
    add("--suites", type=names_from(SUITES), metavar="NAMES", help=f"any of {','.join(SUITES)} (default: all)")
    add("--tools", type=names_from(TOOLS), default=TOOLS, metavar="NAMES", help=f"any of {','.join(TOOLS)}")
    add("--models", default="*", metavar="GLOBS", help="only these models of hub and of the folders")
    add("--nodes", type=numbers, default=[100_000], metavar="N,N", help="sizes of deep and wide (default: 100000)")
    add("--megabytes", type=numbers, default=[1000], metavar="N,N", help="sizes of heavy and scaled (default: 1000)")
    add("--limit", type=float, default=120, metavar="SECONDS", help="stop a tool after this long (default: 120)")
    add("--no-latency", action="store_true", help="check the results, but do not time them")
    add("--flags", type=shlex.split, default=[], metavar="WORDS", help="for netlathe, as in --flags=--exact")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    if arguments.suites is None:
        arguments.suites = [] if arguments.folders else SUITES
    return arguments


def chosen_suites(arguments: argparse.Namespace) -> dict[str, list[Maker]]:
    def is_wanted(name: str) -> bool:
        return any(fnmatch.fnmatch(name, pattern) for pattern in arguments.models.split(","))

    def existing(name: str, path: Path) -> Maker:
        return lambda _: published.from_file(name, path)

    suites: dict[str, list[Maker]] = {
        "hub": [partial(published.from_hub, name) for name in published.HUB_MODELS if is_wanted(name)],
        "deep": [partial(synthetic.deep, nodes) for nodes in arguments.nodes],
        "wide": [partial(synthetic.wide, nodes) for nodes in arguments.nodes],
        "heavy": [partial(synthetic.heavy, megabytes) for megabytes in arguments.megabytes],
        "scaled": [partial(synthetic.scaled, megabytes) for megabytes in arguments.megabytes],
    }
    chosen = {name: suites[name] for name in arguments.suites}
    for folder in arguments.folders:
        files = published.files_in(folder)
        chosen[str(folder)] = [existing(name, path) for name, path in files.items() if is_wanted(name)]
    return {name: makers for name, makers in chosen.items() if makers}


def hold_contest(subject: Subject, folder: Path, arguments: argparse.Namespace) -> Contest:
    contest = Contest(subject.name, size_of(subject.path), {})
    referee = Referee(subject, times_results=not arguments.no_latency)
    target = folder / subject.path.name
    for tool in arguments.tools:
        command = command_of(tool, contest.size.files, target, arguments.flags)
        effort = best_effort(command, folder, arguments.limit)
        outcome = contest.outcomes[tool] = Outcome(effort)
        if tool == "cp" or effort.failure or effort.was_stopped:
            continue
        try:
            outcome.size = size_of(target)
        except OSError as error:
            effort.failure = f"{error.strerror}: {Path(error.filename).name}"
            continue
        outcome.verdict = referee.judge(target, outcome.size.nodes)
    return contest


def main() -> int:
    arguments = parse_arguments()
    suites = chosen_suites(arguments)
    if not suites:
        sys.exit("./dev bench: no model was chosen")
    peers = ", ".join(f"{tool} {version(tool)}" for tool in TOOLS if tool.startswith("onnx"))
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; {peers}\n")
    own_outcomes: list[Outcome] = []
    for name, makers in suites.items():
        print(f"## {name}\n", flush=True)
        contests = []
        for make in makers:
            with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
                contests.append(hold_contest(make(Path(scratch)), Path(scratch) / "result", arguments))
            print(f"{contest_table(contests[-1])}\n", flush=True)
            own_outcomes += [outcome for tool, outcome in contests[-1].outcomes.items() if tool in ("native", "wasm")]
        if len(contests) > 1:
            print(f"{summary_table(contests)}\n", flush=True)
    return int(any(outcome.size is None or outcome.verdict.is_wrong for outcome in own_outcomes))


if __name__ == "__main__":
    sys.exit(main())
