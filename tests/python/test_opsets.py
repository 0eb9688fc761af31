"""--opset: ONNX's checker accepts the result, and ONNX Runtime computes the same from it."""

import json
import re
import warnings

import numpy as np
import onnx
import pytest
from onnx import numpy_helper
from onnx.backend.test.case.node import collect_testcases
from test_rule_cases import assert_same, feeds_for, open_session

# The newest that ONNX Runtime has.
NEWEST = 28
IMAGE = "x: f32[n,2,4,6]"

# The opset of each case, its inputs, and nodes that define y. Each goes to the newest opset and to the oldest.
CASES = [
    (7, IMAGE, "y = Upsample(x) scales=[1.0,1.0,2.0,1.5]"),
    (9, IMAGE, 'y = Upsample(x, f32[4] {1,1,2,1.5}) mode="linear"'),
    (10, IMAGE, "y = Resize(x, f32[4] {1,1,0.6,0.7})"),
    (10, IMAGE, "y = Resize(x, f32[4] {1,1,1.7,2.5})"),
    (9, IMAGE, "y = Slice(x) starts=[1,-3] ends=[100,-1] axes=[2,3]"),
    (9, IMAGE, "y = Pad(x) pads=[0,0,1,2,0,0,0,1] value=1.5"),
    (9, IMAGE, "y = Clip(x) max=0.5"),
    (9, IMAGE, "y, i = TopK(x) k=2"),
    (9, IMAGE, "y, mask = Dropout(x) ratio=0.25"),
    (9, "x: f32[2,3], i: i64[1,3], u: f32[1,3]", "y = Scatter(x, i, u)"),
    (7, f"{IMAGE}, p: f32[2]", "v = Exp(p); y = BatchNormalization(x, p, p, p, v) spatial=1"),
    (11, IMAGE, "y = Softmax(x)"),
    (11, IMAGE, "y = LogSoftmax(x) axis=3"),
    (11, IMAGE, "a, b = Split(x) axis=3 split=[2,4]; y = ReduceL2(b) axes=[1]"),
    (11, IMAGE, "a, b = Split(x) axis=3; c = Mul(a, b); y = ReduceSum(c) axes=[-1] keepdims=0"),
    (11, IMAGE, "y = Resize(x, f32[0] {}, f32[0] {}, i64[4] {2,2,3,9})"),
    (11, IMAGE, "y = MaxPool(x) kernel_shape=[3,3] strides=[2,2] ceil_mode=1"),
    (13, IMAGE, "y = Softmax(x) axis=1"),
    (13, "x: i64[n], z: i64[n]", "y = Max(x, z)"),
    (14, "x: f32[n,m]", "y = Trilu(x, 1) upper=0"),
    (15, IMAGE, "y = Shape(x) start=-4 end=2"),
    (16, f"{IMAGE}, z: f32[6]", "y = LessOrEqual(x, z)"),
    (17, f"{IMAGE}, g: f32[6]", "y = LayerNormalization(x, g, g)"),
    (18, IMAGE, "y = ReduceSumSquare(x) noop_with_empty_axes=1"),
    (18, IMAGE, "a, b, y = Split(x) axis=3 num_outputs=3"),
    (18, "x: f32[7]", "a, b, y = Split(x) num_outputs=3"),
    (18, IMAGE, "y = Pad(x, i64[2] {1,2}, _, i64[1] {-2})"),
    (18, IMAGE, "y = Resize(x, _, _, i64[2] {9,3}) axes=[3,2]"),
    (20, IMAGE, "y = Gelu(x)"),
    (24, IMAGE, "y = Swish(x)"),
    (
        11,
        f"{IMAGE}, c: bool[]",
        "y = If(c) then_branch=graph() { a = Softmax(x) axis=2; return a }"
        " else_branch=graph() { b = ReduceMax(x) axes=[1]; d = Sub(x, b); return d }",
    ),
]
# These cannot go all the way, so they go to the opset that is named.
LATER_CASES = [
    (11, 21, IMAGE, "y = RoiAlign(x, f32[1,4] {0,1,3,3}, i64[1] {0}) output_height=2 output_width=2"),
    (16, 20, f"{IMAGE}, g: f32[n,3,3,2]", 'y = GridSample(x, g) mode="bicubic"'),
    (20, 16, f"{IMAGE}, g: f32[n,3,3,2]", 'y = GridSample(x, g) mode="linear"'),
    (17, 20, "x: f32[n,4,8,1]", "y = DFT(x)"),
    (20, 17, "x: f32[n,4,8,1]", "y = DFT(x)"),
    (18, 21, "x: f32[n,6,3], g: f32[2]", "y = GroupNormalization(x, g, g) num_groups=2"),
    (18, 13, "x: f32[2,n]", "y, z = Split(x) axis=1 num_outputs=2"),
    (23, 24, "q: f32[1,2,3,4], k: f32[1,2,5,4], m: f32[3,5]", "y = Attention(q, k, k, m)"),
]
REFUSALS = [
    (13, 11, f"{IMAGE}, a: i64[1]", "y = ReduceSum(x, a) keepdims=0", "ReduceSum .* operand axes is not a constant"),
    (13, 11, "x: i32[n]", "y = Pow(x, x)", "does not turn i32, i32 into i32"),
    (26, 25, "x: i32[n]", "y = CumProd(x, 0)", "first appears in opset 26"),
    (19, 18, "x: f32[n], p: i64[2]", 'y = Pad(x, p) mode="wrap"', "mode is wrap"),
    (13, 10, "x: f32[n], p: i64[2]", "y = Pad(x, p)", "operand pads is not a constant"),
    (13, 10, "x: f32[n,c,2,2]", 'y = DepthToSpace(x) blocksize=2 mode="CRD"', "number of its channels is not known"),
    (13, 10, IMAGE, "z = local.Unknown(x); y = Softmax(z)", "rank of its operand is not known"),
    (8, 13, IMAGE, "z = local.Unknown(x); y = ImageScaler(z)", "type of its operand is not known"),
    (24, 13, "q: f32[1,1,2,4], m: f32[2,1]", "y = Attention(q, q, q, m)", "first appears in opset 23"),
    (17, 13, "x: f32[1,n,1]", "y = DFT(x)", "first appears in opset 17"),
    (
        13,
        9,
        IMAGE,
        "y = AveragePool(x) kernel_shape=[3,3] strides=[2,2] pads=[1,1,1,1] ceil_mode=1 count_include_pad=1",
        "it counts its padding",
    ),
    (16, 15, IMAGE, "y = RoiAlign(x, f32[1,4] {0,1,3,3}, i64[1] {0})", "half a pixel"),
    (16, 22, IMAGE, "y = RoiAlign(x, f32[1,4] {0,1,3,3}, i64[1] {0})", "only up to opset 21"),
    (12, 11, IMAGE, "z, y = Dropout(x)", "its mask changes"),
    (14, 13, "x: f32[n,m]", "y = Reshape(x, i64[2] {5,0}) allowzero=1", "size of 0"),
    (11, 13, IMAGE, "y = ArgMax(x) unheard=1", "attribute 'unheard'"),
    (10, 11, f"{IMAGE}, s: f32[4]", "y = Resize(x, s)", "scales that are not constants"),
    (21, 22, "x: f32[1,1,2]", "y = MaxPool(x) kernel_shape=[1] strides=[2] ceil_mode=1", "start in the padding"),
]


