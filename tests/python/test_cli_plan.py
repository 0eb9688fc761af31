"""`netlathe plan` on models and tables, `optimize --schedule`, and the HTML reports."""

import csv
import itertools
import json
import random
from html.parser import HTMLParser

import numpy as np
import onnx
import onnxruntime
import pytest

# The two wide tensors need not be alive together.
BRANCHES = """graph(x: f32[n,4]) {
  a = Tile(x, i64[2] {1, 64})
  b = Concat(x, x, x, x, x, x, x, x) axis=1
  s = ReduceSum(a)
  t = ReduceMax(b)
  y = Sub(s, t)
  return y
}"""
TABLE = "id,lower,upper,size\nb1,0,3,4\nb2,3,9,4\nb3,0,9,4\nb4,9,21,4\nb5,0,21,4\n"
HOSTILE = '=</title><script>alert(1)</script>,"'


@pytest.fixture
def model(native, tmp_path):
    (tmp_path / "in.txt").write_text(BRANCHES)
    native("convert", tmp_path / "in.txt", tmp_path / "in.onnx")
    return tmp_path / "in.onnx"


def plan_of(netlathe, *arguments):
    return json.loads(netlathe("plan", *arguments, "--json").stdout)


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def checked_height(rows):
    boxes = [[int(row[key]) for key in ("lower", "upper", "offset", "size")] for row in rows]
    for a, b in itertools.combinations(boxes, 2):
        assert a[1] <= b[0] or b[1] <= a[0] or a[2] + a[3] <= b[2] or b[2] + b[3] <= a[2]
    return max(offset + size for _, _, offset, size in boxes)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_no_cell_of_a_table_becomes_a_formula(netlathe, tmp_path):
    (tmp_path / "in.csv").write_text('id,lower,upper,size,@note\n=cmd,-2,3,4,+A1\n" -1+b",0,3,4,-1.5\n')
    netlathe("plan", tmp_path / "in.csv", "--output", tmp_path / "out.csv")
    cells = [(row["id"], row["lower"], row["'@note"]) for row in read_rows(tmp_path / "out.csv")]
    assert cells == [("'=cmd", "-2", "'+A1"), ("' -1+b", "0", "-1.5")]


def test_bounds_on_a_growing_cache(native, tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("graph(past: f32[p,4], x: f32[s,4]) { y = Concat(past, x) axis=0; return y: f32[total,4] }")

    def sizes(*bounds):
        return [tensor["size"] // 16 for tensor in plan_of(native, path, *(f"--bound={b}" for b in bounds))["tensors"]]

    assert sizes("p=60", "s=8") == [60, 8, 68]
    assert sizes("total=64", "s=8") == [64, 8, 64]
    assert native.error("plan", path, "--bound", "p=60").endswith("more sizes of inputs: --bound 's'=N")

    path.write_text("""graph(c: bool[], past: f32[1,4], x: f32[1,4]) {
      y = Loop(i64[] {7}, c, past) body=graph(i: i64[], k: bool[], cache: f32[length,4]) {
        grown = Concat(cache, x) axis=0; return k, grown }
      return y: f32[total,4] }""")
    assert "grow in a loop" in native.error("plan", path)
    assert max(sizes("length=7", "total=8")) == 8


def test_model_plan_in_each_form(netlathe, model, tmp_path):
    shape = ["--input-shape", "x:2,4", "--alignment", "64"]
    plan = plan_of(netlathe, model, *shape, "--output", tmp_path / "plan.json")
    assert plan == json.loads((tmp_path / "plan.json").read_text())
    assert plan["arenaBytes"] == plan["lowerBound"] == 2048 + 256 + 64 == max(step["alive"] for step in plan["steps"])
    assert checked_height(plan["buffers"]) <= plan["arenaBytes"]
    assert [tensor["offset"] % 64 for tensor in plan["tensors"]] == [0] * 6
    assert plan["tensors"][-1]["overwrites"] == "s"
    assert len(plan_of(netlathe, model, *shape, "--no-in-place")["buffers"]) == 6
    assert plan_of(netlathe, model, *shape, "--strategy", "no-reuse")["arenaBytes"] == plan["bytesWithoutReuse"]

    assert "2,368" in netlathe("plan", model, *shape, "--output", tmp_path / "plan.csv").stdout
    assert [int(row["offset"]) for row in read_rows(tmp_path / "plan.csv")] == [b["offset"] for b in plan["buffers"]]

    netlathe("plan", model, *shape, "--output", tmp_path / "plan.nlg")
    assert plan_of(netlathe, tmp_path / "plan.nlg", "--alignment", "64") == plan


def test_schedule_lowers_the_peak_and_keeps_the_result(netlathe, model, tmp_path):
    def run(path):
        return onnxruntime.InferenceSession(path).run(None, {"x": np.arange(8, dtype=np.float32).reshape(2, 4)})

    peaks = {}
    for schedule in ["file", "memory", "bfs", "dfs"]:
        result = tmp_path / f"{schedule}.onnx"
        netlathe(model, result, "--schedule", schedule, "--input-shape", "x:2,4")
        onnx.checker.check_model(result)
        assert run(result) == run(model)
        peaks[schedule] = plan_of(netlathe, result)["lowerBound"]
    assert peaks["memory"] == 2048 + 32 + 16 < peaks["file"] == peaks["bfs"]
    assert plan_of(netlathe, model, "--bound", "n=2", "--schedule", "memory")["lowerBound"] == peaks["memory"]
    assert "Some sizes are open" in netlathe(model, result, "--schedule", "memory").stdout


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode(),
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode(),
        ("My buffers\n\n" + TABLE.replace(",", " ; ").replace("size", "Size") + ";;;\n").encode(),
        "\r".join(",".join(f'"{cell}"' for cell in line.split(",")[::-1]) for line in TABLE.split()).encode(),
    ],
)
def test_table_as_people_save_it(native, saved, tmp_path):
    (tmp_path / "in.csv").write_bytes(saved)
    native("plan", tmp_path / "in.csv", "--capacity", "12", "--output", tmp_path / "out.csv")
    rows = [{key.lower(): cell for key, cell in row.items()} for row in read_rows(tmp_path / "out.csv")]
    assert [",".join(row[key] for key in ("id", "lower", "upper", "size")) for row in rows] == TABLE.split()[1:]
    assert checked_height(rows) == 12


