"""Small models of each kind that people verify, in the text form, with the inputs that they are made for."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Kind:
    inputs: str
    body: str
    outputs: str
    #: From a generator and three unequal sizes above 1.
    feed: object

    def text(self, branch=None):
        """`branch` is an input and a condition. The body then runs only if that holds."""
        if not branch:
            return f"opset 17\ngraph({self.inputs}) {{\n{self.body}\nreturn {self.outputs}\n}}"
        flag, condition = branch
        names = self.outputs.split(", ")
        others = "\n".join(f"other_{name} = Cast(gate_input) to=f32" for name in names)
        return f"""opset 17
            graph({self.inputs}, gate_input: {flag}) {{
              {condition}
              {", ".join(f"if_{name}" for name in names)} = If(gate)
                then_branch=graph() {{\n{self.body}\nreturn {self.outputs}\n}}
                else_branch=graph() {{\n{others}\nreturn {", ".join(f"other_{name}" for name in names)}\n}}
              return {", ".join(f"if_{name}" for name in names)}
            }}"""


#: The input, the condition, and a value that takes the branch.
BRANCHES = {
    "flag": ("bool[]", "gate = Not(gate_input)", np.array(False)),
    "rate": ("i64[]", "gate = Equal(gate_input, 16000)", np.array(16000)),
}


def floats(random, *shape):
    return random.standard_normal(shape).astype(np.float32)


def padded(rows, length):
    mask = np.ones((rows, length), np.int64)
    mask[-1, :1] = mask[0, -1:] = 0
    return mask


ATTEND = """
    kt = Transpose(k) perm=[0,2,1]; raw = MatMul(q, kt); scaled = Div(raw, 4.0)
    open = Cast(attention_mask) to=f32; shut = Sub(1.0, open); fill = Mul(shut, -10000.0); bias = Unsqueeze(fill, [1])
    masked = Add(scaled, bias); weights = Softmax(masked) axis=2; mixed = MatMul(weights, v); sum = Add(mixed, e)
    normal = LayerNormalization(sum, f32[6] random, f32[6] random) axis=2"""
PROJECT = "q = MatMul(e, f32[6,6] random); {k} = MatMul(e, f32[6,6] random); {v} = MatMul(e, f32[6,6] random)"

KINDS = {
    "classifier": Kind(
        "x: f32[batch,3,height,width]",
        """a = Conv(x, f32[4,3,3,3] random, f32[4] random) strides=[2,2] pads=[1,1,1,1]; b = Relu(a)
        c = MaxPool(b) kernel_shape=[2,2] strides=[2,2]; m = ReduceMean(c) axes=[2,3]; g = Sigmoid(m); d = Mul(c, g)
        e = Conv(d, f32[6,4,1,1] random); f = Tanh(e); p = GlobalAveragePool(f); v = Flatten(p) axis=1
        z = Gemm(v, f32[6,5] random, f32[5] random); y = Softmax(z) axis=1""",
        "y",
        lambda random, a, b, c: {"x": floats(random, a, 3, 8 * b, 8 * c)},
    ),
    "segmenter": Kind(
        "x: f32[batch,3,height,width], guide: f32[batch,1,height,width]",
        """a = Conv(x, f32[4,3,3,3] random, f32[4] random) strides=[4,4]; b = Relu(a); own = Shape(b) end=2
        sides = Shape(guide) start=2; sizes = Concat(own, sides) axis=0; up = Resize(b, _, _, sizes) mode="linear"
        inner = Conv(up, f32[2,4,1,1] random); t = Tanh(inner); y = Sub(t, f32[2,1,1] random)""",
        "y",
        lambda random, a, b, c: {"x": floats(random, a, 3, 8 * b, 8 * c), "guide": floats(random, a, 1, 9 * c, b)},
    ),
    "detector": Kind(
        "x: f32[1,3,32,32]",
        """a = Conv(x, f32[6,3,2,2] random, f32[6] random) strides=[8,8]; b = Reshape(a, [1, 6, 16])
        c = Transpose(b) perm=[0,2,1]; place, logit = Split(c, [4, 2]) axis=2; unit = Sigmoid(place)
        boxes = Mul(unit, f32[4] {640, 480, 640, 480}); rare = Sub(logit, 5.0); chance = Sigmoid(rare)
        scores = Mul(chance, f32[2] {0.9, 0.8}); y = Concat(boxes, scores) axis=2""",
        "y",
        lambda random, *_: {"x": floats(random, 1, 3, 32, 32)},
    ),
    "encoder": Kind(
        "ids: i64[batch,sequence], attention_mask: i64[batch,sequence]",
        f"""words = Gather(f32[9,6] random, ids); length = Shape(ids) start=1
        places = Slice(f32[32,6] random, [0], length, [0]); e = Add(words, places)
        {PROJECT.format(k="k", v="v")}{ATTEND}
        wide = MatMul(normal, f32[6,8] random); erf = Erf(wide); y = Mul(wide, erf)
        first = Gather(normal, 0) axis=1; pooled = Tanh(first)""",
        "y, pooled",
        lambda random, a, b, _: {"ids": random.integers(0, 9, (a, b)), "attention_mask": padded(a, b)},
    ),
    "two towers": Kind(
        "text: f32[texts,6], image: f32[images,6]",
        """t = MatMul(text, f32[6,4] random); norm = ReduceL2(t) axes=[1]; u = Div(t, norm)
        i = Gemm(image, f32[6,4] random, f32[4] random); j = Relu(i); jt = Transpose(j) perm=[1,0]; s = MatMul(u, jt)
        texts = Shape(text) end=1; sizes = Concat(texts, [-1]) axis=0; r = Reshape(s, sizes); y = Softmax(r) axis=1
        images = Shape(image) end=1; count = Cast(images) to=f32; total = ReduceSum(s, [1]); mean = Div(total, count)""",
        "y, mean",
        lambda random, a, b, _: {"text": floats(random, a, 6), "image": floats(random, b, 6)},
    ),
    "decoder": Kind(
        'ids: i64[batch,sequence], attention_mask: i64[batch,"past + sequence"], '
        "past_key: f32[batch,past,6], past_value: f32[batch,past,6]",
        f"""words = Gather(f32[9,6] random, ids); from = Shape(past_key) start=1 end=2; length = Shape(ids) start=1
        to = Add(from, length); places = Slice(f32[32,6] random, from, to, [0]); e = Add(words, places)
        {PROJECT.format(k="nk", v="nv")}
        k = Concat(past_key, nk) axis=1; v = Concat(past_value, nv) axis=1{ATTEND}
        gated = Sigmoid(normal); h = Mul(normal, gated); logits = MatMul(h, f32[6,9] random)
        present_key = Identity(k); present_value = Identity(v)""",
        "logits, present_key, present_value",
        lambda random, a, b, c: {
            "ids": random.integers(0, 9, (a, b)),
            "attention_mask": padded(a, b + c),
            "past_key": floats(random, a, c, 6),
            "past_value": floats(random, a, c, 6),
        },
    ),
    "recurrent": Kind(
        "audio: f32[batch,samples], state: f32[1,batch,4]",
        """a = Unsqueeze(audio, [1]); b = Conv(a, f32[3,1,16] random) strides=[16]; c = Relu(b)
        d = Transpose(c) perm=[2,0,1]
        all, next = GRU(d, f32[1,12,3] random, f32[1,12,4] random, _, _, state) hidden_size=4
        m = ReduceMean(all) axes=[0,1] keepdims=0; z = MatMul(m, f32[4,2] random); y = Sigmoid(z)""",
        "y, next",
        lambda random, a, b, _: {"audio": floats(random, a, 16 * b), "state": floats(random, 1, a, 4)},
    ),
    "loop": Kind(
        "x: f32[rows,4], steps: f32[rows,4]",
        """counts = Shape(steps); count = Gather(counts, 0)
        y = Loop(count, bool[] {1}, x) body=graph(i: i64[], go: bool[], v: f32[?,4]) {
          on = Identity(go); step = Gather(steps, i); a = MatMul(v, f32[4,4] random); b = Sub(a, step); w = Tanh(b)
          return on, w
        }""",
        "y",
        lambda random, a, b, _: {"x": floats(random, a, 4), "steps": floats(random, b, 4)},
    ),
}
