"""Finds the operators of the TFLite profiles, for target_operators.py. No package lists them, so this offers each
runtime a model of one operator at a time."""

import importlib
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import interpreter as litert
from ai_edge_litert import schema_py_generated as schema

BUILTINS = {name: code for name, code in vars(schema.BuiltinOperator).items() if name[0] != "_" and name != "CUSTOM"}
TYPES = {"f32": "float32", "i8": "int8", "u8": "uint8"}
IMAGE = (1, 4, 4, 4)


@dataclass
class Tensor:
    shape: tuple[int, ...] = IMAGE
    #: The type under test if empty. A bias is wider where that is quantized.
    kind: str = ""
    #: What a constant holds.
    elements: Any = None


@dataclass
class Probe:
    operands: list[Tensor] = field(default_factory=lambda: [Tensor()])
    results: list[Tensor] = field(default_factory=lambda: [Tensor()])
    options: Any = None


def indices(*elements: Any) -> Tensor:
    return Tensor(np.shape(elements), "int32", elements)


def layer(weights: tuple[int, ...], options: Any) -> Probe:
    return Probe([Tensor(), Tensor(weights, elements=1), Tensor((4,), "bias", 0)], options=options)


def particular_probes() -> dict[str, Probe]:
    """For operators that need more than one or two operands of the result's shape."""
    x, strides, unit = Tensor(), {"strideW": 1, "strideH": 1}, (4, 1, 1, 4)
    pooling = Probe(options=schema.Pool2DOptionsT(filterWidth=2, filterHeight=2, **strides))
    reduction = Probe([x, indices(1, 2)], [Tensor((1, 1, 1, 4))], schema.ReducerOptionsT(keepDims=True))
    resizing = Probe([x, indices(8, 8)], [Tensor((1, 8, 8, 4))])
    bounds, corner = [indices(0, 0, 0, 0), indices(1, 2, 2, 4)], [Tensor((1, 2, 2, 4))]
    padding = Probe([x, indices([0, 0], [1, 1], [1, 1], [0, 0])], [Tensor((1, 6, 6, 4))])
    return {
        **dict.fromkeys(("AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D"), pooling),
        **dict.fromkeys(("MEAN", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_PROD", "SUM"), reduction),
        **dict.fromkeys(("RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"), resizing),
        **dict.fromkeys(("MIRROR_PAD", "PAD", "PADV2"), padding),
        "BATCH_MATMUL": Probe([x, x], options=schema.BatchMatMulOptionsT()),
        "CONCATENATION": Probe([x, x], [Tensor((2, 4, 4, 4))], schema.ConcatenationOptionsT()),
        "CONV_2D": layer(unit, schema.Conv2DOptionsT(**strides)),
        "DEPTHWISE_CONV_2D": layer((1, 3, 3, 4), schema.DepthwiseConv2DOptionsT(depthMultiplier=1, **strides)),
        "DEPTH_TO_SPACE": Probe([x], [Tensor((1, 8, 8, 1))], schema.DepthToSpaceOptionsT(2)),
        "DEQUANTIZE": Probe([x], [Tensor(kind="float32")]),
        "EXPAND_DIMS": Probe([x, indices(0)], [Tensor((1, *IMAGE))]),
        "FULLY_CONNECTED": layer((4, 4), schema.FullyConnectedOptionsT(keepNumDims=True)),
        "LEAKY_RELU": Probe(options=schema.LeakyReluOptionsT(0.5)),
        "PRELU": Probe([x, Tensor((4,), elements=1)]),
        "RESHAPE": Probe([x, indices(8, 8)], [Tensor((8, 8))]),
        "SLICE": Probe([x, *bounds], corner),
        "SOFTMAX": Probe(options=schema.SoftmaxOptionsT(1)),
        "SPACE_TO_DEPTH": Probe([x], [Tensor((1, 2, 2, 16))], schema.SpaceToDepthOptionsT(2)),
        "SPLIT": Probe([Tensor((), "int32", 3), x], [Tensor((1, 4, 4, 2))] * 2, schema.SplitOptionsT(2)),
        "SQUEEZE": Probe([x], [Tensor((4, 4, 4))], schema.SqueezeOptionsT([0])),
        "STRIDED_SLICE": Probe([x, *bounds, indices(1, 1, 1, 1)], corner, schema.StridedSliceOptionsT()),
        "TRANSPOSE": Probe([x, indices(0, 3, 1, 2)]),
        "TRANSPOSE_CONV": Probe(
            [indices(*IMAGE), Tensor(unit, elements=1), x], options=schema.TransposeConvOptionsT(**strides)
        ),
    }


def model_of(name: str, probe: Probe, kind: str) -> Any:
    code = BUILTINS[name]
    graph = schema.SubGraphT(tensors=[], inputs=[], outputs=[])
    codes = [schema.OperatorCodeT(deprecatedBuiltinCode=min(code, 127), builtinCode=code)]
    model = schema.ModelT(version=3, operatorCodes=codes, subgraphs=[graph], buffers=[schema.BufferT()])
    for index, tensor in enumerate([*probe.operands, *probe.results]):
        own = {"": kind, "bias": kind if kind == "float32" else "int32"}.get(tensor.kind, tensor.kind)
        if name == "QUANTIZE" and index > 0 and own == "float32":
            own = "int8"
        table = schema.TensorT(list(tensor.shape), getattr(schema.TensorType, own.upper()), name=str(index))
        graph.tensors.append(table)
        if own != "float32" and tensor.kind != "int32":
            # These kernels demand their own parameters.
            fixed = {"LOGISTIC": (1 / 256, -128), "SOFTMAX": (1 / 256, -128), "TANH": (1 / 128, 0)}
            scale, zero = fixed.get(name, (1.0, 0))
            table.quantization = schema.QuantizationParametersT(
                scale=[scale], zeroPoint=[zero + 128 * (own == "uint8")]
            )
        if tensor.elements is None:
            (graph.inputs if index < len(probe.operands) else graph.outputs).append(index)
        else:
            table.buffer = len(model.buffers)
            model.buffers.append(schema.BufferT(list(np.full(tensor.shape, tensor.elements, own).tobytes())))
    operator = schema.OperatorT(inputs=list(range(len(probe.operands))), outputs=graph.outputs)
    if probe.options:
        operator.builtinOptions = probe.options
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, type(probe.options).__name__.removesuffix("T"))
    graph.operators = [operator]
    return model


def outcome(load: Callable[[bytes], bool], model: Any) -> tuple[bool, str]:
    """What `load` says, and what the runtime printed. A runtime may crash on a made-up model, so it has a process."""
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    with tempfile.TemporaryFile("w+") as log:

        def attempt() -> None:
            for stream in (1, 2):
                os.dup2(log.fileno(), stream)
            sys.exit(not load(bytes(builder.Output())))

        child = multiprocessing.get_context("fork").Process(target=attempt)
        child.start()
        child.join()
        log.seek(0)
        return child.exitcode == 0, log.read()


def xnnpack() -> tuple[dict[str, set[str]], str]:
    def is_delegated(content: bytes) -> bool:
        interpreter = litert.Interpreter(model_content=content)
        interpreter.allocate_tensors()
        return any(details["op_name"] == "DELEGATE" for details in interpreter._get_ops_details())

    particular, operators = particular_probes(), dict[str, set[str]]()
    for name in BUILTINS.keys() - {"DELEGATE"}:
        probes = [particular[name]] if name in particular else [Probe(), Probe([Tensor(), Tensor()])]
        for label, kind in TYPES.items():
            if any(outcome(is_delegated, model_of(name, probe, kind))[0] for probe in probes):
                operators.setdefault(name, set()).add(label)
    return operators, version("ai-edge-litert")


def micro() -> tuple[dict[str, set[str]], str]:
    runtime = importlib.import_module("tflite_micro.python.tflite_micro.runtime")

    def is_registered(name: str) -> bool:
        _, log = outcome(lambda content: bool(runtime.Interpreter.from_bytes(content)), model_of(name, Probe(), "int8"))
        return "Failed to get registration" not in log

    return {name: {"*"} for name in BUILTINS if is_registered(name)}, version("tflite-micro")
