"""The native forms run the main job outside the checkout."""

import json
import platform
import re
import subprocess
import sys
import tarfile
import venv

import onnx
from conftest import BUILD_DIR, ROOT, Program
from sample_model import save_sample


def run(*command, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_archive_holds_one_self_contained_binary(tmp_path):
    run("cpack", "--config", BUILD_DIR / "CPackConfig.cmake", cwd=tmp_path)
    with tarfile.open(next(tmp_path.glob("netlathe-*.tar.gz"))) as archive:
        assert sorted(entry.name.split("/")[-1] for entry in archive if entry.isfile()) == ["LICENSE", "netlathe"]
        archive.extractall(tmp_path, filter="data")
    binary = next(tmp_path.glob("netlathe-*/bin/netlathe"))
    assert "libstdc++" not in run("ldd", binary)
    save_sample(tmp_path / "in.onnx")
    report = json.loads(Program(binary)("in.onnx", "out.onnx", "--json", cwd=tmp_path, env={}).stdout)
    assert report["after"]["nodes"] < report["before"]["nodes"]


def test_the_wheel_installs_the_package_and_the_command(native, tmp_path):
    (wheel,) = (ROOT / "build/wheel").glob("*.whl")
    assert wheel.stat().st_size < 10_000_000
    if sys.platform == "linux":
        assert wheel.name.endswith(f"-py3-none-manylinux_2_28_{platform.machine()}.whl")
        verdict = " ".join(run(sys.executable, "-m", "auditwheel", "show", wheel).split())
        assert int(re.search(r'platform tag: "manylinux_2_(\d+)', verdict)[1]) <= 28
    venv.create(tmp_path / "env")
    run(sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python", "install", "--no-index", wheel)
    save_sample(tmp_path / "in.onnx")
    native("in.onnx", "native.onnx", cwd=tmp_path)
    script = "import netlathe, sys; netlathe.optimize(*sys.argv[1:])"
    for command in (["env/bin/netlathe"], ["env/bin/python", "-m", "netlathe"], ["env/bin/python", "-c", script]):
        run(*command, "in.onnx", "out.onnx", cwd=tmp_path, env={})
        assert (tmp_path / "out.onnx").read_bytes() == (tmp_path / "native.onnx").read_bytes()
        (tmp_path / "out.onnx").unlink()


def test_a_program_finds_the_installed_library(tmp_path):
    run("cmake", "--install", BUILD_DIR, "--prefix", tmp_path / "prefix")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(app CXX)\nfind_package(netlathe 0.1 REQUIRED)\n"
        "add_executable(app app.cpp)\ntarget_link_libraries(app PRIVATE netlathe::netlathe)\n"
    )
    (tmp_path / "app.cpp").write_text(
        "#include <netlathe/netlathe.h>\n#include <cstdio>\n"
        'int main() { std::puts(netlathe::optimize("in.onnx", "out.onnx", "{\\"exact\\": true}").c_str()); }\n'
    )
    compiler = re.search(r"CMAKE_CXX_COMPILER:\w+=(.*)", (BUILD_DIR / "CMakeCache.txt").read_text()).group(1)
    settings = [f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", f"-DCMAKE_CXX_COMPILER={compiler}"]
    run("cmake", "-S", ".", "-B", "build", "-G", "Ninja", *settings, cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    save_sample(tmp_path / "in.onnx")
    report = json.loads(run(tmp_path / "build/app", cwd=tmp_path))
    assert len(onnx.load(tmp_path / "out.onnx").graph.node) == report["after"]["nodes"] < report["before"]["nodes"]
