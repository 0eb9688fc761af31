"""The figures as Markdown."""

from dataclasses import dataclass, field
from statistics import geometric_mean

from contestants import Effort
from referee import Verdict
from subject import Size

MIB = 1 << 20
FASTER_PEER = "faster of onnxsim and onnxslim"


@dataclass
class Outcome:
    effort: Effort
    size: Size | None = None
    verdict: Verdict = field(default_factory=Verdict)


@dataclass
class Contest:
    name: str
    size: Size
    outcomes: dict[str, Outcome]
    # Whether the native and WebAssembly commands wrote the same bytes, if both wrote any.
    builds_agree: bool | None = None

    def time_ratio(self, tool: str, yardstick: str) -> float | None:
        """A tool that was stopped counts with its time so far."""
        pair = [self.outcomes.get(name) for name in (tool, yardstick)]
        seconds = [outcome.effort.seconds for outcome in pair if outcome and not outcome.effort.failure]
        return seconds[0] / seconds[1] if len(seconds) == 2 else None


def markdown(heads: str, rows: list[list[str]]) -> str:
    columns = heads.split(", ")
    lines = [columns, ["---", *["--:"] * (len(columns) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def figure(number: float | None) -> str:
    if number is None:
        return ""
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def mean_of(numbers: list[float | None]) -> str:
    known = [number for number in numbers if number]
    return figure(geometric_mean(known)) if known else ""


def time_text(effort: Effort, time: float | None) -> str:
    return f"{'> ' if effort.was_stopped and time else ''}{figure(time)}"


def check_text(outcome: Outcome) -> str:
    if outcome.effort.was_stopped:
        return "stopped"
    if note := outcome.effort.failure or outcome.verdict.note:
        return " ".join(note.replace("|", "/").split())[:100]
    if outcome.verdict.deviation is None:
        return ""
    text = f"{outcome.verdict.deviation:.0e}" if outcome.verdict.deviation else "0"
    if outcome.verdict.is_wrong:
        return f"{text} **differs**"
    if outcome.verdict.sensitivity:
        return f"{text}, inconclusive: a last-bit change of the inputs gives {outcome.verdict.sensitivity:.0e}"
    return text


def contest_table(contest: Contest) -> str:
    rows = [["original", f"{contest.size.nodes:,}", figure(contest.size.bytes / MIB), *[""] * 6]]
    for tool, outcome in contest.outcomes.items():
        effort, size = outcome.effort, outcome.size
        times = [effort.seconds, contest.time_ratio(tool, "native"), contest.time_ratio(tool, "cp")]
        rows.append(
            [
                tool,
                *([f"{size.nodes:,}", figure(size.bytes / MIB)] if size else ["", ""]),
                *(time_text(effort, time) for time in times),
                figure(effort.peak_bytes / MIB),
                figure(outcome.verdict.latency),
                check_text(outcome),
            ]
        )
    heads = "Tool, Nodes, MiB, Seconds, Over native, Over cp, Peak MiB, Latency, Deviation"
    table = f"### {contest.name}\n\n{markdown(heads, rows)}"
    if contest.builds_agree is None:
        return table
    return f"{table}\n\nnative and wasm wrote {'the same' if contest.builds_agree else '**different**'} bytes."


def least_of(numbers: list[float | None]) -> str:
    return figure(min(filter(None, numbers), default=None))


def tool_row(contests: list[Contest], tool: str) -> list[str]:
    outcomes = [contest.outcomes[tool] for contest in contests]
    sizes = [(contest.size, size) for contest in contests if (size := contest.outcomes[tool].size)]
    return [
        tool,
        mean_of([after.nodes / before.nodes for before, after in sizes if before.nodes]),
        mean_of([after.bytes / before.bytes for before, after in sizes]),
        *(mean_of([contest.time_ratio(tool, yardstick) for contest in contests]) for yardstick in ("native", "wasm")),
        least_of([contest.time_ratio(tool, "native") for contest in contests]),
        mean_of([outcome.effort.peak_bytes / MIB for outcome in outcomes]),
        mean_of([outcome.verdict.latency for outcome in outcomes]),
        str(sum(bool(outcome.effort.failure) or outcome.effort.was_stopped for outcome in outcomes)),
        str(sum(outcome.verdict.is_wrong for outcome in outcomes)),
    ]


def faster_peer_ratio(contest: Contest, yardstick: str) -> float | None:
    return min(filter(None, (contest.time_ratio(peer, yardstick) for peer in ("onnxsim", "onnxslim"))), default=None)


def summary_table(contests: list[Contest]) -> str:
    rows = [tool_row(contests, tool) for tool in contests[0].outcomes]
    if {"onnxsim", "onnxslim"} <= contests[0].outcomes.keys():
        ratios = [
            mean_of([faster_peer_ratio(each, yardstick) for each in contests]) for yardstick in ("native", "wasm")
        ]
        least = least_of([faster_peer_ratio(each, "native") for each in contests])
        rows.append([FASTER_PEER, "", "", *ratios, least, *[""] * 4])
    heads = (
        "Tool, Nodes left, Bytes left, Time over native, Time over wasm, Least time over native, Peak MiB, Latency, "
        "No result, Differs"
    )
    table = f"### Geometric means over {len(contests)} models\n\n{markdown(heads, rows)}"
    if agreements := [contest.builds_agree for contest in contests if contest.builds_agree is not None]:
        table += f"\n\nnative and wasm wrote the same bytes for {sum(agreements)} of {len(agreements)} models."
    return table


def growth_table(contests: list[Contest]) -> str:
    """Of one model in several sizes, for the tools that finished the first."""
    first, *later = contests
    rows = []
    for tool, before in first.outcomes.items():
        efforts = [contest.outcomes[tool].effort for contest in later]
        if not (before.effort.failure or before.effort.was_stopped):
            rows.append([tool, *(time_text(effort, effort.seconds / before.effort.seconds) for effort in efforts)])
    heads = ", ".join(["Tool", *(contest.name.replace(", ", " ") for contest in later)])
    return f"### Time over that for {first.name}\n\n{markdown(heads, rows)}"
