"""`convert` keeps every field of a TFLite file, as LiteRT's own reader sees it, and refuses what it cannot keep."""

import io
import random
import re
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from tflite_models import Subgraph, add_buffer, add_metadata, load, new_model, open_interpreter, packed, plain, save

ROOT = Path(__file__).resolve().parents[2]


def filled_options(name):
    """The table with something other than its default in each field."""
    options = getattr(schema, name + "T")()
    for number, (field, default) in enumerate(vars(options).items()):
        reader = getattr(schema, name)
        if hasattr(reader, f"{field[0].upper()}{field[1:]}Length"):
            setattr(options, field, [1, 0, 1])
        elif default is None:
            setattr(options, field, f"text {number}")
        else:
            setattr(options, field, not default if isinstance(default, bool) else default + 1 + number % 3)
    return options


def every_field():
    model = new_model()
    graph = Subgraph(model)
    x = graph.input("x", [1, 4], shapeSignature=[-1, 4], hasRank=True)
    operators = [name for name in vars(schema.BuiltinOperator) if name[0] != "_" and name != "CUSTOM"]
    tables = [name for union in (schema.BuiltinOptions, schema.BuiltinOptions2) for name in vars(union)]
    tables = [name for name in tables if name.endswith("Options")]
    for index, name in enumerate(operators):
        own = [table for table in tables if table.lower() == name.replace("_", "").lower() + "options"]
        for table in [*own, tables[index % len(tables)]]:
            graph.op(name, [x, -1], graph.tensor("same name", [], "int8"), filled_options(table), version=index % 4 + 1)
    graph.op("ADD", [x, x], graph.tensor(None, [1, 4]), schema.AddOptionsT(), debugMetadataIndex=3)
    for kind in (name.lower() for name in vars(schema.TensorType) if name[0] != "_"):
        graph.tensor("", [2], kind, buffer=add_buffer(model, bytes(range(32))))

    scales = graph.constant("scales", [0.5, 2], "float16")
    blocks = schema.BlockwiseQuantizationT(scales=scales, zeroPoints=-1, blockSize=2)
    segments = {"arraySegmentsType": 3, "arraySegments": schema.Uint8VectorT(values=[0, 1])}
    indices = {"arrayIndicesType": 1, "arrayIndices": schema.Int32VectorT(values=[2])}
    levels = [schema.DimensionMetadataT(denseSize=1), schema.DimensionMetadataT(format=1, **segments, **indices)]
    channels = {"scale": [0.1, np.inf], "zeroPoint": [-3, 2**40], "quantizedDimension": 1, "min": [-1.0], "max": []}
    operands = [
        graph.constant("channels", [[1, 2]], "int8", quantization=schema.QuantizationParametersT(**channels)),
        graph.constant(
            "blocks", [1] * 4, "int8", quantization=schema.QuantizationParametersT(detailsType=2, details=blocks)
        ),
        graph.tensor(
            "sparse", [1, 4], buffer=add_buffer(model, b"1234"), sparsity=schema.SparsityParametersT([0, 1], [], levels)
        ),
        graph.tensor(
            "state", [4], isVariable=True, buffer=add_buffer(model, b""), quantization=schema.QuantizationParametersT()
        ),
        graph.tensor("list", [], "variant", variantTensors=[schema.VariantSubTypeT(shape=[2], type=2, hasRank=True)]),
        graph.tensor("elsewhere", [4], externalBuffer=7),
        graph.tensor("twin", [2], "float16", buffer=graph.table.tensors[scales].buffer),
    ]
    hidden = {"intermediates": [graph.tensor("between", [0])], "mutatingVariableInputs": [False, True]}
    y = graph.op("My op", operands, graph.tensor("y\n", [4]), customOptions=list(range(200)), **hidden)
    graph.op("Sink", [y], [])
    model.operatorCodes[-1] = schema.OperatorCodeT(deprecatedBuiltinCode=127, builtinCode=999)
    model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=3))
    other = Subgraph(model, None)
    other.returns(other.input("x", [2], "resource"))
    other.table.debugMetadataIndex = 1

    add_metadata(model, "min_runtime_version", b"2.5.0\0\0\0")
    model.metadataBuffer = [add_buffer(model, b"\xff\0only listed")]
    model.description = "every field"
    ends = [schema.TensorMapT("in", x)], [schema.TensorMapT("out", y)]
    model.signatureDefs = [schema.SignatureDefT(*ends, "serve"), schema.SignatureDefT([], [], "other", 1)]
    model.externalBufferGroups = [schema.ExternalBufferGroupT("weights.bin")]
    model.externalBuffers = [schema.ExternalBufferT(id=7, offset=2**40, length=16, packing="plain")]
    return graph.returns(y, x)


def small_model():
    graph = Subgraph(new_model())
    y = graph.op("ADD", [graph.input("x", [4]), graph.constant("w", [1, 2, 3, 4])], graph.tensor("y", [4]))
    return graph.returns(y)


def test_the_tables_are_current():
    derived = subprocess.run([sys.executable, ROOT / "schemas/tflite_schema.py"], capture_output=True, check=True)
    assert derived.stdout == (ROOT / "src/ops/tflite/schema.inc").read_bytes(), "see the script's usage"


@pytest.mark.parametrize("ending", ["tflite", "txt", "json", "nlg"])
def test_every_field_survives(netlathe, tmp_path, ending):
    source = save(every_field(), tmp_path / "in.tflite")
    netlathe("convert", source, tmp_path / f"between.{ending}")
    netlathe("convert", tmp_path / f"between.{ending}", tmp_path / "out.tflite")
    assert plain(load(tmp_path / "out.tflite")) == plain(load(source))


