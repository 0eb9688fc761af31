"""How fast decoders with Optimum's inputs generate in ONNX Runtime, beside the other models of their folder."""

import math
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from contestants import command_of, run_once
from contests import is_wanted
from referee import TOLERANCE, deviation
from subject import Feed, size_of
from tables import figure, markdown

VARIANTS = ["", "--target cpu", "--opset 24", "--opset 24 --unpadded"]
# The lengths of the cache and of the new positions.
STEPS = {"Prompt of 128": (0, 128), "Cache of 32": (32, 1), "Cache of 1000": (1000, 1)}
# Where a session's weights lie in memory changes its time by several percent, so each model is loaded several times.
LOADS = 3
LEAST_RUNS = 3
SECONDS = 1.0
PRODUCTS = "Only the products with weights"


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def step_feed(original: onnxruntime.InferenceSession, past: int, count: int) -> Feed:
    feed: Feed = {
        "input_ids": np.arange(3, 3 + count)[None],
        "attention_mask": np.ones((1, past + count), np.int64),
        "position_ids": np.arange(past, past + count)[None],
    }
    random = np.random.default_rng(0)
    for cache in (port for port in original.get_inputs() if port.name not in feed):
        feed[cache.name] = random.normal(0, 0.1, (1, cache.shape[1], past, cache.shape[3])).astype(np.float32)
    return feed


def own_feed(session: onnxruntime.InferenceSession, step: Feed) -> Feed:
    """The products take a row of ones for each new position."""
    count = step["input_ids"].shape[1]
    return {
        port.name: step[port.name] if port.name in step else np.ones((1, count, port.shape[2]), np.float32)
        for port in session.get_inputs()
    }


def write_products(source: Path, target: Path) -> None:
    """A model that only multiplies with each weight of `source`: no rewrite that keeps those can be faster."""
    model = onnx.load(source)
    stored = {tensor.name: tensor for tensor in model.graph.initializer if len(tensor.dims) == 2}
    rows = {name: tensor.dims[0] for name, tensor in stored.items()}
    turned = [node for node in model.graph.node if node.op_type == "Transpose" and node.input[0] in stored]
    rows |= {node.output[0]: stored[node.input[0]].dims[1] for node in turned}
    weights = [node.input[1] for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in rows]
    nodes = [onnx.helper.make_node("MatMul", [f"x{rows[name]}", name], [f"y{at}"]) for at, name in enumerate(weights)]
    port = onnx.helper.make_tensor_value_info
    inputs = [port(f"x{size}", onnx.TensorProto.FLOAT, [1, "n", size]) for size in {rows[name] for name in weights}]
    outputs = [port(node.output[0], onnx.TensorProto.FLOAT, None) for node in nodes]
    graph = onnx.helper.make_graph([*turned, *nodes], "products", inputs, outputs, list(stored.values()))
    result = onnx.helper.make_model(graph, ir_version=model.ir_version, opset_imports=model.opset_import)
    onnx.save(result, target, save_as_external_data=True)


def best_times(paths: dict[str, Path]) -> tuple[dict[tuple[str, str], float], set[str]]:
    """By model and step, and the models whose logits differ from those of the first. All take turns."""
    best: dict[tuple[str, str], float] = {}
    differing = set()
    labels = list(paths)
    for load in range(LOADS):
        turn = load * len(labels) // LOADS
        sessions = {label: open_session(paths[label]) for label in labels[turn:] + labels[:turn]}
        for step, sizes in STEPS.items():
            shared = step_feed(sessions[labels[0]], *sizes)
            feeds = {label: own_feed(session, shared) for label, session in sessions.items()}
            logits = {label: session.run(None, feeds[label])[0] for label, session in sessions.items()}
            differing |= {label for label in labels if deviation(logits[labels[0]], logits[label]) > TOLERANCE}
            runs, deadline = 0, time.monotonic() + SECONDS * len(labels)
            while runs < LEAST_RUNS or time.monotonic() < deadline:
                runs += 1
                for label, session in sessions.items():
                    started = time.thread_time()
                    session.run(None, feeds[label])
                    best[label, step] = min(best.get((label, step), math.inf), time.thread_time() - started)
    return best, differing - {PRODUCTS}


def compare(source: Path, scratch: Path, arguments: Namespace) -> bool:
    paths, own = {"The original": source}, set()
    for index, flags in enumerate(VARIANTS):
        label, target = f"`{flags}`" if flags else "The default", scratch / str(index) / source.name
        command = command_of("native", [source], target, [*flags.split(), *arguments.flags])
        effort = run_once(command, target.parent, arguments.limit)
        if effort.failure or effort.was_stopped:
            print(f"{label}: {effort.failure or 'stopped'}\n")
            return False
        paths[label] = target
        own.add(label)
    paths |= {path.name: path for path in sorted(source.parent.glob("*.onnx")) if path != source}
    paths[PRODUCTS] = scratch / "products.onnx"
    write_products(paths["The default"], paths[PRODUCTS])
    best, differing = best_times(paths)
    rows = [
        [
            f"{label} **differs**" if label in differing else label,
            f"{size_of(path).nodes:,}",
            *(figure(best["The original", step] / best[label, step]) for step in STEPS),
        ]
        for label, path in paths.items()
    ]
    print(f"{markdown(', '.join([source.parent.name, 'Nodes', *STEPS]), rows)}\n", flush=True)
    return not differing & own


def run(arguments: Namespace) -> bool:
    print("Steps a second over the original's, on one thread and with the runtime's own optimizer on.\n")
    is_right = True
    for folder in arguments.folders:
        for source in sorted(folder.resolve().rglob("model.onnx")):
            if is_wanted(source.parent.name, arguments):
                with tempfile.TemporaryDirectory(prefix="netlathe-bench-") as scratch:
                    is_right &= compare(source, Path(scratch), arguments)
    return is_right
