"""Builds, reads and runs TFLite files with LiteRT's own schema and interpreter."""

import flatbuffers
import numpy as np
from ai_edge_litert import interpreter as litert
from ai_edge_litert import schema_py_generated as schema

TYPES = {name.lower(): number for name, number in vars(schema.TensorType).items() if name[0] != "_"}
NAMES = {number: name for name, number in vars(schema.BuiltinOperator).items() if name[0] != "_"}


class Subgraph:
    """Its methods add a table and return its number."""

    def __init__(self, model, name="main"):
        self.model = model
        self.table = schema.SubGraphT(tensors=[], inputs=[], outputs=[], operators=[], name=name)
        model.subgraphs.append(self.table)

    def tensor(self, name, shape, kind="float32", **fields):
        self.table.tensors.append(schema.TensorT(name=name, shape=list(shape), type=TYPES[kind], **fields))
        return len(self.table.tensors) - 1

    def input(self, *arguments, **fields):
        self.table.inputs.append(self.tensor(*arguments, **fields))
        return self.table.inputs[-1]

    def constant(self, name, elements, kind="float32", **fields):
        array = np.asarray(elements, kind)
        return self.tensor(name, array.shape, kind, buffer=add_buffer(self.model, array.tobytes()), **fields)

    def op(self, name, inputs, output, options=None, version=1, **fields):
        """Returns `output`, which may also be a list. A name that is no builtin's is that of a custom operator."""
        number = getattr(schema.BuiltinOperator, name, schema.BuiltinOperator.CUSTOM)
        custom = None if hasattr(schema.BuiltinOperator, name) else name
        self.model.operatorCodes.append(
            schema.OperatorCodeT(
                deprecatedBuiltinCode=min(number, 127), builtinCode=number, version=version, customCode=custom
            )
        )
        if options is not None:
            member = type(options).__name__.removesuffix("T")
            union = "BuiltinOptions" if hasattr(schema.BuiltinOptions, member) else "BuiltinOptions2"
            fields |= {f"b{union[1:]}": options, f"b{union[1:]}Type": getattr(getattr(schema, union), member)}
        outputs = output if isinstance(output, list) else [output]
        index = len(self.model.operatorCodes) - 1
        self.table.operators.append(schema.OperatorT(opcodeIndex=index, inputs=inputs, outputs=outputs, **fields))
        return output

    def returns(self, *outputs):
        self.table.outputs = list(outputs)
        return self.model


def new_model():
    return schema.ModelT(version=3, operatorCodes=[], subgraphs=[], buffers=[schema.BufferT()])


def add_buffer(model, data):
    model.buffers.append(schema.BufferT(data=np.frombuffer(data, np.uint8)))
    return len(model.buffers) - 1


def add_metadata(model, name, data):
    model.metadata = [*(model.metadata or []), schema.MetadataT(name=name, buffer=add_buffer(model, data))]


def metadata(model):
    return {entry.name.decode(): bytes(model.buffers[entry.buffer].data) for entry in model.metadata or []}


def packed(model):
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def save(model, path):
    path.write_bytes(packed(model))
    return path


def load(path):
    return schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)


def plain(table):
    """Every field, in a form that == compares."""
    if isinstance(table, np.ndarray):
        return table.tobytes()
    if isinstance(table, list):
        return [plain(item) for item in table]
    return {name: plain(field) for name, field in vars(table).items()} if hasattr(table, "__dict__") else table


def operator_names(model, subgraph=0):
    codes = (model.operatorCodes[op.opcodeIndex] for op in model.subgraphs[subgraph].operators)
    return [(code.customCode or b"").decode() or NAMES[code.builtinCode] for code in codes]


def open_interpreter(path):
    resolver = litert.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    return litert.Interpreter(str(path), experimental_op_resolver_type=resolver)


def sample(details, random):
    dtype = np.dtype(details["dtype"])
    if dtype.kind == "f":
        return np.asarray(random.standard_normal(details["shape"]) * 3, dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, details["shape"], dtype, endpoint=True)


def run(path, open_size=1, calls=3):
    """The outputs of several calls in a row, so that state shows."""
    runner = open_interpreter(path)
    for details in runner.get_input_details():
        if -1 in details["shape_signature"]:
            sizes = [open_size if size == -1 else size for size in details["shape_signature"]]
            runner.resize_tensor_input(details["index"], sizes, strict=True)
    runner.allocate_tensors()
    random, outputs = np.random.default_rng(0), []
    for _ in range(calls):
        for details in runner.get_input_details():
            runner.set_tensor(details["index"], sample(details, random))
        runner.invoke()
        outputs += [runner.get_tensor(details["index"]) for details in runner.get_output_details()]
    return outputs


def assert_same_outputs(before, after, open_size=1):
    for expected, actual in zip(run(before, open_size), run(after, open_size), strict=True):
        if expected.dtype.kind == "f":
            np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-4, strict=True)
        else:
            np.testing.assert_array_equal(actual, expected, strict=True)
