"""Random nodes of ai.onnx.ml and com.microsoft, which have shape rules but no kernels."""

from functools import partial

import numpy as np
from layer_nodes import conv, gemm, recipe, window

machine_learning = partial(recipe, domain="ai.onnx.ml")
microsoft = partial(recipe, domain="com.microsoft")


def samples(draw):
    return draw.reals(*draw.sizes(draw.flag()), 3)


@machine_learning("ArrayFeatureExtractor", 17)
def extractor(draw):
    return [samples(draw), draw.ints(*draw.sizes(draw.randint(1, 2)), high=3, dtype=np.int64)], {}, 1


@machine_learning("Scaler OneHotEncoder LabelEncoder FeatureVectorizer LinearRegressor SVMRegressor", 17)
def transformer(draw):
    attributes = {
        "Scaler": {"offset": [1.0], "scale": [2.0]},
        "OneHotEncoder": {"cats_int64s": draw.sizes(2)},
        "LabelEncoder": {"keys_floats": [1.0], "values_int64s": [4]},
        "FeatureVectorizer": {"inputdimensions": draw.sizes(1)},
        "LinearRegressor": {"coefficients": [1.0] * 6, "targets": 2},
        "SVMRegressor": {"coefficients": [1.0] * 3, "rho": [0.0], "kernel_params": [1.0] * 3},
    }
    return [samples(draw)], attributes[draw.op], 1


@machine_learning("LinearClassifier", 17)
def linear_classifier(draw):
    labels = draw.randint(2, 3)
    scores = draw.randint(1, 2) if labels == 2 else labels
    names = draw.choice([{"classlabels_ints": [*range(labels)]}, {"classlabels_strings": [*"abc"[:labels]]}])
    return [samples(draw)], {"coefficients": [1.0] * 3 * scores, "intercepts": [0.0] * scores, **names}, 2


