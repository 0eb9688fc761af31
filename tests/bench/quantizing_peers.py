"""quantizing_peers.py MODE PEER IN OUT [SAMPLE...] runs another project's quantizer with the settings that it advises."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization
from subject import Feed


def with_opset(source: Path, least: int) -> onnx.ModelProto:
    model = onnx.load(source)
    if min(opset.version for opset in model.opset_import if not opset.domain) >= least:
        return model
    raised = onnx.version_converter.convert_version(model, least)
    raised.ir_version = max(raised.ir_version, onnx.helper.find_min_ir_version_for(raised.opset_import, True))
    return raised


def prepared(source: Path, target: Path, opset: int) -> onnx.ModelProto:
    onnx.save(with_opset(source, opset), target)
    quantization.quant_pre_process(target, target, skip_symbolic_shape=True)
    return onnx.load(target)


def runtime_dynamic(source: Path, target: Path, _: list[Feed]) -> None:
    quantization.quantize_dynamic(prepared(source, target, 11), target, per_channel=True)


class Samples:
    def __init__(self, feeds: list[Feed]) -> None:
        self.get_next = partial(next, iter(feeds), None)


def runtime_static(source: Path, target: Path, feeds: list[Feed]) -> None:
    unsigned = quantization.QuantType.QUInt8
    quantization.quantize_static(
        prepared(source, target, 13), target, Samples(feeds), per_channel=True, activation_type=unsigned
    )


def runtime_blocks(source: Path, target: Path, _: list[Feed]) -> None:
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    peer = MatMulNBitsQuantizer(
        prepared(source, target, 21), block_size=32, accuracy_level=4, op_types_to_quantize=("MatMul", "Gather")
    )
    peer.process()
    onnx.save(peer.model.model, target)


def simplifier(function: str, source: Path, target: Path, feeds: list[Feed]) -> None:
    import onnxsim

    model = getattr(onnxsim, function)(onnxsim.simplify(with_opset(source, 13))[0], *([feeds] if feeds else []))
    # Simplifying drops the float weights that it leaves behind. Folding would bring them back.
    onnx.save(onnxsim.simplify(model, skip_constant_folding=True)[0], target)


# By netlathe's mode.
PEERS: dict[str, dict[str, Callable[[Path, Path, list[Feed]], None]]] = {
    "int8": {"onnxruntime": runtime_dynamic, "onnxsim": partial(simplifier, "quantize_dynamic")},
    "int8-static": {"onnxruntime": runtime_static, "onnxsim": partial(simplifier, "quantize_static")},
    "int4": {"onnxruntime": runtime_blocks, "onnxsim": partial(simplifier, "quantize_weight_only_matmul_nbits")},
}

if __name__ == "__main__":
    mode, peer, source, target, *samples = sys.argv[1:]
    PEERS[mode][peer](Path(source), Path(target), [dict(np.load(sample)) for sample in samples])
