"""Another height and width: a model that is built for one size becomes the model that is built for the other."""

import numpy as np
import pytest
from small_models import assert_close, noise, run, save_model


def skip_connection(path, n, h, w):
    body = "d = Conv<strides=[2,2], pads=[1,1,1,1]>(x, k) u = Resize(d, , , a) y = Concat<axis=1>(x, u)"
    return save_image_model(path, n, h, w, body, 4, k=(2, 3, 3, 3), a=[n, 2, h, w])


def upscaler(path, n, h, w):
    return save_image_model(path, n, h, w, 'y = Resize<mode="linear">(x, , , a)', 4, a=[n, 3, 3 * h, 3 * w])


def pooled_context(path, n, h, w):
    body = f"p = AveragePool<kernel_shape=[{h},{w}]>(x) e = Expand(p, a) y = Concat<axis=1>(x, e)"
    return save_image_model(path, n, h, w, body, 4, a=[n, 3, h, w])


def detector_head(path, n, h, w):
    body = "c = Conv(x, k) t = Transpose<perm=[0,2,3,1]>(c) y = Reshape(t, a)"
    return save_image_model(path, n, h, w, body, 3, k=(8, 3, 1, 1), a=[n, h * w * 2, 4])


def attention_over_pixels(path, n, h, w):
    body = "f = Reshape(x, a) s = Softmax(f) i = Reshape(s, b) y = Slice(i, c, d)"
    return save_image_model(path, n, h, w, body, 4, a=[n, 3, h * w], b=[n, 3, h, w], c=[0, 0, 1, 2], d=[n, 3, h, w])


def normalized_tokens(path, n, h, w):
    body = "f = Reshape(x, a) t = Transpose<perm=[0,2,1]>(f) y = InstanceNormalization(t, ones, ones)"
    return save_image_model(path, n, h, w, body, 3, a=[n, 3, h * w], ones=np.ones(h * w, np.float32))


def pixel_shuffle(path, n, h, w):
    body = "c = Conv(x, k) r = Reshape(c, a) t = Transpose<perm=[0,1,4,2,5,3]>(r) y = Reshape(t, b)"
    return save_image_model(path, n, h, w, body, 4, k=(8, 3, 1, 1), a=[n, 2, 2, 2, h, w], b=[n, 2, 2 * h, 2 * w])


def save_image_model(path, n, h, w, body, rank, **constants):
    return save_model(path, f"(float[{n},3,{h},{w}] x) => (float[{','.join('?' * rank)}] y) {{ {body} }}", **constants)


@pytest.mark.parametrize(("given", "n"), [("1,3,7,12", 1), ("1,3,height,width", 1), ("batch,3,height,width", 2)])
@pytest.mark.parametrize(
    "build",
    [skip_connection, upscaler, pooled_context, detector_head, attention_over_pixels, normalized_tokens, pixel_shuffle],
)
def test_the_model_follows(native, tmp_path, build, given, n):
    native(build(tmp_path / "in.onnx", 1, 8, 8), tmp_path / "out.onnx", "--input-shape", f"x:{given}")
    x = noise(n, 3, 7, 12)
    assert_close(run(tmp_path / "out.onnx", x=x), run(build(tmp_path / "wanted.onnx", n, 7, 12), x=x))


def test_a_resize_to_a_fixed_size_stays(native, tmp_path):
    def build(path, h, w):
        return save_image_model(path, 1, h, w, "r = Resize(x, , , a) f = Flatten(r) y = Gemm(f, k)", 2, **constants)

    constants = {"a": [1, 3, 4, 4], "k": (48, 2)}
    native(build(tmp_path / "in.onnx", 8, 8), tmp_path / "out.onnx", "--input-shape", "x:1,3,h,w")
    x = noise(1, 3, 9, 5)
    assert_close(run(tmp_path / "out.onnx", x=x), run(build(tmp_path / "wanted.onnx", 9, 5), x=x))


@pytest.mark.parametrize(
    ("declared", "body", "constants", "given", "culprit"),
    [
        ("n,c,h,w", "y = Conv(x, k)", {"k": (4, 3, 3, 3)}, "1,224,224,3", "Conv"),
        ("1,3,8,8", "y = Conv(x, k)", {"k": (4, 3, 3, 3)}, "1,224,224,3", "Conv"),
        ("1,1,8,8", "y = Conv(x, k)", {"k": (4, 1, 3, 3)}, "1,3,8,8", "Conv"),
        ("n,3,h,w", "y = Conv(x, k)", {"k": (4, 3, 3, 3)}, "1,3,2,2", "Conv"),
        ("1,3,h,w", "y = Reshape(x, a)", {"a": [-1, 3, 4, 4]}, "1,3,5,5", "Reshape"),
        ("1,3,8,8", "y = Add(x, positions)", {"positions": (8, 8)}, "1,3,h,w", "Add"),
        ("1,3,8,8", "f = Reshape(x, a) y = MatMul(f, k)", {"a": [1, 1, 1, 192], "k": (192, 2)}, "1,3,h,w", "MatMul"),
        ("1,3,8,8", "y = Reshape(x, a)", {"a": [3, 2, 4, 8]}, "1,3,16,8", "Reshape"),
    ],
)
def test_impossible_sizes_are_refused(native, tmp_path, declared, body, constants, given, culprit):
    before = save_model(tmp_path / "in.onnx", f"(float[{declared}] x) => (float[?,?,?,?] y) {{ {body} }}", **constants)
    assert culprit in native.error(before, tmp_path / "out.onnx", "--input-shape", f"x:{given}")
    assert not (tmp_path / "out.onnx").exists()
