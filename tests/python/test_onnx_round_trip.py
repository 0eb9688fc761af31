"""`convert` from ONNX to ONNX gives a model that Python's `==` finds equal."""

import numpy as np
import onnx
import pytest
from onnx import AttributeProto, TensorProto, helper, numpy_helper

FLOAT = TensorProto.FLOAT
UNKNOWN_FIELDS = b"\xc0\x3e\x07" + b"\xca\x3e\x03abc" + b"\xd5\x3e\x01\x02\x03\x04" + b"\xd9\x3e" + bytes(8)


def info(name, element=FLOAT, shape=(2,)):
    return helper.make_tensor_value_info(name, element, shape)


def model_of(nodes=(), initializers=(), **fields):
    nodes = [*nodes, helper.make_node("Relu", ["x"], ["y"])]
    graph = helper.make_graph(nodes, "main", [info("x")], [info("y")], initializers, **fields)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("acme", 1)])


def custom(*attributes):
    node = helper.make_node("Custom", ["x", "", "x", ""], ["", "z"], domain="acme")
    node.attribute.extend(attributes)
    return node


def sparse(name):
    values = numpy_helper.from_array(np.float32([1, 2]), name)
    return helper.make_sparse_tensor(values, numpy_helper.from_array(np.int64([0, 5]), "places"), [2, 3])


def element_types():
    random = np.random.default_rng(0)
    tensors = []
    for name, element in TensorProto.DataType.items():
        if element in (TensorProto.UNDEFINED, TensorProto.STRING):
            continue
        for count in (0, 1, 7, 4099):
            numbers = random.integers(-100, 100, count)
            numbers = 2.0 ** (numbers % 3) if name == "FLOAT8E8M0" else numbers
            array = numbers.astype(helper.tensor_dtype_to_np_dtype(element))
            tensors.append(numpy_helper.from_array(array, f"raw_{name}_{count}"))
            tensors.append(helper.make_tensor(f"typed_{name}_{count}", element, [count], array))
    tensors.append(helper.make_tensor("texts", TensorProto.STRING, [3], [b"", b"\xff\x00a", "é".encode()]))
    return model_of(initializers=tensors, sparse_initializer=[sparse("thin")])


def odd_tensors():
    return model_of(
        initializers=[
            TensorProto(name="future_raw", data_type=99, dims=[3], raw_data=b"12345"),
            TensorProto(name="future_typed", data_type=1000, dims=[2], int32_data=[1, -2]),
            TensorProto(name="unsigned_i8", data_type=TensorProto.INT8, dims=[2], int32_data=[255, -1]),
            TensorProto(name="empty_raw", data_type=FLOAT, dims=[1], float_data=[1], raw_data=b""),
            TensorProto(name="both", data_type=FLOAT, dims=[1], float_data=[1], raw_data=bytes(4)),
            TensorProto(name="inline", data_type=FLOAT, raw_data=bytes(4), data_location=TensorProto.DEFAULT),
        ]
    )


def attribute_kinds():
    tensor = numpy_helper.from_array(np.float32([1, 2]), "named")
    graph = helper.make_graph([helper.make_node("Neg", ["x"], ["n"])], "inner", [], [info("n")])
    declared = helper.make_tensor_type_proto(FLOAT, [1, "n", None])
    values = [-1, 0, 0.0, -0.0, 1.5, b"", b"\xff", tensor, graph, sparse("s"), declared]
    attributes = [helper.make_attribute(f"one{index}", value) for index, value in enumerate(values)]
    attributes += [helper.make_attribute(f"two{index}", [value, value]) for index, value in enumerate(values)]
    attributes += [AttributeProto(name=f"bare{kind}", type=kind) for kind in range(15)]
    attributes += [
        AttributeProto(name="untyped", ints=[1, 2]),
        AttributeProto(name="untyped_zero", i=0),
        AttributeProto(name="padded", type=AttributeProto.INT, i=3, f=0, s=b"", ref_attr_name=""),
        AttributeProto(name="mistyped", type=AttributeProto.INT, f=1),
        AttributeProto(name="twofold", type=AttributeProto.INT, i=1, floats=[2]),
    ]
    return model_of([custom(*attributes)])


def declared_types():
    tensor = helper.make_tensor_type_proto(FLOAT, [0, -1, "", "n", None], shape_denotation=["a", "", "", "", ""])
    types = [
        tensor,
        helper.make_tensor_type_proto(FLOAT, None),
        helper.make_tensor_type_proto(TensorProto.UNDEFINED, []),
        helper.make_sparse_tensor_type_proto(FLOAT, [2]),
        helper.make_optional_type_proto(helper.make_sequence_type_proto(tensor)),
        helper.make_map_type_proto(TensorProto.STRING, tensor),
        onnx.TypeProto(opaque_type=onnx.TypeProto.Opaque(domain="acme", name="handle"), denotation="IMAGE"),
        onnx.TypeProto(),
    ]
    model = model_of(value_info=[onnx.ValueInfoProto(name="no_such_value")])
    model.graph.input.extend(helper.make_value_info(f"in{index}", each) for index, each in enumerate(types))
    return model


