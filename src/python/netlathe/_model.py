from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _protobuf
from ._arguments import NUMPY_TYPES, encoded_edits, encoded_options, option_table, plain
from ._errors import Error, UsageError, VerificationError
from ._native import OnProgress, Session
from ._reports import Inspection, MemoryPlan, Report, Snapshot, Summary, Verification
from ._runtimes import runtime_places

if TYPE_CHECKING:
    import numpy.typing
    import onnx
    from typing_extensions import Self, Unpack

    from ._options import ConvertOptions, InspectOptions, OptimizeOptions, PlanOptions, VerifyOptions

FilePath: TypeAlias = "str | os.PathLike[str]"
ModelSource: TypeAlias = "FilePath | bytes | bytearray | memoryview | onnx.ModelProto"


def path_text(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise UsageError(f"{path!r:.60} is not a path")
    return os.fsdecode(path)


class Model:
    """A model that is held for several steps. Its weights stay where they are until it is saved."""

    def __init__(self, source: ModelSource) -> None:
        self._session = Session()
        if isinstance(source, str | os.PathLike):
            (answer,) = self._run("read", "openPath", path_text(source))
        else:
            if isinstance(source, bytes | bytearray | memoryview):
                self._session.lent = [bytes(source)]
            elif _protobuf.is_proto(source):
                self._session.lent = _protobuf.serialized(source)
            else:
                raise UsageError(f"a model is a path, bytes or an onnx.ModelProto, not {type(source).__name__}")
            (answer,) = self._run("read", "openBytes", *self._session.lent)
        #: That of the source: "onnx", "tflite", "nlg", "json" or "text".
        self.format = answer.decode()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees it and its files now. The garbage collector does so too."""
        self._session.close()

    def summary(self) -> Summary:
        return Summary._parse(self._run("inspect", "summary"))

    def inspect(self, **options: Unpack[InspectOptions]) -> Inspection:
        return Inspection._parse(self._run("inspect", "inspect", *encoded_options("inspect", options)))

    def plan(self, **options: Unpack[PlanOptions]) -> MemoryPlan:
        """Places its tensors in the smallest arena."""
        return MemoryPlan._parse(self._run("plan", "plan", *encoded_options("plan", options)))

    def graph(self) -> Snapshot:
        return Snapshot._parse(self._run("inspect", "graph"))

    def weight(self, value: str | int) -> numpy.typing.NDArray[Any]:
        """A copy of the weight with that name or id."""
        import numpy

        element, sizes, elements = self._run("read", "weight", json.dumps(value))
        try:
            dtype = numpy.dtype(NUMPY_TYPES[element.decode()])
        except (KeyError, TypeError):
            raise Error(f"NumPy has no type for the elements of {value!r}, which are {element.decode()}") from None
        return numpy.frombuffer(elements, dtype).reshape([int(size) for size in sizes.split()]).copy()

    def optimize(self, *, on_progress: OnProgress | None = None, **options: Unpack[OptimizeOptions]) -> Report:
        """One step that `undo` takes back. After a failure or Ctrl-C, the model is as it was."""
        self._optimize(encoded_options("optimize", options), on_progress)
        return self._report()

    def edit(self, *edits: Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> None:
        """Makes all of the edits as one step, or none. Only the result of all must be sound."""
        listed = [edit for each in edits for edit in ([each] if isinstance(each, Mapping) else each)]
        self._run("edit", "edit", *encoded_edits(listed))

    def undo(self) -> bool:
        """False if there is nothing to take back."""
        return bool(self._run("edit", "undo"))

    def save(
        self, path: FilePath, *, on_progress: OnProgress | None = None, **options: Unpack[ConvertOptions]
    ) -> list[str]:
        """In the format of the path's ending. Returns the paths of the model and of its data file, if it has one."""
        names = self._run(
            "write", "save", path_text(path), *encoded_options("convert", options), on_progress=on_progress
        )
        return [os.path.join(os.path.dirname(path), os.fsdecode(name)) for name in names]

    def to_bytes(self, format: str | None = None) -> bytes:
        """The one file that holds it, by default in the format of the source."""
        chosen = format or self.format
        size, *data = self._plan_files("txt" if chosen == "text" else chosen)
        if data:
            raise Error("the model needs a data file, so bytes cannot hold it: give a path, or ask for a ModelProto")
        return self._read(0, 0, size)

    def to_proto(self) -> onnx.ModelProto:
        """With all of its weights inside, however large they are."""
        size, *data = self._plan_files("onnx")
        return _protobuf.parsed(self._read(0, 0, size), functools.partial(self._read, 1) if data else None)

    def _run(
        self, stage: str, *arguments: str | bytes, other: Model | None = None, on_progress: OnProgress | None = None
    ) -> list[bytes]:
        def work() -> list[bytes]:
            with (other or self)._session.turn:
                return self._session.call(*arguments, other=other._session if other else None)

        return self._session.run(stage, work, on_progress)

    def _optimize(self, options: list[str | bytes], on_progress: OnProgress | None) -> None:
        try:
            self._run("optimize", "optimize", *runtime_places().values(), *options, on_progress=on_progress)
        except UsageError:
            raise
        except Error as error:
            answer = self._session.call("failedVerification")
            raise (failure_of(str(error), Verification._parse(answer)) if answer else error) from None

    def _report(self) -> Report:
        return Report._parse(self._session.call("report"))

    def _plan_files(self, ending: str) -> list[int]:
        return [int(size) for size in self._run("write", "planFiles", f"model.{ending}")]

    def _read(self, file: int, offset: int, size: int) -> bytes:
        # The core fills it. Python shares no bytes object that it makes this way, unless it is empty.
        buffer = bytes(size)
        self._run("write", "read", str(file), str(offset), buffer)
        return buffer


def failure_of(message: str, verification: Verification) -> Error:
    if verification.verdict == "not checked":
        return Error(message)
    error = VerificationError(message)
    error.verification = verification
    return error


def for_one_job(source: ModelSource) -> Model:
    """Nothing will be undone, so the job needs no copy of the graph."""
    model = Model(source)
    model._session.call("workInPlace")
    return model


def optimize(
    model: ModelSource,
    output: FilePath | None = None,
    *,
    on_progress: OnProgress | None = None,
    **options: Unpack[OptimizeOptions],
) -> Report:
    """Writes the result to `output`, in the format of its ending. Without one, the result is the report's `model`."""
    with for_one_job(model) as subject:
        return optimized(subject, output, _protobuf.is_proto(model), options, on_progress)


def merge(
    first: ModelSource,
    second: ModelSource,
    output: FilePath | None = None,
    *,
    connect: Mapping[str, str] | None = None,
    on_progress: OnProgress | None = None,
    **options: Unpack[OptimizeOptions],
) -> Report:
    """Feeds outputs of the first model into inputs of the second, and optimizes the whole."""
    with for_one_job(first) as subject, for_one_job(second) as other:
        joining = json.dumps({"connect": plain(connect or {}), "reuseData": bool(options.get("reuse_data"))})
        subject._session.lent += other._session.lent
        subject._run("merge", "merge", joining, other=other)
        return optimized(subject, output, _protobuf.is_proto(first), options, on_progress)


def optimized(
    subject: Model, output: FilePath | None, as_proto: bool, options: Mapping[str, Any], on_progress: OnProgress | None
) -> Report:
    encoded = encoded_options("optimize", options)
    if output is not None:
        subject._session.call("checkOutput", path_text(output), encoded[0])
    elif given := [name for name in option_table("convert") if options.get(name)]:
        raise UsageError(f"{given[0]} needs an output")
    subject._optimize(encoded, on_progress)
    if output is not None:
        subject._run("write", "save", path_text(output), encoded[0], on_progress=on_progress)
    result = None if output is not None else subject.to_proto() if as_proto else subject.to_bytes()
    report = subject._report()
    report.model = result
    return report


def inspect(model: ModelSource, **options: Unpack[InspectOptions]) -> Inspection:
    """What a model holds, what it costs and how it is linked."""
    with for_one_job(model) as subject:
        return subject.inspect(**options)


def plan(model: ModelSource, **options: Unpack[PlanOptions]) -> MemoryPlan:
    """Places a model's tensors in the smallest arena."""
    with for_one_job(model) as subject:
        return subject.plan(**options)


def verify(
    original: ModelSource,
    changed: ModelSource,
    *,
    on_progress: OnProgress | None = None,
    **options: Unpack[VerifyOptions],
) -> Verification:
    """Runs both in this environment's runtime. Raises VerificationError unless they agree."""
    arguments = ["verify", *runtime_places().values(), *encoded_options("verify", options)]
    with Model(original) as first, Model(changed) as second:
        verification = Verification._parse(first._run("verify", *arguments, other=second, on_progress=on_progress))
    if not verification.passed:
        raise failure_of(str(verification.failure), verification)
    return verification
