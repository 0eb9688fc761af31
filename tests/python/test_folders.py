"""A folder of models, as Optimum and Transformers.js lay it out."""

import json
import shutil

import onnx
import pytest
from small_models import assert_close, noise, operators, run, save_model

LAYERS = "(float[n,32] x) => (float[n,32] y) { a = Identity(x) b = MatMul(a, v) c = MatMul(b, w) y = Mul(c, k) }"


def save_layers(path, **external):
    path.parent.mkdir(parents=True, exist_ok=True)
    save_model(path, LAYERS, v=(32, 32), w=(32, 32), k=(32,))
    if external:
        onnx.save(onnx.load(path), path, save_as_external_data=True, size_threshold=0, **external)


def tree(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "in"
    save_layers(folder / "onnx/model.onnx", location="model.onnx_data")
    save_layers(folder / "onnx/small.onnx")
    save_layers(folder / "pieces/model.onnx", all_tensors_to_one_file=False)
    save_layers(folder / "shared/first.onnx", location="weights.bin")
    shutil.copy(folder / "shared/first.onnx", folder / "shared/second.onnx")
    (folder / "config.json").write_text("{}")
    return folder


def assert_optimized(source, out):
    for model in (name for name in tree(source) if name.endswith(".onnx") and "bad" not in name):
        assert_close(run(out / model, x=noise(2, 32)), run(source / model, x=noise(2, 32)))
        assert "Identity" not in operators(out / model)


def test_every_file_keeps_its_name(netlathe, source, tmp_path):
    for _ in range(2):
        table = netlathe(source, tmp_path / "out").stdout
        assert tree(tmp_path / "out") == tree(source)
        assert_optimized(source, tmp_path / "out")
    assert "onnx/small.onnx" in table
    assert (tmp_path / "out/config.json").read_text() == "{}"


def test_a_bad_model_is_copied_and_stops_no_other(netlathe, source, tmp_path):
    (source / "bad.onnx").write_text("version https://git-lfs.github.com/spec/v1")
    finished = netlathe(source, tmp_path / "out", "--json", status=1)
    assert "bad.onnx" in finished.stderr
    assert [entry["path"] for entry in json.loads(finished.stdout)["models"] if "failure" in entry] == ["bad.onnx"]
    assert tree(tmp_path / "out") == tree(source)
    assert_optimized(source, tmp_path / "out")


def test_out_may_lie_inside_but_is_never_the_folder_itself(native, source):
    names = tree(source)
    for _ in range(2):
        native(source, source / "optimized")
    assert tree(source / "optimized") == names
    for out in (source, source.parent):
        assert "another folder" in native.error(source, out, status=2)


def test_links_are_followed_to_a_cache_but_not_elsewhere(native, tmp_path):
    save_layers(tmp_path / "blobs/1", location="model.onnx_data")
    (tmp_path / "blobs/model.onnx_data").rename(tmp_path / "blobs/2")
    (tmp_path / "blobs/3").write_text("{}")
    (tmp_path / "private").write_text("secret")
    (snapshot := tmp_path / "snapshot").mkdir()
    links = {"model.onnx": "blobs/1", "model.onnx_data": "blobs/2", "config.json": "blobs/3", "notes": "private"}
    for name, target in links.items():
        (snapshot / name).symlink_to(tmp_path / target)
    assert "notes: it is a link out of the folder" in native.error(snapshot, tmp_path / "out")
    assert tree(tmp_path / "out") == ["config.json", "model.onnx", "model.onnx_data"]
    assert operators(tmp_path / "out/model.onnx") == ["MatMul", "MatMul"]
