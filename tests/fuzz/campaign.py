"""Runs seeds in a child process, so that a crash or a hang of the runtime costs one graph."""

import json
import multiprocessing
import resource
import signal
from collections import Counter
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from .cases import read_cases
from .generator import Generator
from .oracle import Oracle, Verdict
from .service import Options, Service
from .shrinker import shrink

MAX_MEMORY = 4 << 30
#: Of processor time, so that a busy machine changes no result.
SECONDS_FOR_A_GRAPH = 1
SECONDS_FOR_SHRINKING = 5


@dataclass
class Tally:
    #: Graphs that were valid, and so were judged.
    judged: int = 0
    #: Invalid ones, and those that the runtime itself crashes on.
    skipped: int = 0
    #: In how many graphs each rule fired.
    fired: Counter[str] = field(default_factory=Counter)
    faults: dict[int, str] = field(default_factory=dict)


def case_text(service: Service, model: onnx.ModelProto, options: Options, verdict: Verdict) -> str:
    text = service.convert(model.SerializeToString(), ".txt").decode()
    return f"// {verdict.fault}\n// options: {json.dumps(options)}\n// fired: {' '.join(verdict.rules)}\n{text}"


class Campaign:
    def __init__(self, program: Path, folder: Path) -> None:
        """Failing cases are written to `folder`."""
        self.program, self.folder = program, folder
        self.context = multiprocessing.get_context("fork")
        self.is_to_blame = self.context.RawValue("b", 0)
        service = Service(program)
        self.rules = service.rules
        self.generator = Generator(read_cases(service), service.rules)
        service.close()

    def run(self, seed: int, count: int) -> Tally:
        """Judges `count` valid graphs, from that seed on."""
        tally = Tally()
        while tally.judged < count:
            reader, writer = self.context.Pipe(duplex=False)
            self.is_to_blame.value = False
            child = self.context.Process(target=self._work, args=(seed, count - tally.judged, writer))
            child.start()
            writer.close()
            next_seed = self._collect(reader, tally, seed)
            child.join()
            assert child.exitcode is not None
            if child.exitcode > 0:
                raise RuntimeError(f"the fuzzer itself failed at seed {next_seed} or the one before")
            if child.exitcode < 0 and self.is_to_blame.value:
                tally.faults[next_seed] = "the result crashes the runtime"
            tally.skipped += child.exitcode < 0
            seed = next_seed + 1
        return tally

    @staticmethod
    def _collect(reader: "Connection[Any, Any]", tally: Tally, next_seed: int) -> int:
        while True:
            try:
                seed, is_valid, rules, fault = reader.recv()
            except EOFError:
                return next_seed
            next_seed = seed + 1
            tally.judged += is_valid
            tally.skipped += not is_valid
            tally.fired.update(rules)
            if fault:
                tally.faults[seed] = fault

    def _work(self, seed: int, count: int, writer: "Connection[Any, Any]") -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        np.seterr(all="ignore")
        service = Service(self.program)
        oracle = Oracle(service, lambda is_to_blame: setattr(self.is_to_blame, "value", is_to_blame))
        while count > 0:
            signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_A_GRAPH)
            model, options = self.generator.generate(seed)
            verdict = oracle.judge(model, options)
            writer.send((seed, verdict.is_valid, list(verdict.rules), verdict.fault and str(verdict.fault)))
            if verdict.fault:
                signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_SHRINKING)
                self.folder.mkdir(parents=True, exist_ok=True)
                path = self.folder / f"{seed}.txt"
                path.write_text(case_text(service, model, options, verdict))
                for smaller, its_verdict in shrink(Oracle(service), model, options, verdict):
                    path.write_text(case_text(service, smaller, options, its_verdict))
            count -= verdict.is_valid
            seed += 1
        service.close()
