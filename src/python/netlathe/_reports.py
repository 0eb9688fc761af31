"""What the calls return. The fields are those of the command's JSON, in snake case."""

from __future__ import annotations

from typing import Any

from ._record import Record, html_notes, html_table


class Summary(Record):
    """How large a model is, with its subgraphs and functions."""

    nodes: int
    initializers: int
    parameters: int
    weight_bytes: int
    #: With its data files. None while the model is changed but not saved.
    file_bytes: int | None
    operators: dict[str, int]


class PortChange(Record):
    """The declared type of an input or output, such as "f32[batch,3]". One is None if it came or went."""

    name: str
    before: str | None
    after: str | None


class PassRun(Record):
    name: str
    seconds: float
    rewrites: int


class OutputCheck(Record):
    name: str
    largest_error: float | None
    relative_error: float | None
    cosine: float | None
    signal_to_noise: float | None
    verdict: str


class RunCheck(Record):
    inputs: str
    signature: str | None
    outputs: list[OutputCheck]


class Timing(Record):
    load_seconds: float
    run_seconds: float


class Verification(Record):
    passed: bool
    verdict: str
    message: str
    failure: str | None
    runtime_name: str
    runtime: str
    provider: str
    tolerance: float
    #: The worst of each figure over all runs.
    outputs: list[OutputCheck]
    runs: list[RunCheck]
    original: Timing | None
    changed: Timing | None
    notes: list[str]

    def __bool__(self) -> bool:
        return self.passed

    def _repr_html_(self) -> str:
        rows = ((each.name, each.largest_error, each.cosine, each.verdict) for each in self.outputs)
        table = html_table(["Output", "Largest error", "Cosine", "Verdict"], rows)
        return table + html_notes([*self.notes, self.message])


class Report(Record):
    before: Summary
    after: Summary
    inputs: list[PortChange]
    outputs: list[PortChange]
    #: Of optimizing alone, without reading and writing.
    seconds: float
    passes: list[PassRun]
    #: Rewrites by rule.
    rules: dict[str, int]
    verification: Verification | None
    hints: list[str]
    #: The result, if `optimize` had no output: a ModelProto for a ModelProto, and otherwise bytes.
    model: Any = None

    def _repr_html_(self) -> str:
        before, after = self.before, self.after
        totals = {
            "Nodes": "nodes",
            "Parameters": "parameters",
            "Weight bytes": "weight_bytes",
            "File bytes": "file_bytes",
        }
        rows = [(title, getattr(before, name), getattr(after, name)) for title, name in totals.items()]
        rows += [(port.name, port.before, port.after) for port in self.inputs + self.outputs]
        for name in sorted(before.operators | after.operators):
            rows.append((name, before.operators.get(name, 0), after.operators.get(name, 0)))
        checked = "" if self.verification is None else self.verification._repr_html_()
        return html_table(["", "Before", "After"], rows) + html_notes(self.hints) + checked


class Port(Record):
    name: str
    #: Such as "f32[batch,3]".
    type: str
    has_default: bool | None


class Cost(Record):
    #: A number, or an expression over dynamic sizes such as "64*batch".
    total: int | str
    uncounted_nodes: int


class OperatorUse(Record):
    name: str
    nodes: int
    parameters: int
    weight_bytes: int
    multiply_adds: Cost
    traffic_bytes: Cost


class Inspection(Record):
    #: Why the model cannot run. Nothing is then inferred.
    fault: str | None
    ir_version: int
    opsets: dict[str, int]
    producer: str
    metadata: dict[str, str]
    inputs: list[Port]
    outputs: list[Port]
    nodes: int
    parameters: int
    weight_bytes: int
    file_bytes: int | None
    multiply_adds: Cost
    traffic_bytes: Cost
    operators: list[OperatorUse]

    def _repr_html_(self) -> str:
        ports = [("Input", port.name, port.type) for port in self.inputs]
        ports += [("Output", port.name, port.type) for port in self.outputs]
        rows = [("All", self.nodes, self.parameters, self.multiply_adds.total)]
        rows += [(use.name, use.nodes, use.parameters, use.multiply_adds.total) for use in self.operators]
        tables = html_table(["", "Name", "Type"], ports), html_table(["", "Nodes", "Parameters", "Multiply-adds"], rows)
        return html_notes([self.fault] if self.fault else []) + "".join(tables)


class Placed(Record):
    """`size` bytes at `offset`, from step `lower` up to but not including `upper`."""

    lower: int
    upper: int
    size: int
    offset: int


class Buffer(Placed):
    id: str


class PlacedTensor(Placed):
    name: str
    type: str
    buffer: int
    view_of: str | None
    overwrites: str | None


class Step(Record):
    node: str
    operator: str
    alive: int
    allocated: int
    freed: int


class MemoryPlan(Record):
    arena_bytes: int
    #: The most bytes that are alive at once.
    lower_bound: int
    optimal: bool
    bytes_without_reuse: int
    strategy: str
    alignment: int
    schedule: str
    weight_bytes: int
    notes: list[str]
    buffers: list[Buffer]
    tensors: list[PlacedTensor]
    steps: list[Step]

    def _repr_html_(self) -> str:
        rows = {"Arena": self.arena_bytes, "Lower bound": self.lower_bound, "Without reuse": self.bytes_without_reuse}
        return html_table(["", "Bytes"], [*rows.items(), ("Weights", self.weight_bytes)]) + html_notes(self.notes)


class Graph(Record):
    name: str
    owner: int | None
    inputs: list[int]
    outputs: list[int | None]


class Node(Record):
    name: str
    operator: str
    graph: int
    inputs: list[int | None]
    outputs: list[int | None]
    attributes: list[dict[str, Any]]


class Value(Record):
    name: str
    kind: str
    type: str
    producer: int | None


class Snapshot(Record):
    """A model as plain data. The id of a graph, node or value is its index here, until the model changes."""

    fault: str | None
    graphs: list[Graph]
    nodes: list[Node]
    values: list[Value]