def test_buffers_are_aligned(native, tmp_path):
    native("convert", save(every_field(), tmp_path / "in.tflite"), tmp_path / "out.tflite")
    data = (tmp_path / "out.tflite").read_bytes()
    starts = [found.start() for found in re.finditer(re.escape(struct.pack("<I", 32) + bytes(range(32))), data)]
    assert len(starts) > 20
    assert all((start + 4) % 16 == 0 for start in starts)


def test_buffers_by_offset_stay_outside(native, tmp_path):
    model, weights = small_model(), np.float32([5, 6, 7, 8]).tobytes()
    model.buffers[1] = schema.BufferT(offset=4096, size=16)
    (tmp_path / "in.tflite").write_bytes(packed(model).ljust(4096, b"\0") + weights)
    native("convert", tmp_path / "in.tflite", tmp_path / "out.tflite")
    data = (tmp_path / "out.tflite").read_bytes()
    buffer = schema.Model.GetRootAs(data).Buffers(1)
    assert (buffer.DataIsNone(), buffer.Offset() % 16, data[buffer.Offset() :][: buffer.Size()]) == (True, 0, weights)
    assert open_interpreter(tmp_path / "out.tflite").get_tensor(1).tobytes() == weights


@pytest.mark.parametrize("counts_from_file", [True, False])
def test_an_appended_zip_moves_with_the_model(native, tmp_path, counts_from_file):
    head = packed(small_model()) + bytes(64)
    stream = io.BytesIO(head if counts_from_file else b"")
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("labels.txt", "cat\ndog")
        archive.writestr("vocabulary.txt", "a\nb")
    (tmp_path / "in.tflite").write_bytes((b"" if counts_from_file else head) + stream.getvalue())
    native("convert", tmp_path / "in.tflite", tmp_path / "out.tflite")
    data = (tmp_path / "out.tflite").read_bytes()
    with zipfile.ZipFile(tmp_path / "out.tflite") as archive:
        assert [archive.read(name) for name in archive.namelist()] == [b"cat\ndog", b"a\nb"]
    assert data.index(b"PK\3\4") != len(head)
    (directory,) = struct.unpack("<I", data[-6:-2])
    assert (directory == data.index(b"PK\1\2")) == counts_from_file


def test_an_unknown_field_is_refused_by_its_table(native, tmp_path):
    class FutureOptions:
        def Pack(self, builder: flatbuffers.Builder):
            builder.StartObject(9)
            builder.PrependInt32Slot(8, 1, 0)
            return builder.EndObject()

    model = small_model()
    model.subgraphs[0].operators[0].builtinOptionsType = schema.BuiltinOptions.AddOptions
    model.subgraphs[0].operators[0].builtinOptions = FutureOptions()
    message = native.error("convert", save(model, tmp_path / "in.tflite"), tmp_path / "out.tflite")
    assert "AddOptions has a field in slot 8" in message


@pytest.mark.parametrize(
    ("table", "field", "value", "message"),
    [
        (lambda model: model, "version", 4, "version 4"),
        (lambda model: model, "subgraphs", [], "no subgraph"),
        (lambda model: model.subgraphs[0], "outputs", [3], "tensor 3, but has only 3"),
        (lambda model: model.subgraphs[0].operators[0], "opcodeIndex", 1, "operator code 1"),
        (lambda model: model.subgraphs[0].operators[0], "outputs", [0], "'x' is written twice"),
        (lambda model: model.subgraphs[0].operators[0], "outputs", [1], "both a constant and a result"),
        (lambda model: model.subgraphs[0].tensors[1], "buffer", 2, "buffer 2"),
        (lambda model: model.subgraphs[0].tensors[1], "shape", [5], "needs 20 bytes"),
        (lambda model: model.subgraphs[0].tensors[1], "shape", [2**31 - 1] * 3, "too large"),
        (lambda model: model.buffers[1], "offset", 2**63, "out of bounds"),
    ],
)
def test_a_broken_file_gets_one_line(native, tmp_path, table, field, value, message):
    model = small_model()
    setattr(table(model), field, value)
    assert message in native.error("convert", save(model, tmp_path / "in.tflite"), tmp_path / "out.tflite")


def test_a_huge_tensor_without_data_survives_another_format(native, tmp_path):
    model = small_model()
    model.subgraphs[0].tensors[1].shape, model.subgraphs[0].tensors[1].buffer = [2**30, 2**30], 0
    native("convert", save(model, tmp_path / "in.tflite"), tmp_path / "kept.nlg")
    native("convert", tmp_path / "kept.nlg", tmp_path / "out.tflite")
    assert list(load(tmp_path / "out.tflite").subgraphs[0].tensors[1].shape) == [2**30, 2**30]


def test_damage_never_crashes(native, tmp_path):
    intact, chance = packed(small_model()), random.Random(0)
    for _ in range(150):
        data = bytearray(intact[: chance.choice([len(intact)] * 4 + [chance.randrange(8, len(intact))])])
        data[chance.randrange(len(data))] = chance.choice([0, 1, 4, 127, 128, 255])
        (tmp_path / "in.tflite").write_bytes(data)
        result = native("optimize", tmp_path / "in.tflite", tmp_path / "out.tflite", status=None, errors="replace")
        assert result.returncode == 0 or (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr


def test_dialects_are_not_translated(native, tmp_path):
    (tmp_path / "onnx.txt").write_text("graph(x: f32[2]) { y = Relu(x); return y }")
    assert "does not translate" in native.error("convert", tmp_path / "onnx.txt", tmp_path / "out.tflite")
    source = save(small_model(), tmp_path / "in.tflite")
    assert "does not translate" in native.error("convert", source, tmp_path / "out.onnx")
