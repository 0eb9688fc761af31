"""The suites in which every tool optimizes the same models."""

import fnmatch
import tempfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import published
import synthetic
from contestants import best_effort, command_of
from referee import Referee
from subject import Subject, size_of
from tables import Contest, Outcome, contest_table, summary_table

# Gives a subject, and may use the folder for its files.
Maker = Callable[[Path], Subject]


def is_wanted(name: str, arguments: Namespace) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in arguments.models.split(","))


def hold_contest(subject: Subject, folder: Path, arguments: Namespace) -> Contest:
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


def hold_contests(makers: Sequence[Maker], arguments: Namespace) -> bool:
    contests = []
    for make in makers:
        with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
            contests.append(hold_contest(make(Path(scratch)), Path(scratch) / "result", arguments))
        print(f"{contest_table(contests[-1])}\n", flush=True)
    if len(contests) > 1:
        print(f"{summary_table(contests)}\n", flush=True)
    own = [outcome for each in contests for tool, outcome in each.outcomes.items() if tool in ("native", "wasm")]
    return not any(outcome.size is None or outcome.verdict.is_wrong for outcome in own)


def folders(arguments: Namespace) -> bool:
    def existing(name: str, path: Path) -> Maker:
        return lambda _: published.from_file(name, path)

    files = [entry for folder in arguments.folders for entry in published.files_in(folder).items()]
    return hold_contests([existing(name, path) for name, path in files if is_wanted(name, arguments)], arguments)


def hub(arguments: Namespace) -> bool:
    names = [name for name in published.HUB_MODELS if is_wanted(name, arguments)]
    return hold_contests([partial(published.from_hub, name) for name in names], arguments)


def deep(arguments: Namespace) -> bool:
    return hold_contests([partial(synthetic.deep, nodes) for nodes in arguments.nodes], arguments)


def wide(arguments: Namespace) -> bool:
    return hold_contests([partial(synthetic.wide, nodes) for nodes in arguments.nodes], arguments)


def heavy(arguments: Namespace) -> bool:
    return hold_contests([partial(synthetic.heavy, megabytes) for megabytes in arguments.megabytes], arguments)


def scaled(arguments: Namespace) -> bool:
    return hold_contests([partial(synthetic.scaled, megabytes) for megabytes in arguments.megabytes], arguments)
