"""External data, bad input, and failures while saving."""

import io
import os
import pickle
import resource
import tarfile
import zipfile

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

SIZE = 300


def weighted_model(seed=0):
    random = np.random.default_rng(seed)
    weights = [numpy_helper.from_array(random.standard_normal((SIZE, SIZE), np.float32), name) for name in "ab"]
    weights.append(numpy_helper.from_array(np.int64([-1]), "shape"))
    nodes = [
        helper.make_node("Sum", ["x", "a", "b"], ["sum"]),
        helper.make_node("Reshape", ["sum", "shape"], ["y"]),
    ]
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, [SIZE, SIZE])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, [SIZE * SIZE])
    return helper.make_model(helper.make_graph(nodes, "main", [x], [y], weights))


def save_external(path, seed=0, **options):
    path.parent.mkdir(exist_ok=True)
    onnx.save(weighted_model(seed), path, save_as_external_data=True, size_threshold=0, **options)
    return onnx.load(path)


def make_external(tensor, **entries):
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in entries.items():
        tensor.external_data.add(key=key, value=str(value))


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("options", [{"location": "weights.bin"}, {"all_tensors_to_one_file": False}])
def test_external_data_stays_external_in_one_file(netlathe, tmp_path, options):
    original = save_external(tmp_path / "in/model.onnx", **options)
    netlathe("convert", tmp_path / "in/model.onnx", tmp_path / "out.onnx")
    assert names_in(tmp_path) == ["in", "out.onnx", "out.onnx.data"]
    assert (tmp_path / "out.onnx").stat().st_size < 1000
    assert onnx.load(tmp_path / "out.onnx") == original
    onnx.checker.check_model(tmp_path / "out.onnx", full_check=True)


def test_model_replaces_itself_and_its_data(netlathe, tmp_path):
    original = save_external(tmp_path / "m.onnx", location="m.onnx.data")
    netlathe("convert", "m.onnx", "./m.onnx", cwd=tmp_path)
    assert names_in(tmp_path) == ["m.onnx", "m.onnx.data"]
    assert onnx.load(tmp_path / "m.onnx") == original


def test_data_file_of_the_input_is_never_overwritten(netlathe, tmp_path):
    original = save_external(tmp_path / "in.onnx", location="out.onnx.data")
    netlathe("convert", tmp_path / "in.onnx", tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "in.onnx") == original
    assert onnx.load(tmp_path / "out.onnx") == original


def test_shared_bytes_are_written_once(native, tmp_path):
    model = weighted_model()
    (tmp_path / "w").write_bytes(model.graph.initializer[0].raw_data)
    make_external(model.graph.initializer[0], location="w")
    make_external(model.graph.initializer[1], location="./w", offset=0)
    (tmp_path / "in.onnx").write_bytes(model.SerializeToString())
    native("convert", tmp_path / "in.onnx", tmp_path / "out.onnx")
    assert (tmp_path / "out.onnx.data").read_bytes() == (tmp_path / "w").read_bytes()


def test_links_of_a_download_cache_are_followed(netlathe, tmp_path):
    original = save_external(tmp_path / "blobs/m.onnx", location="w.bin")
    (tmp_path / "blobs/w.bin").rename(tmp_path / "blobs/1234")
    (tmp_path / "m").mkdir()
    (tmp_path / "m/m.onnx").symlink_to("../blobs/m.onnx")
    (tmp_path / "m/w.bin").symlink_to("../blobs/1234")
    netlathe("convert", tmp_path / "m/m.onnx", tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "out.onnx") == original


def fill_shared_cache(cache, shared):
    """As huggingface_hub lays it out. The files named in `shared` are in the store of all repositories."""
    original = save_external(cache / "new/m.onnx", location="w.bin")
    snapshot, blobs = cache / "models--a--b/snapshots/1f/onnx", cache / "models--a--b/blobs"
    for folder in (snapshot, blobs, cache / "blobs/aa", cache / "blobs/bb"):
        folder.mkdir(parents=True)
    (cache / "blobs/.huggingface-shared-blobs").write_text("1\n")
    for name, letter in (("m.onnx", "a"), ("w.bin", "b")):
        (snapshot / name).symlink_to(f"../../../blobs/{letter}")
        if name in shared:
            (blobs / letter).symlink_to(f"../../blobs/{letter * 2}/{letter * 64}")
        (cache / "new" / name).rename((blobs / letter).resolve())
    return snapshot, original


