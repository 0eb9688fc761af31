"""The suites in which every tool optimizes the same models."""

import fnmatch
import os
import tempfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import published
import synthetic
from contestants import OWN_TOOLS, PEERS, TOOLS, best_effort, command_of
from referee import Referee
from subject import Subject, size_of
from tables import Contest, Outcome, contest_table, growth_table, summary_table

# Gives a subject, and may use the folder for its files.
Maker = Callable[[Path], Subject]


def is_wanted(name: str, arguments: Namespace) -> bool:
    return any(fnmatch.fnmatch(name, pattern) for pattern in arguments.models.split(","))


def hold_contest(subject: Subject, folder: Path, arguments: Namespace) -> Contest:
    contest = Contest(subject.name, size_of(subject.path), {})
    referee = Referee(subject, times_results=not arguments.no_latency)
    target = folder / subject.path.name
    flags = [*arguments.flags, *(["--fp16"] if subject.is_halved else [])]
    tools = [tool for tool in TOOLS if tool in arguments.tools and not (subject.is_halved and tool in PEERS)]
    digests = []
    # Or the first tool would share the disk with the writing of its input.
    os.sync()
    for tool in tools:
        command = command_of(tool, contest.size.files, target, flags)
        # A single run that fills the page cache may take three times as long as the next.
        effort = best_effort(command, folder, arguments.limit, least_runs=3 if tool in ("native", "cp") else 1)
        outcome = contest.outcomes[tool] = Outcome(effort)
        if tool == "cp" or effort.failure or effort.was_stopped:
            continue
        try:
            outcome.size = size_of(target)
        except OSError as error:
            effort.failure = f"{error.strerror}: {Path(error.filename).name}"
            continue
        if tool in OWN_TOOLS and set(OWN_TOOLS) <= set(tools):
            digests.append(outcome.size.digests())
        if not arguments.no_check:
            outcome.verdict = referee.judge(target, outcome.size.nodes)
    contest.builds_agree = digests[0] == digests[1] if len(digests) == 2 else None
    return contest


def went_right(contest: Contest) -> bool:
    own = [outcome for tool, outcome in contest.outcomes.items() if tool in OWN_TOOLS]
    return contest.builds_agree is not False and all(each.size and not each.verdict.is_wrong for each in own)


def hold_contests(
    makers: Sequence[Maker], arguments: Namespace, summary: Callable[[list[Contest]], str] = summary_table
) -> bool:
    contests = []
    for make in makers:
        with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
            contests.append(hold_contest(make(Path(scratch)), Path(scratch) / "result", arguments))
        print(f"{contest_table(contests[-1])}\n", flush=True)
    if len(contests) > 1:
        print(f"{summary(contests)}\n", flush=True)
    return all(map(went_right, contests))


def in_each_size(make: Callable[[int, Path], Subject], sizes: list[int], arguments: Namespace) -> bool:
    return hold_contests([partial(make, size) for size in sizes], arguments, growth_table)


def folders(arguments: Namespace) -> bool:
    def existing(name: str, path: Path) -> Maker:
        return lambda _: published.from_file(name, path)

    files = [entry for folder in arguments.folders for entry in published.files_in(folder).items()]
    return hold_contests([existing(name, path) for name, path in files if is_wanted(name, arguments)], arguments)


def hub(arguments: Namespace) -> bool:
    names = [name for name in published.HUB_MODELS if is_wanted(name, arguments)]
    return hold_contests([partial(published.from_hub, name) for name in names], arguments)


def deep(arguments: Namespace) -> bool:
    return in_each_size(synthetic.deep, arguments.nodes, arguments)


def wide(arguments: Namespace) -> bool:
    return in_each_size(synthetic.wide, arguments.nodes, arguments)


def filled(arguments: Namespace) -> bool:
    return in_each_size(synthetic.filled, arguments.nodes, arguments)


def heavy(arguments: Namespace) -> bool:
    return in_each_size(synthetic.heavy, arguments.megabytes, arguments)


def scaled(arguments: Namespace) -> bool:
    return in_each_size(synthetic.scaled, arguments.megabytes, arguments)


def halved(arguments: Namespace) -> bool:
    return in_each_size(synthetic.halved, arguments.megabytes, arguments)
