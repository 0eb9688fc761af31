import assert from "node:assert/strict";
import { test } from "node:test";

import { open } from "netlathe";

import { bytesOf, openText, textOf } from "./support.js";

/** A node that reads `x`, a type of `x` with which it runs, and types with which it cannot. */
const onnxNodes = [
  ["Add(x, f32[3] {1})", "[n,3]", "[n,2]"],
  ["Concat(x, f32[2,3] {1}) axis=0", "[5,3]", "[2,4]", "[3]"],
  ["Reshape(x, i64[2] {0, 6})", "[n,2,3]", "[n,2,4]"],
  ["Reshape(x, i64[2] {-1, 4})", "[2,6]", "[2,5]"],
  ["Transpose(x) perm=[1,0]", "[2,3]", "[2,3,4]"],
  ["Softmax(x) axis=2", "[1,2,3]", "[2,3]"],
  ["Flatten(x) axis=2", "[2,3]", "[6]"],
  ["Squeeze(x, i64[1] {1})", "[2,1]", "[2,3]", "[2]"],
  ["Unsqueeze(x, i64[1] {2})", "[2,3]", "[2]"],
  ["ReduceSum(x, i64[1] {-2})", "[2,3]", "[2]"],
  ["Slice(x, i64[1] {0}, i64[1] {1}, i64[1] {1})", "[2,3]", "[2]"],
  ["Gather(x, i64[] {-3})", "[3]", "[2]"],
  ["GatherElements(x, i64[1,1] {0})", "[2,3]", "[2]"],
  ["Expand(x, i64[2] {1, 3})", "[2,1]", "[2,2]"],
  ["Pad(x, i64[4] {0, 1, 0, 1})", "[2,3]", "[2]"],
  ["Tile(x, i64[2] {1, 2})", "[2,3]", "[2]"],
  ["Resize(x, _, f32[2] {1, 2})", "[2,3]", "[1,2,3]"],
  ["DepthToSpace(x) blocksize=2", "[1,4,2,2]", "[1,6,2,2]"],
  ["MatMul(x, f32[2,3,4] {1})", "[1,n,3]", "[2,n,4]", "[3,n,3]"],
  ["Gemm(x, f32[3,4] {1}, f32[2,4] {1})", "[2,3]", "[2,4]", "[3,3]", "[1,2,3]"],
  ['Einsum(x, f32[3,4] {1}) equation="ij,jk"', "[2,3]", "[2,4]", "[3]"],
  ["Conv(x, f32[4,2,3,3] {1}) group=2", "[1,4,3,w]", "[1,2,5,5]", "[1,4,5]", "[1,4,2,5]"],
  ["ConvTranspose(x, f32[4,2,3,3] {1})", "[1,4,1,1]", "[1,2,5,5]"],
  ["MaxPool(x) kernel_shape=[3,3]", "[1,2,3,3]", "[1,2,9]", "[1,2,1,3]"],
  ["BatchNormalization(x, f32[2] {1}, f32[2] {1}, f32[2] {1}, f32[2] {1})", "[n,2,5]", "[n,3,5]"],
  ["LayerNormalization(x, f32[3] {1})", "[n,3]", "[n,4]"],
  ["PRelu(x, f32[3] {1})", "[n,3]", "[n,1]"],
  ["QuantizeLinear(x, f32[3] {1})", "[n,3]", "[n,4]"],
  ["GRU(x, f32[1,6,3] {1}, f32[1,6,2] {1}) hidden_size=2", "[t,n,3]", "[t,n,4]"],
  ["TopK(x, i64[1] {3})", "[n,3]", "[n,2]"],
  ["Split(x, i64[2] {1, 2})", "[3]", "[4]"],
];

const tfliteNodes = [
  ["ADD(x, f32[3] {1})", "[2,3]", "[2,2]"],
  ["CONCATENATION(x, f32[2,3] {1})", "[5,3]", "[2,4]"],
  ["RESHAPE(x, i32[1] {6})", "[2,3]", "[2,4]"],
  ["TRANSPOSE(x, i32[2] {1, 0})", "[2,3]", "[2]"],
  ["MEAN(x, i32[1] {1})", "[2,3]", "[2]"],
  ["CONV_2D(x, f32[4,1,1,2] {1}, f32[4] {1}) stride_w=1 stride_h=1", "[1,5,5,2]", "[1,5,5,3]", "[5,5,2]"],
  ["DEPTHWISE_CONV_2D(x, f32[1,1,1,2] {1}, f32[2] {1}) stride_w=1 stride_h=1", "[1,5,5,2]", "[1,5,5,3]"],
  ["FULLY_CONNECTED(x, f32[4,3] {1}, f32[4] {1})", "[2,3]", "[2,4]"],
];