def write_model(native, folder, opset, inputs, body, rest=""):
    (folder / "in.txt").write_text(f"opset {opset}\ngraph({inputs}) {{ {body}; return y }}\n{rest}")
    native("convert", folder / "in.txt", folder / "in.onnx")
    return folder / "in.onnx"


def assert_converts(native, source, opset, *options):
    target = source.with_name(f"{opset}.onnx")
    native("optimize", source, target, "--opset", opset, *options)
    model = onnx.load(target)
    assert {each.version for owner in [model, *model.functions] for each in owner.opset_import if not each.domain} == {
        opset
    }
    onnx.checker.check_model(model, full_check=True)
    for sizes in ([2, 5], [3, 2]):
        feeds = feeds_for(model, sizes)
        assert_same(open_session(target).run(None, feeds), open_session(source).run(None, feeds))
    return target


@pytest.mark.parametrize(("opset", "inputs", "body"), CASES)
def test_up_and_down(native, tmp_path, opset, inputs, body):
    newest = assert_converts(native, write_model(native, tmp_path, opset, inputs, body), NEWEST)
    assert_converts(native, newest, 11)
    assert_converts(native, newest, 9)


@pytest.mark.parametrize(("opset", "target", "inputs", "body"), LATER_CASES)
def test_one_step(native, tmp_path, opset, target, inputs, body):
    assert_converts(native, write_model(native, tmp_path, opset, inputs, body), target)