def shadowed_and_unsorted():
    weight = numpy_helper.from_array(np.float32([1, 2]), "w")
    leaf = helper.make_graph([helper.make_node("Sum", ["x", "w", "late"], ["t"])], "leaf", [], [info("t")])
    branch = helper.make_node("If", ["go"], ["t"], then_branch=leaf, else_branch=leaf)
    inputs = [info("i", TensorProto.INT64, []), info("go", TensorProto.BOOL, []), info("x")]
    body = helper.make_graph([branch], "body", inputs, [inputs[1], info("t")], [weight])
    loop = helper.make_node("Loop", ["", "", "w"], ["t"], body=body)
    model = model_of([loop, helper.make_node("Neg", ["x"], ["late"])], [weight])
    model.graph.input.append(info("w"))
    model.graph.output.extend([info("x"), info("y"), info("w")])
    return model


def local_functions():
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("acme", 1)]
    leaky = helper.make_node("LeakyRelu", ["a"], ["b"])
    leaky.attribute.append(helper.make_attribute_ref("alpha", AttributeProto.FLOAT))
    call = helper.make_node("Inner", ["a"], ["b"], domain="acme", overload="v2", alpha=0.5)
    default = helper.make_attribute("beta", 2)
    model = model_of([helper.make_node("Outer", ["x"], ["z"], domain="acme")])
    model.functions.extend(
        [
            helper.make_function("acme", "Outer", ["a"], ["b"], [call], opsets, [], [default], "doc"),
            helper.make_function("acme", "Inner", ["a"], ["b"], [leaky], opsets, ["alpha"], [], "", "v2", [info("b")]),
        ]
    )
    return model


def messages_in(message):
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for each in [value] if hasattr(value, "ListFields") else value:
                yield from messages_in(each)


def unknown_fields_everywhere():
    model = local_functions()
    model.graph.node.append(attribute_kinds().graph.node[0])
    model.graph.node[-1].output[1] = "other"
    model.graph.input.extend(declared_types().graph.input[1:])
    helper.set_model_props(model, {"key": "value"})
    model.training_info.add().algorithm.name = "train"
    for message in list(messages_in(model)):
        message.MergeFromString(UNKNOWN_FIELDS)
    return model


def empty_fields_everywhere():
    model = shadowed_and_unsorted()
    helper.set_model_props(model, {"": ""})
    model.model_version = 0
    for message in list(messages_in(model)):
        for name in ("name", "domain", "overload", "doc_string", "denotation", "producer_version"):
            if hasattr(message, name) and not message.HasField(name):
                setattr(message, name, "")
    return model


def first_ir_version():
    model = model_of([helper.make_node("Softmax", ["x"], ["z"], axis=0)])
    model.ir_version = 1
    model.ClearField("opset_import")
    model.graph.node[0].attribute[0].ClearField("type")
    return model


MODELS = [
    element_types,
    odd_tensors,
    attribute_kinds,
    declared_types,
    shadowed_and_unsorted,
    local_functions,
    unknown_fields_everywhere,
    empty_fields_everywhere,
    first_ir_version,
]


@pytest.mark.parametrize("build", MODELS)
def test_model_is_unchanged(netlathe, tmp_path, build):
    model = build()
    (tmp_path / "in.onnx").write_bytes(model.SerializeToString())
    netlathe("convert", tmp_path / "in.onnx", tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "out.onnx") == model


@pytest.mark.parametrize("build", MODELS)
@pytest.mark.parametrize("between", ["between.nlg", "between.json", "between.txt"])
def test_model_is_unchanged_through_other_formats(native, tmp_path, build, between):
    model = build()
    if build is odd_tensors:
        # Only the value of an element is kept, not which of two numbers stood for it.
        model.graph.initializer[2].int32_data[0] = -1
    (tmp_path / "in.onnx").write_bytes(model.SerializeToString())
    native("convert", tmp_path / "in.onnx", tmp_path / between)
    native("convert", tmp_path / between, tmp_path / "out.onnx")
    assert onnx.load(tmp_path / "out.onnx") == model


def delimited(number, body):
    assert len(body) < 128
    return bytes([number << 3 | 2, len(body)]) + body


def test_fields_may_be_packed_unpacked_or_split(native, tmp_path):
    one = np.float32(1).tobytes()
    floats = delimited(1, b"\x03") + b"\x10\x01" + delimited(8, b"f") + delimited(4, one * 2) + b"\x25" + one
    ints = b"\x38\x05\x38\x06" + b"\x08\x02\x10\x07" + delimited(8, b"i")
    attribute = delimited(1, b"a") + delimited(8, b"\x01\x02") + b"\xa0\x01\x07"
    node = delimited(5, attribute) + delimited(7, b"acme") + delimited(4, b"Late") + delimited(1, b"f")
    second_part = delimited(7, delimited(5, floats) + delimited(5, ints) + delimited(1, node))
    (tmp_path / "in.onnx").write_bytes(model_of().SerializeToString() + second_part)
    native("convert", tmp_path / "in.onnx", tmp_path / "out.onnx")
    model = onnx.load(tmp_path / "out.onnx")
    assert model == onnx.load(tmp_path / "in.onnx")
    assert model.graph.initializer[0].float_data == [1, 1, 1]
