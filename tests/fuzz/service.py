"""Talks to tests/tools/optimizer_service.cpp."""

import io
import json
import select
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .protos import Array

Options = dict[str, Any]
REPLY_SECONDS = 30


class ServiceError(Exception):
    """netlathe refused a model, crashed or hung."""


@dataclass(frozen=True)
class Rule:
    exactness: str
    on_request: bool


@dataclass(frozen=True)
class Result:
    model: bytes
    rules: dict[str, int]
    steps: int


class Service:
    def __init__(self, program: Path) -> None:
        self.program = program
        passes = self._start()["passes"]
        #: The rules that rewrite ONNX graphs of any shape.
        self.rules = {
            rule["name"]: Rule(rule["exactness"], rule["onRequest"])
            for each in passes
            if each["dialect"] in ("", "onnx")
            for rule in each["rules"]
        }

    def convert(self, model: bytes, ending: str) -> bytes:
        return self._ask({"ending": ending}, model).model

    def optimize(self, model: bytes, options: Options) -> Result:
        return self._ask({"ending": ".onnx", "options": options}, model)

    def edit(self, model: bytes, edits: list[Options], ending: str) -> bytes:
        return self._ask({"ending": ending, "edits": edits}, model).model

    def error_scales(self, expected: Array) -> Array:
        """What the verifier holds the error of each element against."""
        file = io.BytesIO()
        np.save(file, expected)
        return np.frombuffer(self._ask({"scales": True}, file.getvalue()).model).reshape(expected.shape)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def _start(self) -> Any:
        self.process = subprocess.Popen([self.program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        return json.loads(self.replies.readline())

    def _ask(self, request: Options, model: bytes) -> Result:
        self.requests.write(json.dumps({**request, "size": len(model)}).encode() + b"\n" + model)
        self.requests.flush()
        answered = select.select([self.replies], [], [], REPLY_SECONDS)[0]
        line = self.replies.readline() if answered else b""
        if not line:
            self.close()
            self._start()
            raise ServiceError("netlathe crashed" if answered else "netlathe hung")
        reply = json.loads(line)
        if "error" in reply:
            raise ServiceError(reply["error"])
        return Result(self.replies.read(reply["size"]), reply.get("rules", {}), reply.get("steps", 0))