def test_both_builds_search_alike(native, wasm, tmp_path):
    draw = random.Random(1).randrange
    rows = [f"{i},{lower},{lower + draw(1, 20)},{draw(1, 1000)}" for i in range(150) for lower in [draw(60)]]
    (tmp_path / "in.csv").write_text("\n".join(["id,lower,upper,size", *rows]))
    plan = plan_of(native, tmp_path / "in.csv")
    assert plan == plan_of(wasm, tmp_path / "in.csv")
    greedy = plan_of(native, tmp_path / "in.csv", "--time-limit", "0")
    assert plan["lowerBound"] <= checked_height(plan["buffers"]) < greedy["arenaBytes"]


@pytest.mark.parametrize(
    ("table", "words", "status", "message"),
    [
        (TABLE, "--capacity 11", 1, "no plan fits in 11 bytes: 12 are alive at once"),
        (TABLE, "--capacity 12 --strategy no-reuse", 1, "the best that was found takes 20"),
        (TABLE, "--capacity 1MB", 2, "--capacity: '1MB' is not a whole number"),
        (TABLE, "--alignment 0", 2, "--alignment"),
        (TABLE, "--time-limit nan", 2, "--time-limit: 'nan' is not a number"),
        (TABLE, "--strategy worst", 2, "use search, no-reuse, first-fit, best-fit"),
        (TABLE, "--schedule memory", 2, "is for a model"),
        (TABLE, "--output out.nlg", 2, "must end in .json or .csv"),
        ("", "", 1, "the file is empty"),
        ("id,lower,size\n", "", 1, "lacks upper"),
        (TABLE + "b6,4,4,1", "", 1, "line 7: upper (4) must be above lower (4)"),
        (TABLE + "b6,0,1,-1", "", 1, "cannot be negative"),
        (TABLE + "b6,0,1,1.000", "", 1, "size is '1.000'"),
        (TABLE + "b6,0,1,1,000", "", 1, "line 7 has 5 cells"),
        (TABLE + "b6,0,1", "", 1, "size is missing"),
        (TABLE + "b6,0,1," + "9" * 20, "", 1, "beyond 2^53"),
        (TABLE + "Total,12,63,20", "", 1, "is the total of the rows above"),
        (TABLE + "b1,0,1,1", "", 1, "'b1' is already on line 2"),
        ("id,lower,upper,size,alignment\na,0,1,1,8", "", 1, "--alignment"),
    ],
)
def test_bad_tables_and_options(native, table, words, status, message, tmp_path):
    (tmp_path / "in.csv").write_text(table)
    assert message in native.error("plan", "in.csv", "--output", "out.csv", *words.split(), status=status, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_open_sizes_are_named_and_the_model_is_safe(netlathe, model, tmp_path):
    assert "--input-shape x:n,4" in netlathe.error("plan", model)
    netlathe("convert", model, tmp_path / "in.json")
    assert "overwrite" in netlathe.error("plan", tmp_path / "in.json", "--output", tmp_path / "in.json", status=2)


def test_reports_stand_alone_and_keep_names_as_text(netlathe, model, tmp_path):
    proto = onnx.load(model)
    proto.graph.node[0].output[0] = proto.graph.node[2].input[0] = proto.graph.node[0].name = HOSTILE
    proto.graph.node[-1].output[0] = "z"
    proto.graph.node.append(onnx.helper.make_node("Identity", ["z"], ["y"]))
    onnx.save(proto, model)
    path = tmp_path / "report.html"

    netlathe("plan", model, "--bound", "n=2", "--report", path, "--output", tmp_path / "plan.csv")
    planned = Page(path)
    assert "'" + HOSTILE in [row["id"] for row in read_rows(tmp_path / "plan.csv")]
    report = json.loads(netlathe(model, tmp_path / "o.onnx", "--input-shape", "2,4", "--report", path, "--json").stdout)
    optimized = Page(path)
    assert {"Before and after", "Identity", *report["rules"]} <= set(optimized.texts)
    for page in planned, optimized:
        assert page.tags.count("svg") == 4
        assert "script" not in page.tags
        assert not page.attributes & {"src", "href"}
        assert HOSTILE in page.texts

    netlathe(model, tmp_path / "o.onnx", "--report", path)
    assert any("--input-shape x:n,4" in text for text in Page(path).texts)
