"""The generated tables of operators are current, and complete."""

import subprocess
import sys

import pytest
from conftest import ROOT
from onnx import defs


@pytest.mark.parametrize(
    ("name", "table"), [("onnx_signatures", "ops/onnx/signatures.inc"), ("onnx_forms", "inspect/onnx_forms.inc")]
)
def test_signatures_are_current(name, table):
    script = ROOT / f"schemas/{name}.py"
    derived = subprocess.run([sys.executable, script], check=True, capture_output=True, text=True).stdout
    assert derived == (ROOT / "src" / table).read_text(), "see Updating in docs/operators.md"


def test_page_is_current(tool):
    page = (ROOT / "docs/operators.md").read_text()
    assert tool("operator_table")().stdout == page, "see Updating in docs/operators.md"


def test_every_operator_has_a_shape_rule(tool):
    covered = set()
    for section in tool("operator_table")().stdout.split("\n## "):
        domain, *lines = section.splitlines()
        rows = [line.strip("| ").split(" | ") for line in lines]
        covered |= {(domain, row[0]) for row in rows if row[2:3] == ["yes"]}
    specified = {(schema.domain or "ai.onnx", schema.name) for schema in defs.get_all_schemas_with_history()}
    assert {operator for operator in specified if operator[0] in ("ai.onnx", "ai.onnx.ml")} - covered == set()