for (const [dialect, copy, nodes] of [
  ["onnx", "Neg", onnxNodes],
  ["tflite", "NEG", tfliteNodes],
]) {
  test(`an edit is refused if a later node of ${dialect} no longer fits its operands`, async () => {
    for (const [node, fitting, ...clashing] of nodes) {
      const results = /^(TopK|Split)/.test(node) ? "y, z" : "y";
      const body = `x = ${copy}(input); ${results} = ${node}; return x`;
      const model = await openText(`dialect "${dialect}"\ngraph(input: f32) { ${body} }`);
      const resize = (shape) => model.edit({ kind: "setInput", value: "input", type: `f32${shape}` });
      await resize(fitting);
      const message = new RegExp(`^${node.split("(")[0]} .* cannot take f32`);
      for (const shape of clashing) await assert.rejects(resize(shape), { message }, `${node} of ${shape}`);
    }
  });
}

/** As a file has it, with a stated type for every value. */
async function openTflite(text) {
  const [file] = await (await openText(`dialect "tflite"\n${text}`)).save({ name: "model.tflite" });
  return open(await bytesOf(file.stream()));
}
const typeAfterSaving = async (model, name) =>
  (await open(await bytesOf((await model.save())[0].stream()))).graph().values.find((value) => value.name === name);

const quantized = `graph(x: i8[1,3]) {
  given x: i8[1,3] scales=[0.5] zero_points=[1] axis=0
  w = i8[2,3] {1, 2, 3, 4, 5, 6}
  given w: i8[2,3] scales=[0.5, 0.25] zero_points=[0, 0] axis=0
  a = FULLY_CONNECTED(x, w, _)
  given a: i8[1,2] scales=[2.0] zero_points=[0] axis=0
  y = GATHER(a, i32[1] {0}) axis=1
  given y: i8[1,1] scales=[2.0] zero_points=[0] axis=0
  return y
}`;

test("the types that a TFLite file states follow an edit", async () => {
  const model = await openTflite(quantized);
  assert.deepEqual(model.weight("w").quantization, { scales: [0.5, 0.25], zeroPoints: [0, 0], axis: 0 });
  await model.edit([
    { kind: "setInput", value: "x", type: "i8[4,3]" },
    { kind: "setWeight", value: "w", tensor: { type: "i8", shape: [1, 3], elements: [1, 2, 3] } },
    { kind: "setType", value: "w", quantization: { scales: [0.125], zeroPoints: [0] } },
    { kind: "addNode", operator: "DEQUANTIZE", inputs: ["a"], outputs: ["real"] },
    { kind: "setType", value: "real", type: "f32" },
    { kind: "addOutput", value: "real" },
  ]);
  assert.match(await textOf(model), /given w: i8\[1,3\][^]*given a: i8\[4,1\] .*scales=\[2\.0\]/);
  assert.equal((await typeAfterSaving(model, "real")).type, "f32[4,1]");
  assert.doesNotMatch((await typeAfterSaving(model, "y")).type, /\[1,1\]/);
  assert.deepEqual((await typeAfterSaving(model, "x")).quantization.zeroPoints, [1]);
  assert.deepEqual((await typeAfterSaving(model, "w")).quantization.scales, [0.125]);
});

test("TFLite's element types, scales and choices are checked", async () => {
  const model = await openTflite(quantized);
  const added = (operator, ...inputs) => ({ kind: "addNode", operator, inputs, outputs: ["new"] });
  const weight = (type, shape) => ({ kind: "setWeight", value: "w", tensor: { type, shape, elements: [1, 2, 3] } });
  for (const [message, ...edits] of [
    [/cannot make i8 of f32\[1,3\]/, { kind: "setInput", value: "x", type: "f32[1,3]" }],
    [/cannot make i8 of i8\[1,3\], f32/, weight("f32", [1, 3])],
    [/'w' would be i8\[1,3\], with 2 scales/, weight("i8", [1, 3])],
    [/type must be stated/, added("DEQUANTIZE", "a")],
    [/cannot make i8 of/, added("LESS", "a", "a"), { kind: "setType", value: "new", type: "i8" }],
    [/no operator 'Relu'/, added("Relu", "a")],
    [/cannot have 'RELU7'/, { kind: "setAttribute", node: "a", name: "fused_activation_function", value: "RELU7" }],
    [/as many zero points/, { kind: "setType", value: "a", quantization: { scales: [1], zeroPoints: [] } }],
  ]) {
    await assert.rejects(model.edit(edits), { message }, String(message));
  }
});
