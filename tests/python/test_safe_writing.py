"""A signal, a full disk or IN equal to OUT never damages the input, or leaves half a result."""

import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches the command through /proc")

SIZE = 512
OLD_FILES = ["m.onnx", "m.onnx.data"]


def save_model(folder, external=True):
    """Its Transpose is folded, so the new data differs from the old."""
    weight = np.random.default_rng(0).standard_normal((SIZE, SIZE), np.float32)
    nodes = [helper.make_node("Transpose", ["w"], ["t"]), helper.make_node("Add", ["x", "t"], ["y"])]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [SIZE, SIZE]) for name in "xy")
    model = helper.make_model(helper.make_graph(nodes, "main", [x], [y], [numpy_helper.from_array(weight, "w")]))
    onnx.save(model, folder / "m.onnx", save_as_external_data=external, location="m.onnx.data")
    return weight


def save_large_model(folder):
    """It takes long enough to write for a signal to arrive. Its data is a hole, so it costs nothing to make."""
    count = 256 << 20
    weight = TensorProto(name="w", data_type=TensorProto.UINT8, dims=[count], data_location=TensorProto.EXTERNAL)
    weight.external_data.add(key="location", value="m.onnx.data")
    output = helper.make_tensor_value_info("w", TensorProto.UINT8, [count])
    model = helper.make_model(helper.make_graph([], "main", [], [output], [weight]))
    (folder / "m.onnx").write_bytes(model.SerializeToString())
    with open(folder / "m.onnx.data", "wb") as data:
        data.truncate(count)
    return count


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def is_writing(process, folder):
    try:
        opened = [link.readlink() for link in Path(f"/proc/{process.pid}/fd").iterdir()]
    except OSError:
        return False
    return any(path.parent == folder and path.name not in OLD_FILES and path.suffix != ".lock" for path in opened)


def heed_interrupts():
    """A shell's background job ignores them, and the command respects that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def signal_while_writing(program, folder, output, number):
    """The exit status, from the first run that is caught while it writes."""
    for _ in range(20):
        command = [*program.command, "convert", "m.onnx", output]
        with subprocess.Popen(command, cwd=folder, preexec_fn=heed_interrupts) as process:
            while process.poll() is None and not is_writing(process, folder):
                time.sleep(0.001)
            process.send_signal(number)
        if process.returncode != 0:
            return process.returncode
        for path in folder.glob("out.*"):
            path.unlink()
    pytest.fail("the command never stopped")


@pytest.mark.parametrize("external", [False, True])
def test_in_may_be_out(netlathe, tmp_path, external):
    weight = save_model(tmp_path, external)
    netlathe("m.onnx", tmp_path / "m.onnx", cwd=tmp_path)
    assert names_in(tmp_path) == OLD_FILES[: 1 + external]
    (stored,) = onnx.load(tmp_path / "m.onnx").graph.initializer
    np.testing.assert_array_equal(numpy_helper.to_array(stored), weight.T)


@pytest.mark.parametrize("output", ["m.onnx", "out.onnx", "out.nlg", "out.txt"])
@pytest.mark.parametrize("external", [False, True])
def test_a_full_disk_changes_nothing(netlathe, tmp_path, external, output):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    (tmp_path / output).write_text("an earlier result")
    save_model(tmp_path, external)
    before = contents_of(tmp_path)
    line = netlathe.error("m.onnx", output, cwd=tmp_path, preexec_fn=limit_file_size)
    assert line == f"netlathe: cannot write '{output}': file too large"
    assert contents_of(tmp_path) == before


@pytest.mark.parametrize(
    ("number", "output"), [(signal.SIGINT, "m.onnx"), (signal.SIGTERM, "out.onnx"), (signal.SIGKILL, "m.onnx")]
)
def test_a_signal_leaves_whole_files(netlathe, tmp_path, number, output):
    count = save_large_model(tmp_path)
    assert signal_while_writing(netlathe, tmp_path, output, number) == -number
    names = names_in(tmp_path)
    if number == signal.SIGKILL:
        # Node cannot make a file without a name, and the native command names its own just before it moves it.
        whole = netlathe.command[0] != "node"
        temporary = [name for name in names if name.startswith(".netlathe-")]
        assert not whole or all((tmp_path / name).stat().st_size in (count, *range(1000)) for name in temporary)
        names = names[len(temporary) :]
    assert names in (OLD_FILES, [*OLD_FILES, "out.onnx", "out.onnx.data"])
    for name in names[::2]:
        assert f'"weightBytes": {count}' in netlathe("inspect", tmp_path / name, "--json").stdout
    save_model(tmp_path, external=False)
    netlathe("m.onnx", "next.onnx", cwd=tmp_path)
    assert not [name for name in names_in(tmp_path) if name.startswith(".")], "the next run removes what is left"
    for path in tmp_path.iterdir():
        path.unlink()
