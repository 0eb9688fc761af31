"""How fast models run in ONNX Runtime after `--target cpu`, and after onnxruntime.transformers.optimizer."""

import tempfile
from argparse import Namespace
from pathlib import Path

import onnx
import onnxruntime
import published
from contestants import command_of, run_once
from contests import is_wanted
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from referee import Referee, Verdict
from subject import Subject, size_of
from tables import figure, markdown, mean_of

SECONDS = 4.0
# The peer's model_type, by a word in the model's name.
PEER_TYPES = {
    "bert": "bert",
    "clip": "clip",
    "detr": "bart",
    "gpt2": "gpt2",
    "llama": "gpt2",
    "swin": "swin",
    "unet": "unet",
    "vit": "vit",
    "whisper": "bart",
}
GPU_ONLY_FUSIONS = [
    "group_norm",
    "skip_group_norm",
    "nhwc_conv",
    "bias_splitgelu",
    "bias_add",
    "packed_qkv",
    "packed_kv",
]


def head_sizes(optimized: Path) -> tuple[int, int]:
    """The number of heads and the hidden size, from the shapes that netlathe wrote. Zeros leave them to the peer."""
    graph = onnx.load(optimized, load_external_data=False).graph
    shapes = {value.name: [dim.dim_value for dim in value.type.tensor_type.shape.dim] for value in graph.value_info}
    heads, widths = set(), set()
    for node in graph.node:
        shape = shapes.get(node.input[0], []) if node.input else []
        heads |= {attribute.i for attribute in node.attribute if attribute.name == "num_heads"}
        if node.op_type == "Softmax" and len(shape) == 4:
            heads.add(shape[1])
        if node.op_type in ("LayerNormalization", "ReduceMean") and len(shape) == 3:
            widths.add(shape[2])
    return (heads.pop(), widths.pop()) if len(heads) == len(widths) == 1 else (0, 0)


def run_peer(source: Path, target: Path, model_type: str, sizes: tuple[int, int]) -> None:
    """Its own first step is the same as this one, but imports PyTorch to look for a GPU."""
    session_options = onnxruntime.SessionOptions()
    session_options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    session_options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(
        source, session_options, providers=["CPUExecutionProvider"], disabled_optimizers=["ConstantSharing"]
    )
    options = FusionOptions(model_type)
    for fusion in GPU_ONLY_FUSIONS:
        setattr(options, f"enable_{fusion}", False)
    optimize_model(str(target), model_type, *sizes, options, opt_level=0).save_model_to_file(str(target))


def verdicts(subject: Subject, folder: Path, arguments: Namespace) -> tuple[Verdict, Verdict | None]:
    """Of netlathe and, for a transformer, of the peer."""
    referee = Referee(subject, times_results=True, seconds=SECONDS)
    target = folder / subject.path.name
    command = command_of("native", [subject.path], target, ["--target", "cpu", *arguments.flags])
    effort = run_once(command, folder, arguments.limit)
    if effort.failure or effort.was_stopped:
        return Verdict(float("inf"), note=effort.failure or "stopped"), None
    own = referee.judge(target, size_of(target).nodes)
    model_type = next((kind for word, kind in PEER_TYPES.items() if word in subject.name.lower()), None)
    if model_type is None:
        return own, None
    peers = folder / "peer.onnx"
    try:
        run_peer(subject.path, peers, model_type, head_sizes(target))
    except Exception as error:  # It fails in many ways on graphs that it does not expect.
        return own, Verdict(note=f"fails: {error!r}")
    return own, referee.judge(peers, size_of(peers).nodes)


def cell(verdict: Verdict | None) -> str:
    if verdict is None or verdict.latency is None:
        return " ".join(verdict.note.replace("|", "/").split())[:60] if verdict else ""
    return f"{figure(verdict.latency)}{f' **differs** by {verdict.deviation:.0e}' if verdict.is_wrong else ''}"


def latencies(arguments: Namespace) -> bool:
    found = {}
    for folder in arguments.folders:
        for name, path in published.files_in(folder).items():
            if is_wanted(name, arguments):
                with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
                    found[name] = verdicts(published.from_file(name, path), Path(scratch) / "result", arguments)
    rows = [[name, *map(cell, pair)] for name, pair in found.items()]
    both = [(own.latency, peer.latency) for own, peer in found.values() if peer]
    rows.append([f"Geometric mean of {len(both)} transformers", *(mean_of([pair[n] for pair in both]) for n in (0, 1))])
    rows.append([f"Geometric mean of all {len(found)}", mean_of([own.latency for own, _ in found.values()]), ""])
    print("Latency over the original's, on one thread and with the runtime's own optimizer on.\n")
    print(f"{markdown('Model, --target cpu, onnxruntime.transformers.optimizer', rows)}\n")
    return not any(own.is_wrong for own, _ in found.values())
