"""Valid inputs for each reader to start from. All are made when they are needed."""

import contextlib
import io
import json
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from onnx import numpy_helper
from onnx.backend.test.case.node import collect_testcases

from ..fuzz.service import Service, ServiceError

ROOT = Path(__file__).resolve().parents[2]
MODEL_ENDINGS = {"onnx": ".onnx", "tflite": ".tflite", "nlg": ".nlg", "json": ".json", "text": ".txt"}


def model_texts() -> Iterator[str]:
    yield from re.findall(r'R"text\((.*?)\)text"', (ROOT / "tests/unit/forms/samples.h").read_text(), re.S)
    yield "graph(x: f32[8]) { w = f32[8] @stored(external) random; y = Add(x, w); return y }"
    yield "graph(x: f32[300]) { w = f32[300] random; v = i16[9] @stored(typed) random; y = Add(x, w); return y, v }"
    for path in sorted((ROOT / "tests/rules").glob("*.txt")):
        for case in path.read_text().split("// test: ")[1:]:
            yield re.sub(r"(?m)^//.*\n", "", case.split("\n", 1)[1].split("// expect")[0])


def models(reader: str, service: Service) -> Iterator[bytes]:
    for text in model_texts():
        # ONNX and TFLite each hold only their own dialect.
        with contextlib.suppress(ServiceError):
            yield text.encode() if reader == "text" else service.convert(text.encode(), MODEL_ENDINGS[reader])


def operator_cases() -> Iterator[bytes]:
    """The onnx package's case for each operator, over constants, so that folding runs its kernel."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = collect_testcases()
    for case in cases:
        assert case.model and case.data_sets
        graph, arrays = case.model.graph, case.data_sets[0][0]
        if "expanded" not in case.name and all(isinstance(array, np.ndarray | np.generic) for array in arrays):
            for value, array in zip(graph.input, arrays, strict=True):
                graph.initializer.append(numpy_helper.from_array(np.asarray(array), value.name))
            del graph.input[:]
            if case.model.ByteSize() < 2000:
                yield case.model.SerializeToString()


def arrays() -> Iterator[bytes]:
    def saved(save: Callable[..., None], *unnamed: object, **named: object) -> bytes:
        file = io.BytesIO()
        save(file, *unnamed, **named)
        return file.getvalue()

    table = np.arange(120).reshape(2, 3, 20) % 7
    for array in (table.astype(">f4"), table.T.astype("i2"), table > 3, np.array(["a", "é€"]), np.array(b"x")):
        yield saved(np.save, array)
        yield saved(np.savez, x=array, other=np.zeros((0, 2)))
        yield saved(np.savez_compressed, x=array)


def tables() -> Iterator[bytes]:
    plain = "id,lower,upper,size\na,0,3,4\nb,1,5,12\nc,3,9,8\nd,0,9,4\ne,4,6,20\n"
    yield plain.encode()
    yield plain.replace(",", "\t").encode("utf-8-sig")
    yield 'Title\r\nID;Size;Lower;Upper;Alignment;Offset\r\n"a ""b""";4,0;-1;+2;2;\r\n'.encode("utf-8-sig")


def profiles() -> Iterator[bytes]:
    for path in sorted((ROOT / "src/targets/profiles").glob("*.json")):
        yield path.read_bytes()
    yield b'{"extends": "cpu", /* mine */ "operators": {"f32 f16": "Relu MatMul"}, "maxRank": 2, "skip": ["fold"]}'


def options() -> Iterator[bytes]:
    lines = [
        "input-shape x:1x3x8,input:0:1\ninput-value flag:true input:0:-2\nfp16",
        "input-shape x: [2, 3, 4]\nalignment 4 KiB\ncapacity 4096\nbound n=4\nstrategy best-fit\ntime-limit 0.01",
        "inputs t\noutputs y, m\nkeep first\nskip dead-code\nopset 13\nschedule memory\nstop-after 1",
    ]
    objects = [
        {"inputShape": {"x": [1, "n", None]}, "inputValue": {"flag": True}, "passes": ["fold-constants"], "opset": 17},
        {"inputShape": "x:2,3,4", "timeLimit": 0.01, "bounds": {"n": 4}, "inPlace": False, "schedule": "bfs"},
        {"show": ["pairs"], "steps": "file", "cacheable": ["x"], "between": ["first", "y"]},
        {"target": '{"maxRank": 2}', "exact": True, "checkRewrites": True},
    ]
    for text in [*lines, *map(json.dumps, objects)]:
        # The size picks the command that gets them.
        yield from (text.encode() + b"\n" * extra for extra in range(4))


SIDE_FILES = {"numpy": arrays, "csv": tables, "profile": profiles, "options": options}
READERS = [*MODEL_ENDINGS, *SIDE_FILES]


def seeds(reader: str, service: Service) -> Iterator[bytes]:
    return SIDE_FILES[reader]() if reader in SIDE_FILES else models(reader, service)
