"""The peers' flags, where weights are kept, and shell completion."""

import subprocess

import numpy as np
import onnx
import onnxruntime as ort
import pytest

MODEL = """graph(x: f32[n,2,4]) {
  c = Conv(x, f32[256,2,1] random)
  b = BatchNormalization(c, f32[256] {2}, f32[256] {1}, f32[256] {0.5}, f32[256] {4})
  i = Identity(b); y = Conv(i, f32[3,256,1] random); z = Neg(x); w = Abs(x)
  return y, z, w
}"""


@pytest.fixture
def folder(native, tmp_path):
    (tmp_path / "in.txt").write_text(MODEL)
    native("convert", "in.txt", "in.onnx", "--save-as-external-data", cwd=tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("--overwrite-input-shape x:1,2,4", "--input-shape x:1,2,4"),
        ("0 --input-shapes x:1,2,4 --verbose --no-large-tensor 1KB", "--input-shape x:1,2,4"),
        ("--outputs y z", "--outputs y,z"),
        ("--unused-output z w", "--outputs y"),
        ("--skip-fuse-bn", "--skip fold-batch-norm"),
        (
            "--skip-optimization fuse_bn_into_conv eliminate_identity",
            "--skip fold-batch-norm,no-op-identity,no-op-reshape",
        ),
        ("--skip-optimization", "--passes fold-constants,dead-code"),
        ("--skip-optimizations graph_fusion", "--skip weight-folds,scale-motion"),
    ],
)
def test_a_peers_flags_mean_ours(native, folder, theirs, ours):
    def result(flags):
        native("in.onnx", "out.txt", *flags.split(), cwd=folder)
        return (folder / "out.txt").read_text()

    assert result(theirs) == result(ours) != result("")


def test_unchanged_weights_stay_in_their_data_file(netlathe, folder):
    data = (folder / "in.onnx.data").read_bytes()
    netlathe("in.onnx", "out.onnx", "--reuse-data", cwd=folder)
    weights = onnx.load(folder / "out.onnx", load_external_data=False).graph.initializer
    places = {tuple(weight.dims): weight.external_data[0].value for weight in weights}
    assert places == {(256, 2, 1): "out.onnx.data", (256,): "out.onnx.data", (3, 256, 1): "in.onnx.data"}
    assert (folder / "in.onnx.data").read_bytes() == data
    feeds = {"x": np.random.default_rng(0).standard_normal((2, 2, 4), np.float32)}
    before, after = (ort.InferenceSession(folder / name).run(["y"], feeds)[0] for name in ("in.onnx", "out.onnx"))
    np.testing.assert_allclose(after, before, atol=1e-4)


def test_data_is_reused_only_where_it_can_be_found(native, folder):
    (folder / "other").mkdir()
    for output in ("other/out.onnx", "in.onnx"):
        assert "in the folder of IN" in native.error("in.onnx", output, "--reuse-data", status=2, cwd=folder)
    assert "no external data" in native.error("in.txt", "out.onnx", "--reuse-data", cwd=folder)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("opt", "optimize"),
        ("a.onnx b.onnx --freeze", "--freeze-initializers"),
        ("a b --skip fold-ba", "fold-batch-norm"),
    ],
)
def test_bash_completes(native, line, expected):
    script = native("completion", "bash").stdout
    call = f"COMP_WORDS=(netlathe {line}); COMP_CWORD={len(line.split())}; _netlathe; echo ${{COMPREPLY[*]}}"
    assert subprocess.run(["bash", "-c", script + call], capture_output=True, text=True, check=True).stdout.split() == [
        expected
    ]
