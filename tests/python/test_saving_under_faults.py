"""strace fails, kills or pauses the command at each system call of saving."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections import Counter

import pytest
from folder_models import data_of, names_in, result_of, save

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")

FILE_CALLS = "%file,%desc,fchmod,fchown,getdents64"
#: A kill anywhere else leaves what a kill at the next of these does.
CHANGES = re.compile("rename|unlink|link|fsync")


def traced(program, folder, *options):
    command = ["strace", "-qq", "-o", folder.parent / "trace", *options, *program.command, "--quiet"]
    return [str(word) for word in command]


def calls_of_saving(program, folder, words):
    """Each as its name, its number among the calls of that name, and its line, from the first look at OUT's folder."""
    subprocess.run([*traced(program, folder, "-y", "-e", f"trace={FILE_CALLS}"), *words], cwd=folder, check=True)
    counts, calls = Counter(), []
    for line in (folder.parent / "trace").read_text().splitlines():
        name = line.partition("(")[0]
        counts[name] += 1
        if calls or (words[0] in line and not name.startswith("exec")):
            calls.append((name, counts[name], line))
    return [call for call in calls if call[0] != "mmap"]


def in_place(folder):
    expected = save(folder / "out.onnx", 0, "out.onnx.data")
    return ["out.onnx", "out.onnx"], {"out.onnx": [expected]}


def over_another_result(folder):
    new, old = save(folder / "in.onnx", 1, "in.bin"), save(folder / "out.onnx", 2, "out.onnx.data", "Mul")
    return ["in.onnx", "out.onnx"], {"in.onnx": [new], "out.onnx": [old, new]}


def beside_a_backup(folder):
    words, results = over_another_result(folder)
    shutil.copy(folder / "out.onnx", folder / "backup")
    return words, {**results, "backup": results["out.onnx"][:1]}


def lay_out(scene, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return scene(folder)


@pytest.mark.parametrize("scene", [in_place, over_another_result, beside_a_backup])
@pytest.mark.parametrize("fault", ["error=EIO", "signal=KILL"])
def test_a_fault_at_any_call_leaves_whole_models(netlathe, tmp_path, scene, fault):
    is_node = netlathe.command[0] == "node"
    if is_node and scene is not over_another_result:
        pytest.skip("Node is slow to start, and runs the same steps")
    folder, first = tmp_path / "models", tmp_path / "first"
    words, results = lay_out(scene, first)
    shutil.copytree(first, folder)
    calls = calls_of_saving(netlathe, folder, words)
    assert sum(name.startswith("rename") for name, _, _ in calls) >= 2
    for name, number, line in calls:
        if (is_node or fault == "signal=KILL") and not CHANGES.match(name):
            continue
        shutil.rmtree(folder)
        shutil.copytree(first, folder)
        command = traced(netlathe, folder, "-e", f"trace={name}", "-e", f"inject={name}:{fault}:when={number}")
        run = subprocess.run([*command, *words], cwd=folder, capture_output=True, text=True, check=False)
        for model, allowed in results.items():
            assert result_of(folder / model) in (allowed[-1:] if run.returncode == 0 else allowed), line
            assert not any(data.startswith(".") for data in data_of(folder / model)), line
        if fault == "signal=KILL":
            assert run.returncode == -signal.SIGKILL, line
        elif run.returncode != 0:
            assert run.returncode == 1 and len(run.stderr.splitlines()) == 1, (line, run.stderr)
            assert names_in(folder) == names_in(first), line


def test_new_files_are_on_the_disk_before_an_input_goes(netlathe, tmp_path):
    words, _ = lay_out(in_place, tmp_path / "models")
    steps = ""
    for name, _, line in calls_of_saving(netlathe, tmp_path / "models", words):
        if name == "fsync":
            steps += "folder " if re.search(r"/models>\)", line) else "file "
        elif name.startswith(("rename", "unlink")) and "out.onnx" in line:
            steps += "remove " if name.startswith("unlink") else "data " if ".data" in line else "model "
    assert steps == "file file data folder model folder remove " * 2


def test_a_new_output_waits_for_no_disk(native, tmp_path):
    lay_out(in_place, tmp_path / "models")
    calls = calls_of_saving(native, tmp_path / "models", ["out.onnx", "new.onnx"])
    assert "fsync" not in [name for name, _, _ in calls]


def overwrite(path):
    """In the same bytes of the disk, and with the old time put back."""
    before = path.stat()
    with path.open("r+b") as file:
        file.write(bytes(16))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replace(path):
    save(path.with_name("next"), 7)
    path.with_name("next").replace(path)


@pytest.mark.parametrize(
    ("change", "name", "output"),
    [(overwrite, "in.bin", "out.onnx"), (overwrite, "in.onnx", "out.nlg"), (replace, "in.onnx", "in.onnx")],
)
def test_an_input_that_changes_is_refused(netlathe, tmp_path, change, name, output):
    folder = tmp_path / "models"
    lay_out(over_another_result, folder)
    before = names_in(folder)
    # The first listing of the folder follows the reading, and precedes the writing.
    command = traced(netlathe, folder, "-P", folder, "-e", "trace=getdents64", "-e", "inject=all:signal=STOP:when=1")
    with subprocess.Popen([*command, "in.onnx", output], cwd=folder, stderr=subprocess.PIPE, process_group=0) as run:
        while run.poll() is None and not (
            (tmp_path / "trace").exists() and "stopped" in (tmp_path / "trace").read_text()
        ):
            time.sleep(0.01)
        change(folder / name)
        os.killpg(run.pid, signal.SIGCONT)
        assert f"'{name}' was changed while netlathe was reading it" in run.stderr.read().decode()
    assert run.returncode == 1
    assert names_in(folder) == before
