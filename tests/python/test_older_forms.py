"""What an older opset lacks is spelled out, and ONNX Runtime computes the same from that at several sizes."""

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator
from test_opsets import IMAGE, write_model
from test_rule_cases import assert_same, feeds_for, open_session

OPEN_IMAGE = "x: f32[n,2,h,w]"
HEADS = "q: f32[n,4,t,4], k: f32[n,2,t,4], v: f32[n,2,t,6]"
CACHE = "pk: f32[n,2,3,4], pv: f32[n,2,3,6]"
ANGLES = "c: f32[n,t,2], s: f32[n,t,2]"
FLAT = "d = Flatten(b) axis=0; e = Flatten(c) axis=0; f = Flatten(a) axis=0; y = Concat(d, e, f) axis=1"

# The opset of each case, the one that it goes to, its inputs, and nodes that define y.
CASES = [
    (23, 13, HEADS, "y = Attention(q, k, v) is_causal=1 softcap=2.0"),
    (23, 9, HEADS, "y = Attention(q, k, v) is_causal=1 scale=0.3"),
    (23, 13, f"{HEADS}, m: bool[n,1,t,t]", "y = Attention(q, k, v, m)"),
    (23, 13, f"{HEADS}, m: bool[t,t]", "z = Where(m, 0.5, f32[] {-inf}); y = Attention(q, k, v, z)"),
    (23, 13, f"{HEADS}, {CACHE}", f"a, b, c = Attention(q, k, v, _, pk, pv) is_causal=1; {FLAT}"),
    (23, 17, "q: f32[n,t,8], k: f32[n,3,4]", "y = Attention(q, k, k) q_num_heads=4 kv_num_heads=2"),
    (24, 13, "q: f32[2,2,2,4], k: f32[2,2,5,4]", "y = Attention(q, k, k, _, _, _, [3, 5]) is_causal=1"),
    (23, 13, f"x: f32[n,3,t,4], {ANGLES}", "y = RotaryEmbedding(x, c, s) interleaved=1"),
    (23, 13, f"x: f32[n,t,12], {ANGLES}", "y = RotaryEmbedding(x, c, s) num_heads=2 rotary_embedding_dim=4"),
    (17, 9, f"{IMAGE}, g: f32[4,6]", f"a, b, c = LayerNormalization(x, g) axis=2; {FLAT}"),
    (18, 13, "x: f32[n,6,3], g: f32[2]", "y = GroupNormalization(x, g, g) num_groups=2"),
    (14, 13, "x: u8[n,9], z: u8[9]", "a = Sub(x, z); y = Mul(a, z)"),
    (14, 13, "x: u16[n,9]", "y = Mul(x, x)"),
    (20, 11, "x: bool[n,2]", "y = ReduceMax(x, [1]) keepdims=0"),
    (18, 13, "x: i32[n,9], z: i32[9]", "a = BitwiseXor(x, z); b = BitwiseOr(a, x); y = BitwiseAnd(b, z)"),
    (18, 13, "x: i64[n,9], z: i64[9]", "a = BitwiseNot(x); y = BitwiseXor(a, z)"),
    (28, 13, "x: i32[n,9], i: i32[9]", 'a = Mul(i, i32[] {17}); y = BitShift(x, a) direction="RIGHT"'),
    (28, 13, "x: f32[n,9], z: f32[9]", "y = Mod(x, z)"),
    (13, 9, "x: i32[n,9]", "a = Mod(x, i32[] {-7}); b = Mod(x, i32[] {5}) fmod=1; y = Add(a, b)"),
    (13, 9, "i: i64[n,9]", "a = Cast(i) to=f32; b = Div(a, a); y = Equal(a, b)"),
    (13, 9, "i: i64[n,9]", "a = Cast(i) to=f32; b = Div(1.0, a); y = IsInf(b) detect_negative=0"),
    (13, 9, "x: i8[n,9]", "a = Cast(x) to=f32; b = Mul(a, 0.25); y = Round(b)"),
    (13, 9, "x: f32[n,9], z: f32[]", "y = Clip(x, z, 1.0)"),
    (13, 9, "x: f32[n,9]", "y = ThresholdedRelu(x) alpha=0.5"),
    (14, 9, "x: f32[n,m,2]", "y = CumSum(x, 1) reverse=1 exclusive=1"),
    (11, 9, "x: f32[n]", "a = Size(x); y = Range(a, -4, -2)"),
    (11, 9, "x: f32[n,m]", "y = Slice(x, [-1, 1], [-100, 100], [-1, 0], [-2, 2])"),
    (11, 9, "x: f32[n,7], z: f32[m]", "e = Shape(z); y = Slice(x, [-6], e, [1])"),
    (13, 9, "x: f32[n,3,4], i: i64[n,3,2]", "y = GatherElements(x, i) axis=-1"),
    (13, 11, "x: f32[n,3,4,2], i: i64[n,5,2]", "y = GatherND(x, i) batch_dims=1"),
    (13, 9, "x: f32[3,4,n], u: f32[2,n]", "y = ScatterND(x, i64[2,2] {0,-1,2,1}, u)"),
    (13, 9, "x: f32[n,4], i: i64[n,1], u: f32[n,1]", "y = ScatterElements(x, i, u) axis=-1"),
    (13, 9, "x: f32[n,m], i: i32[5]", "y = Gather(x, i) axis=-1"),
    (13, 9, "i: i64[n,4]", "y = OneHot(i, 3, [0.0, 1.0]) axis=-2"),
    (13, 9, IMAGE, "a = Unsqueeze(x, [-1]); b = ReduceSum(a, [-2]); c = Softmax(b) axis=-3; y = Flatten(c) axis=-2"),
    (13, 9, IMAGE, "a, y = TopK(x, [2]) axis=-2 largest=0"),
    (13, 9, "x: f32[n,3], z: f32[4,3]", "y = Gemm(x, z) transB=1"),
    (13, 9, "x: f32[n,12,2,3]", 'y = DepthToSpace(x) blocksize=2 mode="CRD"'),
    (13, 11, "i: i32[n,9]", "y = ArgMax(i) axis=1 select_last_index=1"),
    (19, 9, OPEN_IMAGE, 'y = Pad(x, [0,0,2,1,0,0,1,2]) mode="wrap"'),
    (18, 13, OPEN_IMAGE, "y = CenterCropPad(x, [3, 4]) axes=[2,-1]"),
    (18, 13, f"{IMAGE}, i: i64[1]", "y = ReduceMax(x, i) keepdims=0"),
    (18, 11, f"{IMAGE}, i: i64[1]", "y = ReduceMean(x, i)"),
    (14, 13, "x: f32[0,3], z: f32[2,0]", "s = Shape(z); y = Reshape(x, s) allowzero=1"),
    (24, 13, "x: f32[2,3,5,n], u: f32[2,3,2,n]", 'y = TensorScatter(x, u, [4, 1]) mode="circular"'),
    (13, 9, OPEN_IMAGE, "y = MaxPool(x) kernel_shape=[2,3] strides=[2,2] pads=[0,1,0,1] ceil_mode=1"),
    (22, 9, IMAGE, "y = AveragePool(x) kernel_shape=[3,3] strides=[2,2] ceil_mode=1 count_include_pad=1"),
    (13, 9, OPEN_IMAGE, "y = Resize(x, _, f32[4] {1,1,2,3})"),
    (13, 9, OPEN_IMAGE, 'y = Resize(x, _, f32[4] {1,1,2,0.6}) mode="linear"'),
    (13, 9, IMAGE, "y = Resize(x, _, f32[4] {1,1,1.5,0.5})"),
    (10, 9, IMAGE, "y = Resize(x, f32[4] {1,1,0.6,0.7})"),
    (
        18,
        10,
        IMAGE,
        'y = Resize(x, _, _, [7,4]) axes=[2,3] mode="cubic" coordinate_transformation_mode="align_corners"',
    ),
    (18, 13, IMAGE, 'y = Resize(x, _, f32[4] {1,1,0.5,0.4}) mode="linear" antialias=1'),
    (18, 13, IMAGE, 'y = Resize(x, _, _, [7,7]) axes=[2,3] keep_aspect_ratio_policy="not_larger"'),
    (16, 13, f"{OPEN_IMAGE}, g: f32[n,3,3,2]", "y = GridSample(x, g)"),
    (16, 9, f"{IMAGE}, g: f32[n,3,3,2]", 'y = GridSample(x, g) mode="nearest" padding_mode="reflection"'),
    (20, 16, "x: f32[n,2,3,4,5], g: f32[n,2,3,3,3]", 'y = GridSample(x, g) padding_mode="border" align_corners=1'),
    (20, 13, "x: f32[2,2,3]", "y = AffineGrid(x, [2,1,3,4])"),
    (17, 13, "x: f32[n]", "a = Size(x); b = Add(a, 2); y = BlackmanWindow(b) periodic=0"),
    (17, 13, "x: f32[n,6,3,2]", "y = DFT(x) inverse=1"),
    (17, 13, "x: f32[n,20,1], w: f32[8]", "y = STFT(x, 3, w)"),
    (
        8,
        13,
        IMAGE,
        "a = ImageScaler(x) scale=0.5 bias=[1.0,2.0]; b = Affine(a) beta=1.0; c = Clip(b) max=3.0; y = Cast(c) to=f32",
    ),
    (8, 9, IMAGE, "a = Crop(x) border=[1,0,2,1]; y = ThresholdedRelu(a) alpha=0.5"),
    (9, 13, IMAGE, "a = Crop(x) border=[1,2,0,0] scale=[2,4]; y = Scale(a) scale=3.0"),
    (8, 13, IMAGE, "a = ScaledTanh(x) alpha=2.0 beta=0.5; y = ParametricSoftplus(a) alpha=3.0 beta=2.0"),
    (8, 13, IMAGE, "y = MeanVarianceNormalization(x) across_channels=1"),
    (8, 13, IMAGE, "y = MeanVarianceNormalization(x)"),
    (8, 13, f"{IMAGE}, i: i64[1]", "a = DynamicSlice(x, i, [3], [2]); y = ThresholdedRelu(a)"),
]
# ONNX Runtime does not run these originals.
NEWEST_CASES = [
    (25, 13, HEADS, "y = Attention(q, k, v) left_window_size=1 right_window_size=2"),
    (24, 13, "q: f32[1,2,2,4], k: f32[1,2,5,4], m: f32[2,3]", "y = Attention(q, k, k, m)"),
    (29, 13, "x: f32[n,9]", "a = Mul(x, 0.00001); b = Log1p(a); y = Div(b, a)"),
    (29, 13, "x: f32[n,9]", "a = Mul(x, 0.02); b = Expm1(a); y = Div(b, a)"),
    (29, 13, "x: f32[n,9], z: f32[n,9]", "a = GeGLU(x, z); y = SwiGLU(a, z) alpha=2.0"),
    (29, 13, "x: f32[n,3,2], z: f32[3,4]", "y = Gemm(x, z) transA=1"),
    (29, 13, IMAGE, "y = MeanVarianceNormalization(x) epsilon=0.5"),
    (29, 13, "x: f32[n,2,t], w: f32[2,1,3]", f"a, b = CausalConvWithState(x, w) dilation=2; c = Neg(a); {FLAT}"),
    (28, 13, IMAGE, 'y = SpaceToDepth(x) blocksize=2 mode="CRD"'),
    (14, 13, "x: f32[n,t,2], w: f32[1,9,2], r: f32[1,9,3]", "y = GRU(x, w, r) hidden_size=3 layout=1"),
]


