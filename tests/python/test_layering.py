"""The lint that holds the layers finds each kind of breach."""

import runpy

import pytest
from conftest import ROOT

CHECK = runpy.run_path(str(ROOT / "tests/layers.py"))


def faults(root, files):
    for name, text in {"src/CMakeLists.txt": "set(folders\n base formats/onnx passes)", **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return [*CHECK["faults_of_core"](root), *CHECK["faults_of_scripts"](root)]


def test_includes_from_below_pass(tmp_path):
    assert faults(tmp_path, {"src/passes/a/b.cpp": '#include "base/text.h"\n#include "passes/c.h"'}) == []


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"src/base/a.h": '#include "passes/b.h"'}, "includes passes/b.h"),
        ({"src/passes/a.h": '#include "formats/onnx/b.h"'}, "includes formats/onnx/b.h"),
        ({"src/library/a.h": '#include "cli/b.h"'}, "includes cli/b.h"),
        ({"src/base/a.h": "#include <emscripten/val.h>"}, "includes emscripten"),
        ({"src/new/a.h": ""}, "in no layer"),
        ({"wasm/src/a.ts": 'import { b } from "./b.js";', "wasm/src/b.ts": 'import { a } from "./a.js";'}, "circle"),
        ({"web/src/a.ts": 'import { b } from "../../wasm/src/b";'}, "public API"),
    ],
)
def test_a_breach_is_named(tmp_path, files, fault):
    (found,) = faults(tmp_path, files)
    assert fault in found
