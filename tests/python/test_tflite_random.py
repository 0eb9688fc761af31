"""LiteRT judges what `optimize` makes of random models. NETLATHE_TFLITE_SEEDS sets how many."""

import os

import numpy as np
import pytest
from tflite_models import TYPES, load, open_interpreter, sample, save
from tflite_random import random_model

BATCHES = 4


def outputs_of(path, open_size):
    interpreter, random, outputs = open_interpreter(path), np.random.default_rng(0), {}
    for key in interpreter.get_signature_list():
        runner, feed = interpreter.get_signature_runner(key), {}
        for name, details in runner.get_input_details().items():
            shape = [open_size if size == -1 else size for size in details["shape_signature"]]
            feed[name] = sample(details | {"shape": shape}, random)
        outputs |= {(key, name): array for name, array in runner(**feed).items()}
    return outputs


def operator_count(model):
    return sum(len(graph.operators) for graph in model.subgraphs)


def is_quantized(model):
    results = (graph.tensors[op.outputs[0]] for graph in model.subgraphs for op in graph.operators)
    return any(tensor.type == TYPES["int8"] for tensor in results)


def check(native, folder, seed):
    """Gives the operator counts before and after."""
    model, after, again = random_model(seed), folder / "after.tflite", folder / "again.tflite"
    before = save(model, folder / "before.tflite")
    native("optimize", before, after, "--quiet")
    for open_size in (1, 3):
        expected, actual = outputs_of(before, open_size), outputs_of(after, open_size)
        assert actual.keys() == expected.keys(), seed
        for key, array in expected.items():
            tolerance = 0 if is_quantized(model) else 1e-4 * max(1, np.abs(array).max())
            np.testing.assert_allclose(actual[key], array, rtol=0, atol=tolerance, strict=True, err_msg=f"seed {seed}")
    native("optimize", after, again, "--quiet")
    counts = operator_count(model), operator_count(load(after))
    assert counts[0] >= counts[1] == operator_count(load(again)), seed
    return counts


@pytest.mark.parametrize("batch", range(BATCHES))
def test_random_models_keep_their_results(native, tmp_path, batch):
    seeds = range(batch, int(os.environ.get("NETLATHE_TFLITE_SEEDS", "160")), BATCHES)
    before, after = np.sum([check(native, tmp_path, seed) for seed in seeds], axis=0)
    assert after < 0.7 * before