@machine_learning("SVMClassifier", 17)
def svm_classifier(draw):
    labels = draw.randint(2, 4)
    for_pairs = [0.5] * (labels * (labels - 1) // 2)
    attributes = {"classlabels_ints": [*range(labels)], "kernel_params": [1.0] * 3, "rho": for_pairs}
    if draw.flag():
        return [samples(draw)], {**attributes, "coefficients": [1.0] * 3 * labels}, 2
    probabilities = draw.maybe(for_pairs)
    attributes.update(vectors_per_class=[1] * labels, prob_a=probabilities, prob_b=probabilities)
    attributes.update(support_vectors=[1.0] * 3 * labels, coefficients=[1.0] * labels * (labels - 1))
    return [samples(draw)], attributes, 2


@machine_learning("TreeEnsembleClassifier TreeEnsembleRegressor", 17)
def trees(draw):
    count, leaf = draw.randint(2, 3), "class" if "Classifier" in draw.op else "target"
    attributes = {f"nodes_{part}ids": [0] for part in ("tree", "node", "feature", "truenode", "falsenode")}
    attributes.update({f"{leaf}_{part}ids": [0] for part in ("tree", "node", "")})
    attributes.update({f"{leaf}_weights": [1.0], "nodes_modes": ["LEAF"], "nodes_values": [0.0]})
    attributes.update({"classlabels_int64s": [*range(count)]} if leaf == "class" else {"n_targets": count})
    return [samples(draw)], attributes, 2 if leaf == "class" else 1


microsoft("FusedConv", 17)(conv)


@microsoft("FusedGemm", 17)
def fused_gemm(draw):
    operands, attributes, results = gemm(draw)
    return operands, {**attributes, "activation": "Relu"}, results


@microsoft("FusedMatMul", 17)
def fused_matmul(draw):
    operands, attributes = [], {}
    for name, matrix in (("A", [4, 5]), ("B", [5, 6])):
        swaps, moves = draw.flag(), draw.flag()
        rows, columns = matrix[::-1] if swaps else matrix
        operands.append(draw.reals(*([rows, 2, 3] if moves else [2, 3, rows]), columns))
        attributes.update({f"trans{name}": swaps, f"transBatch{name}": moves})
    return operands, attributes, 1


@microsoft("Attention", 17)
def projecting_attention(draw):
    batch, length, past = draw.sizes(3)
    x = draw.reals(batch, length, 5)
    if draw.flag():
        return [x, draw.reals(5, 14), draw.reals(14)], {"num_heads": 2, "qkv_hidden_sizes": [4, 4, 6]}, 1
    return [x, draw.reals(5, 18), draw.reals(18), None, draw.reals(2, batch, 2, past, 3)], {"num_heads": 2}, 2


@microsoft("MultiHeadAttention", 17)
def multi_head_attention(draw):
    batch, queries, keys, past = draw.sizes(4)
    query = draw.reals(batch, queries, 6)
    if draw.flag():
        return [query, draw.reals(batch, 2, keys, 3), draw.reals(batch, 2, keys, 3)], {"num_heads": 2}, 1
    cache = [draw.maybe(draw.reals(batch, 2, past, 3))] * 2
    return [query, *[draw.reals(batch, keys, 6)] * 2, None, None, None, *cache], {"num_heads": 2}, 3


@microsoft("GroupQueryAttention", 17)
def group_query_attention(draw):
    length, past = draw.sizes(2)
    apart = [draw.reals(1, length, 32), *[draw.reals(1, length, 16)] * 2]
    operands = draw.choice([apart, [draw.reals(1, length, 64), None, None]])
    totals = [np.int32([past + length - 1]), np.int32(past + length)]
    return [*operands, *[draw.reals(1, 2, past, 8)] * 2, *totals], {"num_heads": 4, "kv_num_heads": 2}, 3


@microsoft("SkipLayerNormalization SkipSimplifiedLayerNormalization", 17)
def skip_layer_norm(draw):
    x = draw.reals(*draw.sizes(2), 4)
    return [x, x, draw.reals(4)], {}, 1


@microsoft("EmbedLayerNormalization", 17)
def embed_layer_norm(draw):
    ids = draw.ints(*draw.sizes(2), high=5, dtype=np.int32)
    return [ids, None, draw.reals(5, 6), draw.reals(7, 6), None, draw.reals(6), draw.reals(6)], {}, 3


@microsoft("MatMulNBits", 17)
def matmul_n_bits(draw):
    operands = [draw.reals(*draw.sizes(2), 32), draw.ints(3, 1, 16), draw.reals(3)]
    return operands, {"K": 32, "N": 3, "block_size": 32}, 1


@microsoft("GatherBlockQuantized", 17)
def gather_block_quantized(draw):
    bits = draw.choice([4, 8])
    operands = [draw.ints(5, 4 * bits), draw.ints(*draw.sizes(2), high=5, dtype=np.int64), draw.reals(5, 1)]
    return operands, {"bits": bits, "block_size": 32}, 1


@microsoft("QLinearAdd QLinearConcat QLinearWhere QGemm", 17)
def quantized_pair(draw):
    rows, columns = draw.sizes(2)
    a, b, result = draw.scaled(rows, columns), draw.scaled(1, columns), draw.scaled()[1:]
    return {
        "QLinearAdd": ([*b, *a, *result], {}, 1),
        "QLinearConcat": ([*result, *a, *b], {"axis": -2}, 1),
        "QLinearWhere": ([np.ones((2, 1, 1), bool), *b, *a, *result], {}, 1),
        "QGemm": ([*a, *b, None, *result * draw.flag()], {"transB": 1}, 1),
    }[draw.op]


@microsoft("QLinearAveragePool QLinearGlobalAveragePool", 17)
def quantized_pool(draw):
    attributes = {} if "Global" in draw.op else window(draw, 2, dilates=False)
    return [*draw.scaled(*draw.sizes(4, 3, 7)), *draw.scaled()[1:]], {**attributes, "channels_last": draw.flag()}, 1