@pytest.mark.parametrize("case", REFUSALS, ids=lambda case: case[-1])
def test_a_refusal_names_the_node_and_the_reason(native, tmp_path, case):
    opset, target, inputs, body, reason = case
    source = write_model(native, tmp_path, opset, inputs, body)
    line = native.error("optimize", source, tmp_path / "out.onnx", "--opset", target, "--passes", "dead-code")
    assert re.search(reason, line)
    assert not (tmp_path / "out.onnx").exists()


def test_functions_are_converted_or_inlined(native, tmp_path):
    plain = "function local.F(v) { opset 11; r = ReduceSum(v) axes=[1]; return r }"
    source = write_model(native, tmp_path, 11, IMAGE, "y = local.F(x)", plain)
    assert len(onnx.load(assert_converts(native, source, 18, "--skip", "functions")).functions) == 1
    bound = "function local.F(v) over { opset 11; r = ReduceSum(v) axes=$over:ints; return r }"
    source = write_model(native, tmp_path, 11, IMAGE, "y = local.F(x) over=[1]", bound)
    assert not onnx.load(assert_converts(native, source, 18)).functions
    assert "caller" in native.error("optimize", source, tmp_path / "out.onnx", "--opset", 18, "--skip", "functions")


def test_the_ir_version_is_the_one_that_the_opset_needs(native, tmp_path):
    source = write_model(native, tmp_path, 11, IMAGE, "y = Relu(x)")
    for opset in [*range(29, 8, -1), *range(10, 30)]:
        native("optimize", source, source, "--opset", opset)
        model = onnx.load(source)
        assert model.ir_version == onnx.helper.find_min_ir_version_for(model.opset_import)
    assert "from 9 to" in native.error("optimize", source, source, "--opset", 8, status=2)


def test_a_higher_opset_brings_its_fusions(netlathe, tmp_path):
    body = "a = Div(x, 1.4142135); b = Erf(a); c = Add(b, 1.0); d = Mul(x, c); y = Mul(d, 0.5)"
    source = write_model(netlathe, tmp_path, 13, IMAGE, body)

    def report(*options):
        return json.loads(netlathe("optimize", source, tmp_path / "out.onnx", "--json", *options).stdout)

    assert "Gelu" not in report()["after"]["operators"]
    assert report("--opset", 20)["after"]["operators"] == {"Gelu": 1}


CHANGED = (
    "argmax|averagepool_2d|batchnorm|celu|clip|dequantize|dropout|gathernd|gemm|hardmax|logsoftmax|lppool_2d|lstm|"
    "maxpool_2d|mod|.*_pad|pow|quantize|reduce_(l1|max|sum)|reshape|resize|scatter|shape|softmax|split|squeeze|tri[lu]"
)


def with_constant_operands(case):
    model = onnx.ModelProto.FromString(case.model.SerializeToString())
    [(inputs, _)] = case.data_sets
    for info, array in zip(model.graph.input[1:], inputs[1:], strict=True):
        model.graph.initializer.append(numpy_helper.from_array(np.asarray(array), info.name))
    del model.graph.input[1:]
    return model, {model.graph.input[0].name: np.asarray(inputs[0])}


def test_the_node_cases_of_onnx_go_down_or_are_refused(native, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = [case for case in collect_testcases() if re.match(f"test_({CHANGED})(?!.*expanded)", case.name)]
    source, target, outcomes = tmp_path / "in.onnx", tmp_path / "out.onnx", []
    for case in cases:
        try:
            model, feeds = with_constant_operands(case)
            onnx.save(model, source)
            expected = open_session(source).run(None, feeds)
        except Exception:
            continue
        result = native("optimize", source, target, "--opset", 11, "--passes", "dead-code", status=None)
        outcomes.append(result.returncode == 0)
        if result.returncode != 0:
            assert "cannot be expressed in opset 11" in result.stderr, case.name
            continue
        try:
            onnx.checker.check_model(target, full_check=True)
            assert_same(open_session(target).run(None, feeds), expected)
        except Exception as error:
            # The runtime has fewer types in old versions than the standard has.
            assert "NOT_IMPLEMENTED" in str(error), case.name
    assert sum(outcomes) > 0.6 * len(outcomes) > 100