@pytest.mark.parametrize("shared", [["m.onnx", "w.bin"], ["m.onnx"], ["w.bin"]])
def test_the_store_that_repositories_share_is_accepted(netlathe, tmp_path, shared):
    snapshot, original = fill_shared_cache(tmp_path, shared)
    netlathe("convert", snapshot / "m.onnx", tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "out.onnx") == original


@pytest.mark.parametrize("shared", [["m.onnx", "w.bin"], []])
def test_linked_data_is_copied_and_not_reused(netlathe, tmp_path, shared):
    snapshot, original = fill_shared_cache(tmp_path, shared)
    assert "were copied" in netlathe("convert", snapshot / "m.onnx", snapshot / "out.onnx", "--reuse-data").stdout
    assert onnx.load(snapshot / "out.onnx") == original


@pytest.mark.parametrize("target", ["secret", "blobs/bb/notes", "models--c--d/blobs/b", f"other/blobs/bb/{'b' * 64}"])
def test_other_links_out_of_that_cache_are_refused(native, tmp_path, target):
    snapshot, _ = fill_shared_cache(tmp_path, ["m.onnx", "w.bin"])
    (tmp_path / target).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "other/blobs").mkdir(parents=True, exist_ok=True)
    (tmp_path / "other/blobs/.huggingface-shared-blobs").write_text("1\n")
    (snapshot / "w.bin").resolve().rename(tmp_path / target)
    (snapshot / "w.bin").unlink()
    (snapshot / "w.bin").symlink_to(tmp_path / target)
    assert "leads outside" in native.error("convert", snapshot / "m.onnx", tmp_path / "out.onnx")


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"location": "../model2/w"}, "outside the model's folder"),
        ({"location": "sub/../../model2/w"}, "outside the model's folder"),
        ({"location": "{root}/model2/w"}, "outside the model's folder"),
        ({"location": "link"}, "leads outside the model's folder"),
        ({"location": "absent"}, "absent' is missing"),
        ({"location": "sub"}, "it is a folder"),
        ({"location": "w", "offset": 1}, "'w' is truncated"),
        ({"location": "w", "offset": 2**64 - 1}, "'w' is truncated"),
        ({"location": "w", "offset": -1}, "invalid offset"),
        ({"location": "w", "length": 8}, "holds 8 bytes"),
        ({}, "names no data file"),
    ],
)
def test_bad_external_data_is_refused(netlathe, tmp_path, entries, cause):
    folder = tmp_path / "model"
    (folder / "sub").mkdir(parents=True)
    (tmp_path / "model2").mkdir()
    (folder / "link").symlink_to("../model2/w")
    for path in (folder / "w", tmp_path / "model2/w"):
        path.write_bytes(bytes(4 * SIZE * SIZE))
    model = weighted_model()
    make_external(model.graph.initializer[0], **{key: str(text).format(root=tmp_path) for key, text in entries.items()})
    (folder / "in.onnx").write_bytes(model.SerializeToString())
    message = netlathe.error("convert", folder / "in.onnx", tmp_path / "out.onnx")
    assert "in.onnx" in message
    assert cause in message
    assert names_in(tmp_path) == ["model", "model2"]


def zipped(name):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, b"x")
    return buffer.getvalue()


def edited(edit):
    model = weighted_model()
    edit(model)
    return model.SerializeToString()


