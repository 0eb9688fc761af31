"""Answers the requests of link.h with LiteRT. The command holds this text, and starts it with `python3 -c`.

The C API of the same package is no substitute: it refuses variable tensors and outputs whose sizes depend on the data,
and crashes on a constant output.
"""

# ruff: noqa: E402
from __future__ import annotations

import sys

# Code is never loaded from wherever the command happens to run.
sys.path[:] = [folder for folder in sys.path if folder]

import math
import os
import re
import select
import struct
import textwrap
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar

# Kernels may print, so answers get a descriptor of their own.
ANSWERS = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)

import ai_edge_litert
import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

T = TypeVar("T")
Tensors = dict[str, Any]

NUMBERS = {f"{kind}{8 * size}": np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)}
NUMBERS |= {f"f{8 * size}": np.dtype(f"f{size}") for size in (2, 4, 8)}
NUMBERS |= {"bool": np.dtype(bool), "c64": np.dtype("c8"), "c128": np.dtype("c16")}
TYPE_NAMES = {dtype: name for name, dtype in NUMBERS.items()}
PLAIN, DELEGATED = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES, OpResolverType.AUTO
UNRESOLVED = re.compile(r"unresolved custom op: (.*?)\.\s|Select TensorFlow op")


class Request(deque[bytes]):
    def text(self) -> str:
        return os.fsdecode(self.popleft())

    def names(self) -> list[str]:
        return [self.text() for _ in range(int(self.text()))]

    def tensor(self) -> Any:
        kind, shape = self.text(), [int(size) for size in self.text().split()]
        if kind == "string":
            return np.array([self.popleft() for _ in range(math.prod(shape))], np.bytes_).reshape(shape)
        if kind not in NUMBERS:
            raise ValueError(f"tensors of {kind} cannot be passed")
        return np.frombuffer(self.popleft(), NUMBERS[kind]).reshape(shape)


def tensor_fields(tensor: Any) -> list[bytes]:
    if tensor is None:
        return [b"0"]
    array = np.asarray(tensor)
    shape = " ".join(map(str, array.shape)).encode()
    if array.dtype.kind in "OS":
        return [b"1", b"string", shape, *map(bytes, array.flat)]
    if array.dtype not in TYPE_NAMES:
        raise ValueError(f"tensors of {array.dtype} cannot be passed")
    return [b"1", TYPE_NAMES[array.dtype].encode(), shape, array.tobytes()]


class Session:
    def __init__(self, request: Request) -> None:
        path, provider, optimizes = request.text(), request.text(), request.text() == "1"
        self.delegates, self.signature = optimizes or provider == "xnnpack", request.text()
        self.inputs, self.outputs = request.names(), request.names()
        resolvers = (DELEGATED, PLAIN) if self.delegates else (PLAIN, DELEGATED)
        # The second stands by. It is opened now, while the file is there.
        self.standby = Interpreter(path, experimental_op_resolver_type=resolvers[1])
        start = time.perf_counter()
        self.interpreter = Interpreter(path, experimental_op_resolver_type=resolvers[0])
        try:
            self.attempt(self.prepare)
        except RuntimeError as error:
            # The placeholders for open sizes need not work.
            is_open = any(-1 in details["shape_signature"] for details in self.interpreter.get_input_details())
            if UNRESOLVED.search(str(error)) or not is_open:
                raise
        self.load_seconds = time.perf_counter() - start

    def attempt(self, work: Callable[[], T]) -> T:
        """XNNPACK refuses some models that the plain kernels run, and it alone has MediaPipe's custom operators."""
        try:
            return work()
        except RuntimeError as error:
            if self.standby is None or not (self.delegates or UNRESOLVED.search(str(error))):
                raise
        self.interpreter, self.standby = self.standby, None
        return work()

    def prepare(self) -> None:
        if not self.signature:
            self.interpreter.allocate_tensors()

    def run(self, feed: Tensors) -> tuple[Tensors, float]:
        return self.attempt(lambda: self.run_signature(feed) if self.signature else self.run_main_graph(feed))

    def run_signature(self, feed: Tensors) -> tuple[Tensors, float]:
        runner = self.interpreter.get_signature_runner(self.signature)
        start = time.perf_counter()
        return runner(**feed), time.perf_counter() - start

    def run_main_graph(self, feed: Tensors) -> tuple[Tensors, float]:
        inputs = zip(self.inputs, self.interpreter.get_input_details(), strict=True)
        given = [(details["index"], feed[name]) for name, details in inputs if name in feed]
        for index, array in given:
            self.interpreter.resize_tensor_input(index, array.shape)
        self.interpreter.allocate_tensors()
        for index, array in given:
            self.interpreter.set_tensor(index, array)
        start = time.perf_counter()
        self.interpreter.invoke()
        seconds = time.perf_counter() - start
        outputs = zip(self.outputs, self.interpreter.get_output_details(), strict=True)
        return {name: self.output(details) for name, details in outputs}, seconds

    def output(self, details: dict[str, Any]) -> Any:
        if 0 in details["shape"]:
            return np.zeros(details["shape"], details["dtype"])
        return self.interpreter.get_tensor(details["index"])


def answer(request: Request, sessions: dict[str, Session]) -> list[bytes]:
    command, subject = request.text(), request.text()
    if command == "describe":
        if subject not in ("cpu", "xnnpack"):
            raise ValueError(f"LiteRT has no provider '{subject}', only cpu, xnnpack")
        return [ai_edge_litert.__version__.encode()]
    if command == "open":
        sessions[subject] = Session(request)
        return [str(sessions[subject].load_seconds).encode()]
    if command == "close":
        del sessions[subject]
        return []
    wanted, feed = request.names(), {}
    while request:
        name = request.text()
        feed[name] = request.tensor()
    results, seconds = sessions[subject].run(feed)
    return [str(seconds).encode(), *(field for name in wanted for field in tensor_fields(results.get(name)))]


def end_with_parent() -> None:
    """A run that never ends must not outlive the command."""
    connection = select.poll()
    connection.register(0, select.POLLHUP)
    connection.poll()
    os._exit(0)


def explain(error: Exception) -> str:
    if found := UNRESOLVED.search(str(error)):
        operator = f"the custom operator '{found[1]}'" if found[1] else "TensorFlow's own operators"
        return (
            f"it has no kernel for {operator}; install a LiteRT that has, or cut the model with --inputs or --outputs"
        )
    return textwrap.shorten(str(error), 240, placeholder=" ...") or type(error).__name__


def serve(requests: BinaryIO) -> None:
    def count() -> int:
        return int.from_bytes(requests.read(8), sys.byteorder)

    sessions: dict[str, Session] = {}
    while request := Request([requests.read(count()) for _ in range(count())]):
        try:
            fields = [b"ok", *answer(request, sessions)]
        except Exception as error:
            fields = [b"error", os.fsencode(explain(error))]
        ANSWERS.write(struct.pack("Q", len(fields)))
        for field in fields:
            ANSWERS.write(struct.pack("Q", len(field)))
            ANSWERS.write(field)
        ANSWERS.flush()


threading.Thread(target=end_with_parent, daemon=True).start()
serve(sys.stdin.buffer)
