"""A small file is done with, or refused, in little memory and time. docs/limits.md states the limits."""

import resource
import sys

import numpy as np
import pytest
import tflite_models
from conftest import Program
from demanding_models import ACCEPTED, REFUSED
from onnx import TensorProto, helper


def confine():
    """Far above what any case takes, and far below what each would take without its limit."""
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    resource.setrlimit(resource.RLIMIT_FSIZE, (300 << 20, 300 << 20))


def peak_mebibytes(native, *arguments, **options):
    """The evaluator survives a failed allocation, so a limit on memory would hide what this shows."""
    script = "import os, sys; _, status, use = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)\n"
    script += "print(use.ru_maxrss >> (20 if sys.platform == 'darwin' else 10)); sys.exit(status != 0)"
    launcher = Program(sys.executable, "-S", "-c", script, *native.command)
    return int(launcher(*arguments, preexec_fn=confine, **options).stdout.splitlines()[-1])


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_demanding_model_is_optimized(native, tmp_path, name):
    (tmp_path / "in.txt").write_text(ACCEPTED[name])
    assert peak_mebibytes(native, "in.txt", "out.onnx", cwd=tmp_path) < 400
    (tmp_path / "out.onnx").unlink()
    assert peak_mebibytes(native, "inspect", "in.txt", cwd=tmp_path) < 400
    assert peak_mebibytes(native, "convert", "in.txt", "out.dot", cwd=tmp_path) < 400


@pytest.mark.parametrize("name", REFUSED)
def test_a_limit_is_named(native, tmp_path, name):
    text, cause = REFUSED[name]
    (tmp_path / "in.txt").write_text(text)
    assert cause in native.error("convert", "in.txt", "out.json", cwd=tmp_path, preexec_fn=confine)


def external_onnx(folder, ranges):
    """A weight for each offset and size, in a data file of zeros."""
    weights = []
    for offset, size in ranges:
        weight = TensorProto(name=f"w{len(weights)}", data_type=TensorProto.UINT8, dims=[size])
        weight.data_location = TensorProto.EXTERNAL
        weight.external_data.add(key="location", value="data")
        weight.external_data.add(key="offset", value=str(offset))
        weights.append(weight)
    with open(folder / "data", "wb") as data:
        data.truncate(max(map(sum, ranges)))
    return helper.make_model(helper.make_graph([], "main", [], [], weights)).SerializeToString()


def sharing_onnx(folder):
    return external_onnx(folder, [(offset, 1 << 20) for offset in range(1000)])


def sharing_tflite(_folder):
    graph = tflite_models.Subgraph(tflite_models.new_model())
    buffer = tflite_models.add_buffer(graph.model, bytes(1 << 20))
    return tflite_models.packed(
        graph.returns(*(graph.tensor(f"w{n}", [1 << 20], "uint8", buffer=buffer) for n in range(1000)))
    )


@pytest.mark.parametrize("make", [sharing_onnx, sharing_tflite])
def test_weights_that_share_their_bytes_too_often(native, tmp_path, make):
    (tmp_path / "model").write_bytes(make(tmp_path))
    line = native.error("convert", "model", "out.txt", cwd=tmp_path, preexec_fn=confine)
    assert "more than 64 times its size" in line


@pytest.mark.parametrize(
    ("array", "cause"),
    [(np.zeros(80 << 20, "u1"), "unpacks to far more than its size"), (np.zeros(4 << 20, "S1"), "too many strings")],
)
def test_arrays_that_unpack_too_far(native, tmp_path, array, cause):
    np.savez_compressed(tmp_path / "x.npz", x=array)
    (tmp_path / "in.txt").write_text("graph(x: f32[n]) { y = Relu(x); return y }")
    assert cause in native.error("in.txt", "out.onnx", "--fp16", "--inputs-from", "x.npz", cwd=tmp_path)


@pytest.mark.parametrize("ending", [".txt", ".json"])
def test_what_is_written_as_fills_can_be_read_again(native, tmp_path, ending):
    (tmp_path / "in.onnx").write_bytes(external_onnx(tmp_path, [(0, 256 << 20), (0, 2000)]))
    native("convert", "in.onnx", f"out{ending}", cwd=tmp_path)
    assert 2000 < (tmp_path / f"out{ending}").stat().st_size < 5000
    assert f'"weightBytes": {(256 << 20) + 2000}' in native("inspect", f"out{ending}", "--json", cwd=tmp_path).stdout
