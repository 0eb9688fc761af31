"""Wrong usage gets status 2, bad input status 1, and each one line. Nothing is written. Both commands are tested."""

import json
import os
import re
from pathlib import Path

import onnx
import pytest
from sample_model import sample_model, save_sample

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def folder(tmp_path):
    """Holds in.onnx and an older out.onnx. The test must leave it as it is."""
    save_sample(tmp_path / "in.onnx")
    (tmp_path / "out.onnx").write_bytes(b"older")
    yield tmp_path
    assert (tmp_path / "out.onnx").read_bytes() == b"older"
    assert {path.name for path in tmp_path.iterdir()} <= {"in.onnx", "out.onnx", "in.json"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "see netlathe --help"),
        ("optimise in.onnx out.onnx", "did you mean 'optimize'"),
        ("in.onnx", "OUT is required"),
        ("in.onnx out.onnx more.onnx", "'more.onnx' is one argument too many"),
        ("in.onnx out.onnx --skpi x", "did you mean '--skip'"),
        ("in.onnx out.onnx --skip", "--skip"),
        ("in.onnx out.onnx --skip no-such-rule", "'no-such-rule'"),
        ("in.onnx out.onnx --exact=no", "exact"),
        ("in.onnx out.onnx --stop-after -1", "--stop-after: '-1' is not a whole number"),
        ("in.onnx out.onnx --input-shape x:0:1,2.5,256", "'2.5' is not a size"),
        ("in.onnx out.onnx --input-shape x:0:1,,256", "empty entry"),
        ("in.onnx out.onnx --input-value scale:half", "'half' is not a number"),
        ("in.onnx out.onnx --report report.csv", "must end in .json"),
        ("in.onnx out.onnx --exact --fp16", "--exact cannot be combined with --fp16"),
        ("in.onnx out.onnx --provenance", "add --report"),
        ("in.onnx out.json --report ./out.json", "would overwrite the model"),
        ("in.onnx out.bin", "picks no format"),
        ("convert in.onnx out.onnx --exact", "convert has no option '--exact'"),
    ],
)
def test_wrong_usage(netlathe, folder, words, message):
    assert message in netlathe.error(*words.split(), status=2, cwd=folder)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("absent.onnx out.onnx", "'absent.onnx': no such file"),
        (". out.onnx", "it is a folder"),
        ("in.onnx absent/out.onnx", "its folder does not exist"),
        ("in.onnx out.onnx --report absent/report.json", "its folder does not exist"),
        ("in.onnx out.onnx --dump-after-each-pass in.onnx", "cannot make the folder 'in.onnx'"),
        ("in.onnx out.onnx --outputs scaledd", "did you mean 'scaled'"),
        ("in.onnx out.onnx --keep absent", "'absent'"),
        ("in.onnx out.onnx --input-shape x:0:1,256", "'x:0'"),
    ],
)
def test_request_that_cannot_be_met(netlathe, folder, words, message):
    assert message in netlathe.error(*words.split(), cwd=folder)


def reading(node, name):
    model = sample_model()
    model.graph.node[node].input[0] = name
    return model.SerializeToString()


def without_data_file():
    model = sample_model()
    weight = model.graph.initializer[0]
    onnx.external_data_helper.set_external_data(weight, "absent.data")
    weight.ClearField("raw_data")
    return model.SerializeToString()


BAD_FILES = {
    "empty": b"",
    "truncated|cut": sample_model().SerializeToString()[:5000],
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n",
    "HTML": b"<!DOCTYPE html><title>404</title>",
    "PyTorch": b"PK\x03\x04" + bytes(26) + b"archive/data.pkl",
    "absent.data": without_data_file(),
    "cycle": reading(0, "again"),
    r"'no\\x1b\[31mwhere'": reading(1, "no\x1b[31mwhere"),
}


@pytest.mark.parametrize("command", ["optimize", "convert"])
@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_input(netlathe, folder, command, cause):
    (folder / "in.onnx").write_bytes(BAD_FILES[cause])
    assert re.match(f"netlathe: in.onnx: .*({cause})", netlathe.error(command, "in.onnx", "out.onnx", cwd=folder), re.I)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_full_standard_output(netlathe):
    with open("/dev/full", "w") as full:
        line = netlathe.error("passes", capture_output=False, stdout=full, stderr=-1)
    assert "no space left on device" in line.lower()


def test_version_is_the_packages(netlathe):
    assert netlathe("--version").stdout == f"netlathe {json.loads((ROOT / 'package.json').read_text())['version']}\n"


def test_every_flag_is_in_the_manual(native):
    manual = (ROOT / "docs/command-line.md").read_text() + (ROOT / "docs/options.md").read_text()
    commands = re.findall(r"^  (\w+)  ", native("--help").stdout.split("Commands")[1].split("Examples")[0], re.M)
    assert "optimize" in commands
    for command in commands:
        assert f"netlathe {command}" in manual
        for flag in re.findall(r"--[a-z][a-z0-9-]+", native(command, "--help").stdout):
            assert f"`{flag}" in manual


def test_the_reference_of_options_is_current(tool):
    assert tool("option_table")().stdout == (ROOT / "docs/options.md").read_text(), "run ./dev docs"


def test_help_has_examples_and_targets(native):
    for text in (native("--help").stdout, native("optimize", "--help").stdout):
        assert "  netlathe model.onnx small.onnx\n" in text
        assert all(f"\n  {name} " in text for name in json.loads(native("targets", "--json").stdout))
