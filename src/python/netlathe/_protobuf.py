"""A ModelProto to bytes and back, also beyond the 2 GiB at which protobuf gives up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ._errors import Error

if TYPE_CHECKING:
    import onnx

LENGTH_DELIMITED = 2


def is_proto(model: object) -> bool:
    """Without importing onnx."""
    return getattr(getattr(model, "DESCRIPTOR", None), "full_name", None) == "onnx.ModelProto"


def varint(number: int) -> bytes:
    shifts = range(0, max(number.bit_length(), 1), 7)
    return bytes(number >> shift & 0x7F | (0x80 if shift < shifts[-1] else 0) for shift in shifts)


def serialized(message: Any) -> list[bytes]:
    """In pieces that, one after the other, are its encoding. The message is not changed."""
    from google.protobuf.message import EncodeError

    try:
        return [message.SerializeToString()]
    except (EncodeError, ValueError):
        return serialized_by_field(message)


def serialized_by_field(message: Any) -> list[bytes]:
    pieces = []
    for field, value in message.ListFields():
        is_single = isinstance(value, bytes) or hasattr(value, "ListFields")
        if field.type not in (field.TYPE_MESSAGE, field.TYPE_BYTES):
            pieces.append(type(message)(**{field.name: value}).SerializeToString())
            continue
        for item in [value] if is_single else value:
            body = [item] if isinstance(item, bytes) else serialized(item)
            pieces += [varint(field.number << 3 | LENGTH_DELIMITED) + varint(sum(map(len, body))), *body]
    return pieces


def tensors_in_nodes(nodes: Any) -> Iterator[onnx.TensorProto]:
    for attribute in (attribute for node in nodes for attribute in node.attribute):
        yield from tensors_in_attribute(attribute)


def tensors_in_attribute(attribute: onnx.AttributeProto) -> Iterator[onnx.TensorProto]:
    yield from (attribute.t, *attribute.tensors)
    for graph in [attribute.g] if attribute.HasField("g") else attribute.graphs:
        yield from graph.initializer
        yield from tensors_in_nodes(graph.node)


def tensors_in(model: onnx.ModelProto) -> Iterator[onnx.TensorProto]:
    yield from model.graph.initializer
    yield from tensors_in_nodes(model.graph.node)
    for function in model.functions:
        yield from tensors_in_nodes(function.node)
        for attribute in function.attribute_proto:
            yield from tensors_in_attribute(attribute)


def parsed(structure: bytes, read_data: Callable[[int, int], bytes] | None) -> onnx.ModelProto:
    """With every weight inside. `read_data` gives a range of the model's data file, if it has one."""
    try:
        import onnx
    except ImportError as error:
        raise Error("a ModelProto needs the onnx package: pip install onnx") from error

    model = onnx.ModelProto()
    model.ParseFromString(structure)
    for tensor in tensors_in(model) if read_data else ():
        if read_data and tensor.data_location == onnx.TensorProto.EXTERNAL:
            place = {entry.key: entry.value for entry in tensor.external_data}
            tensor.raw_data = read_data(int(place["offset"]), int(place["length"]))
            tensor.ClearField("external_data")
            tensor.ClearField("data_location")
    return model
