"""netlathe inspect, and drawings."""

import json
import random
import re

import pytest

LAYERS = """graph(x: f32[n,4], mask: f32[8], size: i64[2]) {
  w = Constant() value=f32[4,8] random
  k = Neg(w)
  a = MatMul(x, k)
  m = Exp(mask)
  o = Exp(m)
  b = Add(a, o)
  c = Exp(b)
  y = Reshape(c, size)
  noise = RandomUniform() shape=[2]
  return y
}"""
CYCLIC = """graph(x: f32[2]) {
  a = Add(x, c); b = Relu(a); c = Relu(b); between = Relu(c); own = Add(between, own); y = Add(own, missing)
  declare b: f32[?]; declare b: f32[2]; declare b: f32[3]; declare c: f32[n]; declare c: f32[2]
  return y
}"""


@pytest.fixture
def write(tmp_path):
    def written(text):
        (tmp_path / "model.txt").write_text(text)
        return tmp_path / "model.txt"

    return written


def inspect(command, path, *flags):
    return json.loads(command("inspect", path, "--json", *flags).stdout)


def test_counts_and_costs(netlathe, write):
    found = inspect(netlathe, write(LAYERS))
    assert (found["fault"], found["nodes"], found["parameters"], found["weightBytes"]) == (None, 8, 32, 128)
    assert found["multiplyAdds"] == {"total": "32*n", "uncountedNodes": 0}
    roles = [(entry["sizesDecideShapes"], entry["valuesDecideShapes"]) for entry in found["inputs"]]
    assert roles == [(True, False), (False, False), (False, True)]
    assert [(entry["name"], entry["nodes"]) for entry in found["operators"][:3]] == [
        ("Exp", 3),
        ("Add", 1),
        ("MatMul", 1),
    ]
    assert sum(pair["count"] for pair in found["pairs"]) == 6
    assert (found["isolated"], found["componentCount"], found["hasUniqueOrder"]) == (["noise"], 2, False)

    fixed = inspect(netlathe, write(LAYERS), "--input-shape", "x:3,4")
    traffic = {entry["name"]: entry["trafficBytes"]["total"] for entry in fixed["operators"]}
    assert (fixed["multiplyAdds"]["total"], traffic["MatMul"], traffic["Reshape"]) == (96, 4 * (12 + 32 + 24), 0)


def test_text(netlathe, write):
    text = netlathe("inspect", write(LAYERS), "--steps", "file", "--between", "c,a", "--show", "adjacency").stdout
    for line in (
        r"Input +x +f32\[n,4\] +its sizes decide shapes",
        r"Multiply-adds +32\*n",
        "Isolated: noise",
        r"b +a, o +c",
        r"Step 1: a = MatMul\(x, k\)\n  \+ a: f32\[n,8\]\n  - x\n  - k",
        "'c' must run after 'a'",
    ):
        assert re.search(f"^{line}$", text, re.M), line


def test_constant_and_cacheable_values(native, write):
    found = inspect(native, write(LAYERS), "--cacheable", "mask", "--show", "constants")
    assert found["constantValues"] == ["k"]
    assert found["cacheable"] == {"values": ["m", "o"], "toKeep": ["o"]}


@pytest.mark.parametrize(("order", "expected"), [("file", "acbde"), ("bfs", "abcde"), ("dfs", "acdbe")])
def test_orders(native, write, order, expected):
    model = write("graph(x: f32[2]) { c = Relu(a); a = Relu(x); b = Exp(x); e = Add(b, d); d = Relu(c); return e }")
    assert "".join(step["node"] for step in inspect(native, model, "--steps", order)["steps"]) == expected


def test_a_broken_model(netlathe, write):
    found = inspect(netlathe, write(CYCLIC), "--between", "a,c")
    assert "missing" in found["fault"]
    assert (found["cycles"], found["relation"]) == ([["a", "b", "c"], ["own"]], "cycle")
    assert found["conflicts"] == [{"name": "b", "types": ["f32[2]", "f32[3]"]}]
    assert "\nCycle: a, b, c\nCycle: own\n" in netlathe("inspect", write(CYCLIC)).stdout
    assert "missing" in netlathe.error("inspect", write(CYCLIC), "--steps", "bfs")


@pytest.mark.parametrize("seed", range(12))
def test_structure_equals_brute_force(native, write, seed):
    chance, nodes = random.Random(seed), range(9)
    reads = [[j for j in nodes if (j < i or seed % 2) and chance.random() < 0.2] for i in nodes]
    lines = [f"v{i} = Sum({', '.join(['x', *(f'v{j}' for j in reads[i])])})" for i in nodes]
    before = {(j, i) for i in nodes for j in reads[i]}
    for middle in nodes:
        before |= {(a, b) for a in nodes for b in nodes if (a, middle) in before and (middle, b) in before}
    found = inspect(native, write(f"graph(x: f32[1]) {{ {'; '.join(lines)}; return v8 }}"), "--between", "v1,v7")
    cycles = {tuple(f"v{b}" for b in nodes if {(a, b), (b, a)} <= before) for a in nodes} - {()}
    assert found["cycles"] == sorted(map(list, cycles))
    assert found["relation"] == ["neither", "before", "after", "cycle"][((1, 7) in before) + 2 * ((7, 1) in before)]


def test_a_long_chain_and_a_long_cycle(netlathe, write):
    chain = "\n".join(f"v{i + 1} = Relu(v{i})" for i in range(50_000))
    assert inspect(netlathe, write(f"graph(v0: f32[1]) {{ {chain}\nreturn v50000 }}"))["hasUniqueOrder"]
    [cycle] = inspect(netlathe, write(f"graph() {{ {chain}\nv0 = Relu(v50000)\nreturn v0 }}"))["cycles"]
    assert len(cycle) == 50_001


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--show nodes", 2, "use pairs, components"),
        ("--steps random", 2, "use file, bfs, dfs"),
        ("--between a", 2, "two nodes"),
        ("--between a,nois", 1, "did you mean 'noise'"),
        ("--cacheable masks", 1, "did you mean 'mask'"),
    ],
)
def test_wrong_options(native, write, flags, status, message):
    assert message in native.error("inspect", write(LAYERS), *flags.split(), status=status)


def test_names_stay_text(native, write, tmp_path):
    model = write(r'graph(x: f32[2]) { "a\"];\\&\x1b" = Relu(x); y = Relu("a\"];\\&\x1b"); return y }')
    assert "\x1b" not in native("inspect", model, "--steps", "file", "--show", "components,adjacency").stdout
    native("convert", model, tmp_path / "a.dot")
    assert r'[label="Relu\na\"];\\&amp;\\x1b"];' in (tmp_path / "a.dot").read_text()


def test_drawing(netlathe, write, tmp_path):
    netlathe("convert", write(LAYERS), tmp_path / "a.dot")
    drawing = (tmp_path / "a.dot").read_text()
    assert r'[label="Neg\nk\nw: f32[4,8]"]' in drawing
    assert len(re.findall(r'n\d+ -> n\d+ \[label="f32\[n,8\]"\]', drawing)) == 3
    netlathe("convert", write(CYCLIC), tmp_path / "a.dot")
    assert "missing: undefined" in (tmp_path / "a.dot").read_text()