BAD_FILES = {
    "empty": b"",
    "truncated": weighted_model().SerializeToString()[:5000],
    "no graph": b"\x08\x08",
    "no opset": edited(lambda model: model.ClearField("opset_import")),
    "damaged": b"\x08\x08\x42\x00\x3a\x04\x0a\x7f\x00\x00",
    "known format": bytes(100),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n",
    "HTML": b"\n<!DOCTYPE html><html>Not found</html>",
    "PyTorch checkpoint": zipped("archive/data.pkl"),
    "pickle": pickle.dumps({"state": 1}, protocol=2),
    "zip archive": zipped("model.onnx"),
    "tar archive": tarfile.TarInfo("model.onnx").tobuf(),
    "gzip": b"\x1f\x8b\x08\x00",
    "safetensors": (8).to_bytes(8, "little") + b"{}      ",
    "GGUF": b"GGUF\x03\x00\x00\x00",
    "HDF5": b"\x89HDF\r\n\x1a\n",
    "needs 720000": edited(lambda model: model.graph.initializer[0].dims.append(2)),
    "negative size": edited(lambda model: model.graph.initializer[0].dims.append(-1)),
    "too many elements": edited(lambda model: model.graph.initializer[0].dims.append(2**60)),
    "more than 64 dimensions": edited(lambda model: model.graph.initializer[0].dims.extend([1] * 63)),
    "does not hold the elements": edited(lambda model: model.graph.initializer[2].ClearField("raw_data")),
    "'ghost'": edited(lambda model: model.graph.node[0].input.append("ghost")),
    "'sum'": edited(lambda model: model.graph.node.append(model.graph.node[0])),
    "cycle": edited(lambda model: model.graph.node[0].input.append("y")),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_input_is_named(native, tmp_path, cause):
    (tmp_path / "in.onnx").write_bytes(BAD_FILES[cause])
    message = native.error("convert", "in.onnx", "out.onnx", cwd=tmp_path)
    assert "in.onnx" in message
    assert cause in message
    assert names_in(tmp_path) == ["in.onnx"]


def test_paths_that_are_no_files_are_named(netlathe, tmp_path):
    onnx.save(weighted_model(), tmp_path / "in.onnx")
    (tmp_path / "dir.onnx").mkdir()
    assert "'absent.onnx': no such file" in netlathe.error("convert", "absent.onnx", "out.onnx", cwd=tmp_path)
    assert "read 'dir.onnx': it is a folder" in netlathe.error("convert", "dir.onnx", "out.onnx", cwd=tmp_path)
    assert "write 'dir.onnx': it is a folder" in netlathe.error("convert", "in.onnx", "dir.onnx", cwd=tmp_path)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write to any folder")
def test_unwritable_folder_is_named(netlathe, tmp_path):
    onnx.save(weighted_model(), tmp_path / "in.onnx")
    (tmp_path / "locked").mkdir(mode=0o555)
    assert "out.onnx': permission denied" in netlathe.error("convert", "in.onnx", "locked/out.onnx", cwd=tmp_path)


def test_more_data_files_than_may_be_open(netlathe, tmp_path):
    def limit_open_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    model = weighted_model()
    model.graph.initializer.extend(numpy_helper.from_array(np.float32([index]), f"w{index}") for index in range(200))
    model.graph.initializer.reverse()
    onnx.save(model, tmp_path / "in.onnx", save_as_external_data=True, size_threshold=0, all_tensors_to_one_file=False)
    netlathe("convert", tmp_path / "in.onnx", tmp_path / "out.onnx", preexec_fn=limit_open_files)
    assert onnx.load(tmp_path / "out.onnx") == onnx.load(tmp_path / "in.onnx")


@pytest.mark.parametrize("name", ["a:b.onnx", "run 12:30.onnx"])
def test_a_name_may_have_a_colon(netlathe, tmp_path, name):
    original = save_external(tmp_path / "in.onnx", location="w")
    netlathe("convert", "in.onnx", name, cwd=tmp_path)
    netlathe("convert", name, "out.onnx", cwd=tmp_path)
    assert onnx.load(tmp_path / "out.onnx") == onnx.load(tmp_path / name) == original


def test_too_little_address_space_is_named(wasm):
    def limit_address_space():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    assert "ulimit -v" in wasm.error("--version", preexec_fn=limit_address_space)


def test_a_model_without_an_opset_is_not_written(netlathe, tmp_path):
    (tmp_path / "in.txt").write_text("exact\ngraph(x: f32[2]) { return x: f32[2] }")
    assert "imports no opset" in netlathe.error("convert", tmp_path / "in.txt", tmp_path / "out.onnx")
    assert not (tmp_path / "out.onnx").exists()


@pytest.mark.parametrize("ending", [".nlg", ".json", ".txt"])
def test_strings_in_a_tensor_of_numbers_are_carried(native, tmp_path, ending):
    model = weighted_model()
    model.graph.initializer[0].string_data.extend([b"a", b""])
    (tmp_path / "in.onnx").write_bytes(model.SerializeToString())
    native("convert", "in.onnx", f"between{ending}", cwd=tmp_path)
    native("convert", f"between{ending}", "out.onnx", cwd=tmp_path)
    assert onnx.load(tmp_path / "out.onnx") == model