def varied_feeds(model, sizes):
    """An input named i holds indices from -2 to 1, and other integers span their type."""
    feeds, random = feeds_for(model, sizes), np.random.default_rng(1)
    for name, array in feeds.items():
        if array.dtype.kind in "iu":
            limits = np.iinfo(array.dtype)
            low, high = (-2, 1) if name == "i" else (limits.min, limits.max)
            feeds[name] = random.integers(low, high, array.shape, array.dtype, endpoint=True)
    return feeds


def axes_of(node):
    """Without those for which -1 is the default in every version."""
    named = [
        each for each in node.attribute if each.name in ("axis", "axes") and node.op_type not in ("OneHot", "TopK")
    ]
    return [axis for each in named for axis in (each.i, *each.ints)]


def assert_lowers(native, folder, case, open_original):
    opset, target, inputs, body = case
    source = write_model(native, folder, opset, inputs, body)
    native("optimize", source, folder / "out.onnx", "--opset", target)
    model = onnx.load(folder / "out.onnx")
    assert [each.version for each in model.opset_import] == [target]
    for node in model.graph.node:
        assert not onnx.defs.get_schema(node.op_type, target).deprecated
        assert target >= 11 or min(axes_of(node), default=0) >= 0, node
    onnx.checker.check_model(model, full_check=model.graph.output[0].type.tensor_type.HasField("shape"))
    original, lowered = open_original(str(source)), open_session(folder / "out.onnx")
    for sizes in ([2, 5, 4], [3, 2, 7]):
        feeds = varied_feeds(model, sizes)
        assert_same(lowered.run(None, feeds), original.run(None, feeds))
    return model


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[-1])
def test_the_runtime_computes_the_same(native, tmp_path, case):
    assert_lowers(native, tmp_path, case, open_session)


