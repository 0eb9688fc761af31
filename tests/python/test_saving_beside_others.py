"""Saving harms no other model in the folder, and shows the weights to nobody new."""

import os
import shutil
import subprocess
import sys

import pytest
from folder_models import data_of, names_in, result_of, save

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses links, owners and modes")


@pytest.mark.parametrize("other", ["other.onnx", "other.bak"])
@pytest.mark.parametrize("location", ["out.onnx.data", "./out.onnx.data"])
def test_the_data_of_another_model_keeps_its_name(netlathe, tmp_path, other, location):
    kept = save(tmp_path / other, 0, location)
    for seed, operator in enumerate(["Add", "Add", "Mul"], 1):
        expected = save(tmp_path / "in.onnx", seed, "in.bin", operator)
        assert f"because '{other}' uses 'out.onnx.data'" in netlathe("in.onnx", "out.onnx", cwd=tmp_path).stdout
        assert (result_of(tmp_path / other), result_of(tmp_path / "out.onnx")) == (kept, expected)
        assert len(names_in(tmp_path)) == 6, "the data of the earlier result is gone"


def test_a_file_that_no_model_uses_stays(netlathe, tmp_path):
    expected = save(tmp_path / "in.onnx", 1, "in.bin")
    (tmp_path / "out.onnx.data").write_text("notes")
    (tmp_path / "out.onnx.1.data").symlink_to("nowhere")
    assert "The weights are in 'out.onnx.2.data'" in netlathe("convert", "in.onnx", "out.onnx", cwd=tmp_path).stdout
    assert (tmp_path / "out.onnx.data").read_text() == "notes"
    assert (data_of(tmp_path / "out.onnx"), result_of(tmp_path / "out.onnx")) == ({"out.onnx.2.data"}, expected)


def test_a_model_whose_data_is_missing_gets_no_other(native, tmp_path):
    save(tmp_path / "other.onnx", 0, "out.onnx.data")
    (tmp_path / "out.onnx.data").unlink()
    save(tmp_path / "in.onnx", 1, "in.bin")
    native("in.onnx", "out.onnx", cwd=tmp_path)
    assert data_of(tmp_path / "out.onnx") == {"out.onnx.1.data"}


@pytest.mark.parametrize("make", [shutil.copy, os.link])
def test_a_backup_survives_a_run_in_place(netlathe, tmp_path, make):
    expected = save(tmp_path / "a.onnx", 0, "a.onnx.data")
    make(tmp_path / "a.onnx", tmp_path / "backup.onnx")
    netlathe("a.onnx", "a.onnx", cwd=tmp_path)
    assert data_of(tmp_path / "a.onnx") == {"a.onnx.1.data"}
    assert result_of(tmp_path / "a.onnx") == result_of(tmp_path / "backup.onnx") == expected


def test_a_result_that_reuses_the_data_survives_a_run_in_place(netlathe, tmp_path):
    expected = save(tmp_path / "a.onnx", 0, "a.onnx.data")
    netlathe("convert", "a.onnx", "light.onnx", "--reuse-data", cwd=tmp_path)
    netlathe("a.onnx", "a.onnx", cwd=tmp_path)
    assert result_of(tmp_path / "a.onnx") == result_of(tmp_path / "light.onnx") == expected


def test_data_that_is_reached_by_a_link_stays(native, tmp_path):
    save(tmp_path / "other.onnx", 0, "alias")
    save(tmp_path / "a.onnx", 0, "a.onnx.data")
    (tmp_path / "alias").unlink()
    (tmp_path / "alias").symlink_to("a.onnx.data")
    before = (tmp_path / "alias").read_bytes()
    native("a.onnx", "a.onnx", cwd=tmp_path)
    assert (tmp_path / "alias").read_bytes() == before


