"""TFLite files over 2 GiB, whose buffers lie after the FlatBuffer. The inputs are sparse files."""

import resource

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from tflite_models import Subgraph, new_model, open_interpreter, packed

COLUMNS = 256
#: Just over 2 GiB of f32.
ROWS = 2**21 + 8
ROW = np.arange(COLUMNS, dtype=np.float32)


def little_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (2**27, 2**27))


@pytest.fixture
def result(tmp_path):
    yield tmp_path / "out.tflite"
    for path in tmp_path.glob("*.tflite"):
        path.unlink()


def look_up(path, row):
    interpreter = open_interpreter(path)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], np.int32([row]))
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])[0]


def test_a_large_file_is_optimized_in_little_memory(native, tmp_path, result):
    """A dead table lies before the live one, whose last row and bias lie beyond 4 GiB."""
    graph, size = Subgraph(new_model()), ROWS * ROW.nbytes
    places = [(4096, size), (4096 + size, size), (4096 + 2 * size, ROW.nbytes)]
    graph.model.buffers += [schema.BufferT(offset=offset, size=count) for offset, count in places]
    index = graph.input("index", [1], "int32")
    for buffer in (1, 2):
        table = graph.tensor(f"table{buffer}", [ROWS, COLUMNS], buffer=buffer)
        row = graph.op("GATHER", [table, index], graph.tensor(f"row{buffer}", [1, COLUMNS]), schema.GatherOptionsT())
    total = graph.op("ADD", [row, graph.tensor("bias", [COLUMNS], buffer=3)], graph.tensor("total", [1, COLUMNS]))
    with (tmp_path / "in.tflite").open("wb") as file:
        file.write(packed(graph.returns(graph.op("RELU", [total], graph.tensor("y", [1, COLUMNS])))))
        file.seek(places[2][0] - ROW.nbytes)
        file.write(ROW.tobytes() + (ROW - 8).tobytes())

    native("optimize", tmp_path / "in.tflite", result, preexec_fn=little_memory)
    assert size < result.stat().st_size < size + 4096
    with result.open("rb") as file:
        assert schema.Model.GetRootAs(file.read(4096)).Subgraphs(0).OperatorsLength() == 2
    np.testing.assert_array_equal(look_up(result, ROWS - 1), np.maximum(2 * ROW - 8, 0))


def test_buffers_leave_a_flatbuffer_that_would_pass_its_limit(native, tmp_path, result):
    (tmp_path / "in.txt").write_text(f"""dialect "tflite"
        graph(index: i32[1], table: f32[{ROWS},{COLUMNS}]) {{
          y = GATHER(table, index)
          given y: f32[1,{COLUMNS}]
          return y
        }}""")
    native("optimize", tmp_path / "in.txt", result, "--input-value", "table:1.5", preexec_fn=little_memory)
    np.testing.assert_array_equal(look_up(result, ROWS - 1), np.full(COLUMNS, 1.5))