@pytest.mark.parametrize("case", NEWEST_CASES, ids=lambda case: case[-1])
def test_the_reference_computes_the_same(native, tmp_path, case):
    assert_lowers(native, tmp_path, case, ReferenceEvaluator)


def test_a_plain_network_keeps_its_nodes_in_opset_9(native, tmp_path):
    body = (
        "a = Gather(x, [1, 0]) axis=1; b = Clip(a, 0.0, 2.0); c = Pad(b, [0,0,1,1,0,0,1,1], 0.5);"
        "d = Slice(c, [1], [3], [-1]); y = Resize(d, _, f32[4] {1,1,2,2})"
    )
    model = assert_lowers(native, tmp_path, (13, 9, OPEN_IMAGE, body), open_session)
    assert sorted(node.op_type for node in model.graph.node) == ["Clip", "Gather", "Pad", "Slice", "Upsample"]


def test_a_border_may_wrap_around_a_short_axis_twice(native, tmp_path):
    source = write_model(native, tmp_path, 19, "x: f32[n]", 'y = Pad(x, [5, 4]) mode="wrap"')
    native("optimize", source, source, "--opset", 13)
    for size in (1, 2, 7):
        x = np.arange(size, dtype=np.float32)
        assert_same(open_session(source).run(None, {"x": x}), [np.pad(x, (5, 4), "wrap")])


def test_the_experimental_fill_becomes_a_standard_one(native, tmp_path):
    body = (
        "s = Shape(x); z = ConstantFill(s) input_as_shape=1 value=2.5 extra_shape=[2]; w = Neg(z); y = Cast(w) to=f32"
    )
    source = write_model(native, tmp_path, 8, "x: f32[n]", body)
    native("optimize", source, source, "--opset", 13)
    assert_same(open_session(source).run(None, {"x": np.zeros(3, np.float32)}), [np.full((3, 2), -2.5, np.float32)])
