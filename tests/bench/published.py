"""Real models: three from Hugging Face, and those in a folder."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from subject import Feed, Subject


@dataclass
class HubModel:
    repository: str
    file: str
    feed: Feed


HUB_MODELS = {
    "all-MiniLM-L6-v2": HubModel(
        "Xenova/all-MiniLM-L6-v2",
        "onnx/model.onnx",
        {
            "input_ids": np.arange(2000, 2064).reshape(2, 32),
            "attention_mask": (np.arange(64) < 56).astype(np.int64).reshape(2, 32),
            "token_type_ids": np.zeros((2, 32), np.int64),
        },
    ),
    "piper-ljspeech": HubModel(
        "rhasspy/piper-voices",
        "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
        # The two zeros turn its noise off.
        {"input": np.arange(14, 34)[None], "input_lengths": np.array([20]), "scales": np.array([0, 1, 0], np.float32)},
    ),
    "Kokoro-82M": HubModel(
        "onnx-community/Kokoro-82M-v1.0-ONNX",
        "onnx/model.onnx",
        {
            "input_ids": np.array([[0, 50, 83, 54, 57, 0]]),
            "style": np.random.default_rng(1).normal(0, 0.1, (1, 256)).astype(np.float32),
            "speed": np.array([2], np.float32),
        },
    ),
}


def from_hub(name: str, folder: Path) -> Subject:
    """The copy keeps every tool away from the download cache."""
    from huggingface_hub import hf_hub_download  # No other suite needs it.

    model = HUB_MODELS[name]
    path = folder / "model.onnx"
    shutil.copyfile(hf_hub_download(model.repository, model.file), path)
    return Subject(name, path, model.feed)


def invented_feed(path: Path) -> Feed:
    """Random floats, ones for other types, and 1 for each dynamic size."""
    graph = onnx.load(path, load_external_data=False).graph
    defaults = {tensor.name for tensor in graph.initializer}
    random = np.random.default_rng(1)
    feed: Feed = {}
    for port in graph.input:
        if port.name in defaults or not port.type.HasField("tensor_type"):
            continue
        sizes = [max(dim.dim_value, 1) for dim in port.type.tensor_type.shape.dim]
        element = onnx.helper.tensor_dtype_to_np_dtype(port.type.tensor_type.elem_type)
        feed[port.name] = np.asarray(random.random(sizes) if element.kind == "f" else np.ones(sizes)).astype(element)
    return feed


def from_file(name: str, path: Path) -> Subject:
    """Its inputs are those in NAME.npz or, for a model.onnx, in the first .npz file beside it."""
    found = sorted(path.parent.glob("*.npz")) if path.stem == "model" else [path.with_suffix(".npz")]
    return Subject(name, path, dict(np.load(found[0])) if found and found[0].exists() else invented_feed(path))


def files_in(folder: Path) -> dict[str, Path]:
    """By name. A model.onnx goes by the name of its folder."""
    paths = sorted(folder.resolve().rglob("*.onnx"))
    return {str(path.relative_to(folder.resolve()).with_suffix("")).removesuffix("/model"): path for path in paths}
