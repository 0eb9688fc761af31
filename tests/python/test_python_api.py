"""The Python package, as the wheel installs it into build/python."""

import json
import os
import pickle
import pty
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import netlathe as nl
import numpy as np
import onnx
import pytest
from folder_models import SIZE, names_in, result_of, save
from netlathe import _protobuf
from onnx import TensorProto, helper, numpy_helper

PACKAGE = Path(nl.__file__).parents[1]
TEXT = b"graph(x: f32[n,2]) { a = Identity(x); b = Mul(a, f32[2] {2,3}); y = Relu(b); return y }"


def python(script, *arguments, **options):
    return subprocess.Popen([sys.executable, "-c", script, *arguments], env={"PYTHONPATH": str(PACKAGE)}, **options)


def test_paths_give_the_bytes_and_the_report_of_the_command(native, tmp_path):
    expected = save(tmp_path / "in.onnx", 0, "in.bin")
    (tmp_path / "command").mkdir()
    table = native(tmp_path / "in.onnx", tmp_path / "command/out.onnx", "--target", "cpu").stdout
    report = nl.optimize(tmp_path / "in.onnx", tmp_path / "out.onnx", target="cpu")
    for name in ("out.onnx", "out.onnx.data"):
        assert (tmp_path / name).read_bytes() == (tmp_path / "command" / name).read_bytes()
    assert result_of(tmp_path / "out.onnx") == expected
    assert str(report) == table.rstrip()
    assert (report.before.nodes, report.after.nodes, report.after.operators) == (3, 2, {"Add": 1, "Max": 1})
    assert report.after.file_bytes == report.to_dict()["after"]["fileBytes"] > SIZE * SIZE * 8
    assert (report.verification, report.model) == (None, None)
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_proto_is_not_changed_and_bytes_give_bytes(tmp_path):
    save(tmp_path / "in.onnx", 0)
    model = onnx.load(tmp_path / "in.onnx")
    before = model.SerializeToString()
    result = nl.optimize(model).model
    assert model.SerializeToString() == before
    assert [node.op_type for node in result.graph.node] == ["Max", "Add"]
    assert onnx.load_from_string(nl.optimize(bytearray(before)).model) == result


def test_weights_of_a_data_file_end_up_in_the_proto(tmp_path):
    expected = save(tmp_path / "in.onnx", 0, "in.bin")
    with nl.open(tmp_path / "in.onnx") as model:
        (tmp_path / "in.bin").unlink()
        onnx.save(model.to_proto(), tmp_path / "out.onnx")
        with pytest.raises(nl.Error, match="needs a data file"):
            model.to_bytes()
    assert result_of(tmp_path / "out.onnx") == expected
    with pytest.raises(nl.UsageError, match="closed"):
        model.summary()


def test_a_proto_is_split_without_loss(tmp_path):
    save(tmp_path / "in.onnx", 0)
    model = onnx.load(tmp_path / "in.onnx")
    for message in (model, model.graph, model.graph.initializer[0]):
        assert type(message).FromString(b"".join(_protobuf.serialized_by_field(message))) == message


@pytest.mark.skipif("NETLATHE_LARGE_TESTS" not in os.environ, reason="takes 10 GB of memory")
def test_a_proto_above_two_gibibytes():
    count = 1100 << 20
    model = helper.make_model(helper.make_graph([helper.make_node("Identity", ["w0"], ["y"])], "main", [], []))
    for index, name in enumerate(["w0", "w1"]):
        model.graph.initializer.add(name=name, data_type=TensorProto.UINT8, dims=[count]).raw_data = (
            bytes([index]) * count
        )
    model.graph.output.extend(helper.make_tensor_value_info(name, TensorProto.UINT8, [count]) for name in ("y", "w1"))
    result, _ = nl.simplify(model)
    assert not result.graph.node
    assert {each.name: each.raw_data.count(each.name == "w1") for each in result.graph.initializer} == {
        "y": count,
        "w1": count,
    }


