"""netlathe diff."""

import json
import re

import pytest

MODEL = """graph(x: f32[n,4], flag: bool[]) {
  w = f32[4,4] random
  v1 = MatMul(x, w)
  v2 = LeakyRelu(v1) alpha=0.5
  v3 = Tanh(v2)
  v4 = Sub(v3, v1)
  y = If(flag) then_branch=graph() { v5 = Neg(v4); return v5 } else_branch=graph() { v6 = Abs(v4); return v6 }
  return y: f32[n,4]
}"""


def renumbered(text):
    """Each name goes to the next node, so matching by name would pair the wrong ones."""
    return re.sub(r"\bv(\d+)", lambda found: f"v{int(found[1]) + 1}", text)


@pytest.fixture
def paths(tmp_path):
    def written(before, after):
        (tmp_path / "a.txt").write_text(before)
        (tmp_path / "b.txt").write_text(after)
        return tmp_path / "a.txt", tmp_path / "b.txt"

    return written


def changes(command, a, b):
    found = json.loads(command("diff", a, b, "--json").stdout)
    listed = [entry for part in ("interface", "nodes", "weights") for entry in found[part]]
    assert found["equal"] == (not listed)
    return [f"{entry['change']} {entry['type']} {entry['detail']}".strip() for entry in listed]


def test_equal_models(netlathe, paths, tmp_path):
    a, b = paths(MODEL, renumbered(MODEL))
    netlathe("convert", a, tmp_path / "a.onnx")
    assert netlathe("diff", a, tmp_path / "a.onnx").stdout == "The models are equal.\n"
    assert netlathe("diff", a, b).stdout == "The models are equal, apart from the names of nodes or weights.\n"


@pytest.mark.parametrize("rename", [str, renumbered])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("w = f32[4,4] random", "w = Constant() value=f32[4,4] random", []),
        ("random", "{1}", [r"changed f32\[4,4\] values differ"]),
        ("alpha=0.5", "alpha=0.25", ["changed LeakyRelu alpha: 0.5 -> 0.25"]),
        ("Sub(v3, v1)", "Sub(v1, v3)", ["changed Sub operand 0.*; operand 1.*"]),
        ("Tanh(v2)", "Tanh(v8); v8 = Exp(v2)", ["changed Tanh operand 0.*", "added Exp"]),
        ("Tanh", "Sin", ["removed Tanh", "changed Sub operand 0.*", "added Sin"]),
        ("return v5", "return v4", ["changed If then_branch differs"]),
        ("Abs(v4)", "Abs(v3)", ["changed Abs operand 0.*"]),
        ("x: f32[n,4]", "x: f32[2,4]", [r"changed input f32\[n,4\] -> f32\[2,4\]"]),
        ("x: f32[n,4], flag: bool[]", "flag: bool[], x: f32[n,4]", ["changed input comes earlier"]),
        ("return y:", "spare = [1]; return y:", [r"added i64\[1\]"]),
        ("graph(x", 'metadata "key" "value"\ngraph(x', ["added metadata value"]),
    ],
)
def test_one_edit_gives_only_its_own_changes(native, paths, rename, old, new, expected):
    found = changes(native, *paths(MODEL, rename(MODEL.replace(old, new))))
    assert re.fullmatch("\n".join(expected), "\n".join(found))


def test_swapped_outputs(native, paths):
    text = "graph(x: f32[2]) {{ {} = Exp(x); {} = Sin(x); return y, z }}"
    found = changes(native, *paths(text.format("y", "z"), text.format("z", "y")))
    assert found == ["changed output comes from another node"] * 2


def test_broken_models(native, paths):
    text = "graph(x: f32[2]) { a = Add(x, b); b = Add(a, missing); return b }"
    assert changes(native, *paths(text, text)) == []
    assert changes(native, *paths(text, text.replace("missing", "x"))) == ["changed Add operand 1: missing -> x"]


def test_long_lists_are_cut(netlathe, paths):
    chain = "; ".join(f"v{i + 1} = Relu(v{i})" for i in range(30))
    a, b = paths(
        f"graph(v0: f32[1]) {{ {chain}; y = Exp(v0); return y }}", "graph(v0: f32[1]) { y = Exp(v0); return y }"
    )
    text = netlathe("diff", a, b).stdout
    assert "Nodes: 30 removed, 0 added, 0 changed\n-  Relu  v1\n" in text
    assert text.endswith("and 10 more: --all\n")
    assert netlathe("diff", a, b, "--all").stdout.endswith("-  Relu  v30\n")
