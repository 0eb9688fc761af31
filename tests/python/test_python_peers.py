"""`simplify` and `slim`, called as people call onnxsim and onnxslim."""

import netlathe as nl
import numpy as np
import onnx
import onnxruntime
import pytest

TEXT = b"""graph(x: f32[n,3,4,4]) {
  c = Conv(x, f32[2,3,1,1] random)
  b = BatchNormalization(c, f32[2] {1,2}, f32[2] {0,1}, f32[2] {3,1}, f32[2] {1,4})
  i = Identity(b); y = Relu(i); z = Neg(x)
  return y, z }"""
X = np.random.default_rng(0).standard_normal((2, 3, 4, 4), np.float32)


@pytest.fixture
def model():
    return nl.open(TEXT).to_proto()


def operators(model):
    return sorted(node.op_type for node in model.graph.node)


def sizes(value):
    return [dim.dim_value or dim.dim_param for dim in value.type.tensor_type.shape.dim]


def run(model, x=X):
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {model.graph.input[0].name: x})[0]


def test_the_usual_calls(model, tmp_path):
    before = model.SerializeToString()
    onnx.save(model, tmp_path / "m.onnx")
    simplified, ok = nl.simplify(model, 3)
    assert ok is True and operators(simplified) == ["Conv", "Neg", "Relu"]
    np.testing.assert_allclose(run(simplified), run(model), atol=1e-5)
    assert nl.slim(model) == nl.slim(str(tmp_path / "m.onnx")) == nl.simplify(str(tmp_path / "m.onnx"))[0] == simplified
    assert model.SerializeToString() == before
    assert nl.slim(str(tmp_path / "m.onnx"), str(tmp_path / "m.onnx"), model_check=True) is None
    assert onnx.load(tmp_path / "m.onnx") == simplified


@pytest.mark.parametrize("shapes", [{"x": [2, 3, 4, 4]}, {None: (2, -1, 4, 4)}])
def test_shapes_are_overwritten(model, shapes):
    result, ok = nl.simplify(model, check_n=1, overwrite_input_shapes=shapes, unused_output=["z"])
    assert ok and [sizes(value) for value in (*result.graph.input, *result.graph.output)] == [
        [2, 3, 4, 4],
        [2, 2, 4, 4],
    ]


@pytest.mark.parametrize("arguments", [{"test_input_shapes": {"x": [5, 3, 4, 4]}}, {"input_data": {"x": X}}])
def test_shapes_to_check_with_stay_out_of_the_result(model, arguments):
    result, ok = nl.simplify(model, check_n=2, **arguments)
    assert ok and sizes(result.graph.input[0]) == ["n", 3, 4, 4]
    with pytest.raises(nl.Error):
        nl.simplify(model, check_n=1, input_data={"x": X.astype(np.float64)})


def test_a_failed_check_is_returned(model, capsys, monkeypatch):
    optimize = nl.Model.optimize

    def find_a_difference(self, **options):
        return nl.verify(TEXT, TEXT.replace(b"Neg", b"Abs")) if options.get("verify") else optimize(self, **options)

    monkeypatch.setattr(nl.Model, "optimize", find_a_difference)
    result, ok = nl.simplify(model, check_n=1)
    assert ok is False and operators(result) == ["Conv", "Neg", "Relu"]
    assert nl.slim(model, model_check=True) is None
    assert capsys.readouterr().out.count("Largest error") == 2


@pytest.mark.parametrize(
    ("call", "kept"),
    [
        (lambda model: nl.simplify(model, 0, True, True)[0], "BatchNormalization"),
        (lambda model: nl.simplify(model, perform_optimization=False)[0], "Identity"),
        (lambda model: nl.simplify(model, skipped_optimizers=["eliminate_identity", "fuse_qkv"])[0], "Identity"),
        (lambda model: nl.slim(model, skip_fusion_patterns=["FusionConvBN"]), "BatchNormalization"),
        (lambda model: nl.slim(model, skip_optimizations=["dead_node_elimination"]), "Identity"),
    ],
)
def test_passes_are_skipped(model, call, kept):
    assert kept in operators(call(model))


def test_initializers_leave_the_inputs_as_they_do_there(model):
    weight = model.graph.initializer[0]
    model.graph.input.append(onnx.helper.make_tensor_value_info(weight.name, weight.data_type, weight.dims))
    results = nl.slim(model), nl.simplify(model)[0], nl.simplify(model, mutable_initializer=True)[0]
    assert [len(result.graph.input) for result in results] == [1, 1, 2]


def test_slim_changes_the_interface(model, tmp_path):
    result = nl.slim(model, input_shapes=["x:2,3,4,4"], outputs=["b"])
    assert (operators(result), sizes(result.graph.output[0])) == (["Conv"], [2, 2, 4, 4])
    assert operators(nl.slim(model, inputs=["b"], outputs=["y"])) == ["Relu"]
    np.testing.assert_allclose(run(nl.slim(model, dtype="fp16"), X.astype(np.float16)), run(model), atol=0.02)
    np.save(tmp_path / "x.npy", X)
    assert nl.slim(model, dtype="fp32", model_check=True, model_check_inputs=[f"x:{tmp_path}/x.npy"]) == nl.slim(model)


def test_large_results_get_a_data_file(tmp_path):
    text = b"graph(x: f32[n,64]) { y = MatMul(x, f32[64,64] random); return y }"
    nl.slim(text, output_model=tmp_path / "a.onnx", save_as_external_data=True)
    nl.simplify(text, output_path=tmp_path / "b.onnx", external_data_threshold="1KB")
    nl.simplify(text, output_path=tmp_path / "c.onnx")
    assert sorted(path.name for path in tmp_path.glob("*.data")) == ["a.onnx.data", "b.onnx.data"]


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (nl.simplify, {"custom_rewriter": print}),
        (nl.simplify, {"initializers_as_constants": False}),
        (nl.simplify, {"skipped_optimizers": ["fuse_everything"]}),
        (nl.simplify, {"typo": None}),
        (nl.slim, {"dtype": "int8"}),
        (nl.slim, {"dump_to_disk": True}),
    ],
)
def test_what_cannot_be_honoured_is_named(model, function, arguments):
    with pytest.raises(TypeError, match=next(iter(arguments))):
        function(model, **arguments)


def test_what_asks_for_nothing_is_taken(model):
    assert nl.simplify(model, custom_rewriter=None, providers=["CPUExecutionProvider"], include_subgraph=True)[1]
    assert nl.slim(model, size_threshold=1024, verbose=True, dump_to_disk=False, no_shape_infer=True)