def test_every_option_is_taken_in_snake_case_and_typed():
    types = (Path(nl.__file__).parent / "_options.pyi").read_text()
    for command in ("optimize", "convert", "inspect", "plan", "verify"):
        declared = types.partition(f"class {command.title()}Options")[2].partition("\n\n")[0].splitlines()[1:]
        assert {line.split(":")[0].strip() for line in declared} == set(nl._arguments.option_table(command))
    report = nl.optimize(TEXT, input_shape={"x": (np.int64(4), None)}, passes={"dead-code"}, opset=None)
    assert (report.outputs[0].after, report.after.nodes) == ("f32[4,2]", 3)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: nl.optimize("absent.onnx"), nl.Error, "cannot read 'absent.onnx'"),
        (lambda: nl.optimize(b"<html>"), nl.Error, "an HTML or XML page"),
        (lambda: nl.optimize(b""), nl.Error, "empty"),
        (lambda: nl.optimize(7), nl.UsageError, "not int"),
        (lambda: nl.optimize("a\0b"), nl.UsageError, "is not a path"),
        (lambda: nl.optimize(TEXT, "out.bin"), nl.UsageError, "picks no format"),
        (lambda: nl.optimize(TEXT, inputShape={}), nl.UsageError, "did you mean 'input_shape'"),
        (lambda: nl.optimize(TEXT, exact="yes"), nl.UsageError, "true or false"),
        (lambda: nl.optimize(TEXT, exact=True, fp16=True), nl.UsageError, "exact"),
        (lambda: nl.optimize(TEXT, verify=True, inputs_from=[np.zeros(2)]), nl.UsageError, "dictionary of arrays"),
    ],
)
def test_failures_name_their_cause(call, kind, message):
    with pytest.raises(kind, match=message) as caught:
        call()
    assert type(caught.value) is kind


def test_inspect_and_plan_give_the_json_of_the_command(native, tmp_path):
    (tmp_path / "in.txt").write_bytes(TEXT)
    inspection = nl.inspect(tmp_path / "in.txt")
    assert inspection.to_dict() == json.loads(native("inspect", tmp_path / "in.txt", "--json").stdout)
    assert (inspection.inputs[0].type, inspection.has_unique_order) == ("f32[n,2]", True)
    plan = nl.plan(TEXT, bounds={"n": 8}, in_place=False)
    assert str(plan) == native("plan", tmp_path / "in.txt", "--bound", "n=8", "--no-in-place").stdout.rstrip()
    assert plan.arena_bytes == max(buffer.offset + buffer.size for buffer in plan.buffers) == 128


def test_names_stay_text_in_a_notebook():
    text = b'graph("<b>x": f32[2]) { y = Relu("<b>x"); return y }'
    for page in (nl.optimize(text, verify=True)._repr_html_(), nl.inspect(text)._repr_html_()):
        assert "&lt;b&gt;x" in page and "<b>" not in page and "<td>Relu</td>" in page
    assert "Arena" in nl.plan(text)._repr_html_()


def test_verifying_takes_arrays_and_finds_a_difference():
    samples = ({"x": np.full((rows, 2), -1, np.float32), "unused": np.array([None])} for rows in (1, 5))
    verification = nl.verify(TEXT, nl.optimize(TEXT).model, inputs_from=samples)
    assert [run.inputs for run in verification.runs[:2]] == ["x: f32[1,2]", "x: f32[5,2]"]
    with pytest.raises(nl.VerificationError) as caught:
        nl.verify(TEXT, TEXT.replace(b"{2,3}", b"{2,4}"), inputs_from={"x": np.ones((1, 2), np.float32)})
    assert caught.value.verification.runs[0].outputs[0].largest_error == 1
    assert "differs" in caught.value.verification._repr_html_()


def test_what_cannot_be_checked_is_no_difference():
    unknown = b"graph(x: f32[2]) { y = acme.Mystery(x); return y: f32[2] }"
    for call in (lambda: nl.verify(unknown, unknown), lambda: nl.simplify(unknown, check_n=1)):
        with pytest.raises(nl.Error, match="not checked") as caught:
            call()
        assert type(caught.value) is nl.Error


def test_two_models_are_merged():
    second = b"graph(v: f32[n,2]) { a = Relu(v); z = Neg(a); return z }"
    report = nl.merge(nl.open(TEXT).to_proto(), second, connect={"y": "v"}, rename={"z": "result"})
    assert [(node.op_type, *node.output) for node in report.model.graph.node][2:] == [("Neg", "result")]