def test_repeated_runs_leave_two_files(netlathe, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/latest.onnx").symlink_to("m.onnx")
    for seed, operator in enumerate(["Add", "Add", "Mul"]):
        expected = save(tmp_path / "in.onnx", seed, "in.bin", operator)
        netlathe("in.onnx", "out/m.onnx", cwd=tmp_path)
        assert names_in(tmp_path / "out") == ["latest.onnx", "m.onnx", "m.onnx.data"]
        assert result_of(tmp_path / "out/m.onnx") == expected
    save(tmp_path / "in.onnx", 5)
    netlathe("in.onnx", "out/m.onnx", cwd=tmp_path)
    assert names_in(tmp_path / "out") == ["latest.onnx", "m.onnx"]


def test_a_data_file_that_the_user_names_gets_the_same_care(native, tmp_path):
    kept = save(tmp_path / "in.onnx", 0, "in.bin")
    for words, data in [("convert in.onnx", "w"), ("in.onnx", "w"), ("in.onnx", "in.bin")]:
        native(*words.split(), "out.onnx", "--data-file", data, cwd=tmp_path)
        assert data_of(tmp_path / "out.onnx") == {"w" if data == "w" else "out.onnx.1.data"}
        assert result_of(tmp_path / "out.onnx") == result_of(tmp_path / "in.onnx") == kept
    for data in ("out.onnx", "../w", ".."):
        assert "a name of its own" in native.error("in.onnx", "out.onnx", "--data-file", data, cwd=tmp_path, status=2)


def test_old_data_of_another_name_stays(native, tmp_path):
    expected = save(tmp_path / "m.onnx", 0, "weights.bin")
    assert "No model in the folder uses 'weights.bin'" in native("m.onnx", "m.onnx", cwd=tmp_path).stdout
    assert names_in(tmp_path) == ["m.onnx", "m.onnx.data", "weights.bin"]
    assert result_of(tmp_path / "m.onnx") == expected


@pytest.mark.parametrize("user", ["in.onnx", "other.onnx"])
def test_out_may_not_be_a_data_file(netlathe, tmp_path, user):
    save(tmp_path / "in.onnx", 1)
    expected = save(tmp_path / user, 0, "out.onnx")
    assert "cannot write 'out.onnx'" in netlathe.error("in.onnx", "out.onnx", cwd=tmp_path)
    assert result_of(tmp_path / user) == expected


@pytest.mark.parametrize(
    "words",
    [
        "in.onnx out.onnx --target profile.json --report ./profile.json",
        "in.onnx out.onnx --report weights.json",
        "in.onnx out.onnx --fp16 --inputs-from profile.json --report profile.json",
        "in.onnx profile.json --target profile.json",
        "in.onnx out.onnx --target dump/001-no-ops.txt --dump-after-each-pass dump",
        "link.txt out.onnx --dump-after-each-pass dump/",
        "plan in.onnx --output weights.json",
    ],
)
def test_no_report_replaces_a_file_that_the_run_reads(netlathe, tmp_path, words):
    save(tmp_path / "in.onnx", 0, "weights.json")
    (tmp_path / "dump").mkdir()
    for name in ("profile.json", "dump/001-no-ops.txt"):
        (tmp_path / name).write_text('{"extends": "cpu"}')
    (tmp_path / "dump/000-start.txt").write_text("graph(x: f32[2]) { y = Neg(x); return y }")
    (tmp_path / "link.txt").symlink_to("dump/000-start.txt")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert "which this run reads" in netlathe.error(*words.split(), cwd=tmp_path, status=2)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_runs_at_once_leave_one_whole_result(native, netlathe, tmp_path):
    operators = {"a": "Add", "b": "Mul", "c": "Sub"}
    results = [save(tmp_path / f"{name}.onnx", ord(name), f"{name}.bin", operators[name]) for name in operators]
    (tmp_path / "out").mkdir()
    for _ in range(40 if netlathe is native else 4):
        commands = [[*program.command, "--quiet"] for program in (native, netlathe, netlathe)]
        runs = [
            subprocess.Popen([*command, f"{name}.onnx", "out/m.onnx"], cwd=tmp_path)
            for command, name in zip(commands, operators, strict=True)
        ]
        assert [run.wait() for run in runs] == [0, 0, 0]
        assert result_of(tmp_path / "out/m.onnx") in results
        assert names_in(tmp_path / "out") == ["m.onnx", *data_of(tmp_path / "out/m.onnx")]


def test_a_lock_of_another_machine_costs_only_the_name(netlathe, tmp_path):
    expected = save(tmp_path / "m.onnx", 0, "m.onnx.data")
    lock = tmp_path / ".netlathe-m1-1-1.lock"
    lock.touch()
    os.utime(lock, (0, lock.stat().st_mtime - 60))
    netlathe("m.onnx", "m.onnx", cwd=tmp_path)
    assert lock.exists() and data_of(tmp_path / "m.onnx") != {"m.onnx.data"}
    assert result_of(tmp_path / "m.onnx") == expected
    os.utime(lock, (0, 0))
    netlathe("m.onnx", "m.onnx", cwd=tmp_path)
    assert not lock.exists()


def modes_in(folder, prefix):
    return {path.stat().st_mode & 0o777 for path in folder.glob(f"{prefix}*")}


@pytest.mark.parametrize("output", ["m.onnx", "new.onnx", "old.onnx", "new.txt"])
@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_private_weights_stay_private(netlathe, tmp_path, output, mode):
    save(tmp_path / "old.onnx", 1, "old.onnx.data")
    save(tmp_path / "m.onnx", 0, "m.onnx.data")
    (tmp_path / "m.onnx.data").chmod(mode)
    netlathe("m.onnx", output, cwd=tmp_path, umask=0o022)
    assert modes_in(tmp_path, output) == {mode}


def test_a_new_file_follows_the_mask_and_an_old_one_keeps_its_mode(netlathe, tmp_path):
    save(tmp_path / "m.onnx", 0)
    (tmp_path / "m.onnx").chmod(0o444)
    netlathe("m.onnx", "out.onnx", cwd=tmp_path, umask=0o027)
    assert modes_in(tmp_path, "out") == {0o640}
    (tmp_path / "out.onnx").chmod(0o664)
    netlathe("m.onnx", "out.onnx", cwd=tmp_path, umask=0o027)
    assert modes_in(tmp_path, "out") == {0o664}


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root may give files away")
def test_the_owner_stays(netlathe, tmp_path):
    save(tmp_path / "m.onnx", 0, "m.onnx.data")
    for path in tmp_path.iterdir():
        os.chown(path, 1234, 5678)
        path.chmod(0o640)
    netlathe("m.onnx", "m.onnx", cwd=tmp_path)
    assert {(path.stat().st_uid, path.stat().st_gid) for path in tmp_path.iterdir()} == {(1234, 5678)}
    assert modes_in(tmp_path, "m.onnx") == {0o640}
    netlathe("m.onnx", "new.onnx", cwd=tmp_path)
    assert modes_in(tmp_path, "new.onnx") == {0o600}, "its group is another one"