def test_edits_and_undo(tmp_path):
    save(tmp_path / "in.onnx", 0)
    weight = np.arange(SIZE * SIZE, dtype=">f4").reshape(SIZE, SIZE).T
    with nl.open(tmp_path / "in.onnx") as model:
        model.edit(
            {"kind": "set_weight", "value": "w", "tensor": weight},
            {
                "kind": "add_node",
                "operator": "ReduceMax",
                "inputs": ["y"],
                "outputs": ["top"],
                "attributes": {"axes": [0]},
            },
            {"kind": "add_output", "value": "top"},
        )
        np.testing.assert_array_equal(model.weight("w"), weight)
        assert model.optimize().after.nodes == 3
        with pytest.raises(nl.Error, match="ghost"):
            model.edit({"kind": "remove_node", "node": "ghost"})
        assert model.undo() and [node.operator for node in model.graph().nodes][-1] == "ReduceMax"
        assert model.save(tmp_path / "out.onnx", save_as_external_data=True)[1] == str(tmp_path / "out.onnx.data")
        assert model.undo() and not model.undo()
        assert model.to_proto() == onnx.load(tmp_path / "in.onnx")
    np.testing.assert_array_equal(numpy_helper.to_array(onnx.load(tmp_path / "out.onnx").graph.initializer[0]), weight)


def test_a_model_is_saved_over_its_own_file_again_and_again(tmp_path):
    expected = save(tmp_path / "m.onnx", 0, "m.onnx.data")
    with nl.open(tmp_path / "m.onnx") as model:
        for step in (model.summary, model.optimize, model.undo):
            step()
            model.save(tmp_path / "m.onnx")
            assert (names_in(tmp_path), result_of(tmp_path / "m.onnx")) == (["m.onnx", "m.onnx.data"], expected)


def test_a_file_that_was_written_to_gives_no_result(tmp_path):
    save(tmp_path / "m.onnx", 0, "w.bin")
    with nl.open(tmp_path / "m.onnx") as model, (tmp_path / "w.bin").open("ab", buffering=0) as data:
        data.write(b"more")
        with pytest.raises(nl.Error, match="was changed"):
            model.to_proto()


def chain(length):
    nodes = "; ".join(f"a{i} = Neg(v{i}); b{i} = Neg(a{i}); v{i + 1} = Sin(b{i})" for i in range(length))
    return f"graph(v0: f32[n]) {{ {nodes}; return v{length} }}".encode()


def test_threads_optimize_different_models():
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda length: nl.optimize(chain(length)), range(200, 216)))
    assert [report.after.nodes for report in reports] == list(range(200, 216))


def test_a_job_that_is_stopped_leaves_the_model(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(nl._native, "SECONDS_BETWEEN_UPDATES", 0.001)
    model = nl.open(chain(4000))
    with pytest.raises(KeyboardInterrupt):
        model.optimize(on_progress=stop)
    assert model.summary().nodes == 12_000


def test_a_terminal_shows_progress_and_ctrl_c_stops(tmp_path):
    count = 40 << 30
    weight = TensorProto(name="w", data_type=TensorProto.UINT8, dims=[count], data_location=TensorProto.EXTERNAL)
    weight.external_data.add(key="location", value="hole")
    output = helper.make_tensor_value_info("w", TensorProto.UINT8, [count])
    (tmp_path / "m.onnx").write_bytes(
        helper.make_model(helper.make_graph([], "g", [], [output], [weight])).SerializeToString()
    )
    with (tmp_path / "hole").open("wb") as data:
        data.truncate(count)
    (tmp_path / "out.nlg").symlink_to(os.devnull)
    ours, theirs = pty.openpty()
    script = (
        "import netlathe, signal; signal.signal(2, signal.default_int_handler); netlathe.optimize('m.onnx', 'out.nlg')"
    )
    with python(script, cwd=tmp_path, stderr=theirs) as run:
        os.close(theirs)
        shown = b""
        while b"netlathe: write" not in shown:
            shown += os.read(ours, 100)
        run.send_signal(signal.SIGINT)
    os.close(ours)
    assert run.returncode == -signal.SIGINT


def test_onnx_and_numpy_are_optional(tmp_path):
    save(tmp_path / "in.onnx", 0)
    script = "import sys; sys.modules.update(onnx=None, numpy=None); import netlathe; print(netlathe.optimize('in.onnx', 'out.onnx'))"
    assert python(script, cwd=tmp_path).wait() == 0
