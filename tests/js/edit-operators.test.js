// Edits and rules that make operators of other domains, and edits that change what the outputs are.

import assert from "node:assert/strict";
import { test } from "node:test";

import { open } from "netlathe";

import { bytesOf, openText, textOf } from "./support.js";

const source = "graph(x: f32[n,2]) { a = Neg(x); y = Sin(a); return y }";
const after = (value, operator, more = {}) => [
  { kind: "addNode", operator, inputs: [value], outputs: ["new"], ...more },
  { kind: "replaceUses", value, with: "new", outputs: true },
];

async function edited(text, edits) {
  const model = await openText(text);
  await model.edit(edits);
  return model;
}

const attributesOf = (model, operator) => model.graph().nodes.find((node) => node.operator === operator).attributes;

test("a known domain is imported, and its attributes take the kinds of their signatures", async () => {
  for (const [operator, attributes, kind, version] of [
    ["com.microsoft.QuickGelu", { alpha: 1 }, "float", 1],
    ["ai.onnx.ml.Scaler", { scale: 2 }, "floats", 5],
  ]) {
    const model = await edited(`opset 21\n${source}`, after("a", operator, { attributes }));
    assert.equal(attributesOf(model, operator)[0].kind, kind);
    assert.equal(model.graph().opsets[operator.replace(/\.\w+$/, "")], version);
  }
});

test("a domain of the user's own needs its import, and takes attributes of stated kinds", async () => {
  const edits = after("a", "my.Magic", { attributes: { gain: { kind: "float", value: 1 }, count: 1 } });
  await assert.rejects(edited(source, edits), /domain of 'my.Magic' is not imported/);
  const model = await edited(source, [{ kind: "importOpset", domain: "my", version: 3 }, ...edits]);
  assert.deepEqual(
    attributesOf(model, "my.Magic").map(({ kind }) => kind),
    ["float", "int"],
  );
  assert.equal(model.graph().opsets.my, 3);
  await assert.rejects(model.edit({ kind: "importOpset", domain: "my", version: 4 }), /at version 3/);
});

test("what does not fit a signature is refused with its name", async () => {
  for (const [message, operator, attributes] of [
    [/did you mean 'com.microsoft.Gelu'/, "com.microsoft.Gellu"],
    [/would lack an operand: B/, "com.microsoft.BiasGelu"],
    [/no attribute 'alfa'; did you mean 'alpha'/, "com.microsoft.QuickGelu", { alfa: 1 }],
    [/would lack the attribute to/, "Cast"],
    [/choose from none, tanh/, "Gelu", { approximate: "fast" }],
    [/'axis' of Softmax: 0.5 is not a 64-bit integer/, "Softmax", { axis: 0.5 }],
    [/'X' must have the shape \[_,_,_,\.\.\.\]/, "GlobalMaxPool"],
  ]) {
    await assert.rejects(edited(`opset 20\n${source}`, after("a", operator, { attributes })), message);
  }
});

test("a rule imports the domain of what it makes, only if it fires", async () => {
  for (const [made, opsets, expected] of [
    ["com.microsoft.QuickGelu", undefined, { "com.microsoft": 1 }],
    ["my.Magic", { my: 2 }, { my: 2 }],
    ["my.Magic", undefined, {}],
    ["com.microsoft.BiasGelu", undefined, {}],
  ]) {
    const model = await openText(source);
    const rewrite = ({ inputs }, patch) =>
      patch.node(
        made,
        inputs,
        made.endsWith("BiasGelu") ? {} : { alpha: made.startsWith("my") ? { kind: "float", value: 1 } : 1 },
      );
    const { hints } = await model.optimize({ rules: [{ name: "mine", operator: "Neg", opsets, rewrite }] });
    const fired = Object.keys(expected).length > 0;
    assert.deepEqual(model.graph().opsets, { "": model.graph().opsets[""], ...expected }, made);
    assert.equal(hints.length, fired ? 0 : 1, String(hints));
    if (fired) assert.equal(attributesOf(model, made)[0].kind, "float");
  }
});

test("an output's declared type follows the value that takes its place", async () => {
  const removal = { kind: "removeNode", node: "y", bypass: true };
  const summed = "graph(x: f32[n,m]) { a = Neg(x); y = ReduceSum(a, i64[1] {1}); return y: f32[n,1] }";
  assert.match(await textOf(await edited(summed, removal)), /return y: f32\[n,m\]/);

  const unknown = 'opset "my" 1\nopset 20\ngraph(x: f32[n]) { a = my.Magic(x); y = Cast(a) to=i32; return y: i32[n] }';
  await assert.rejects(edited(unknown, removal), /type of the output 'y' is not known/);
  const stated = await edited(unknown, [removal, { kind: "setType", value: "y", type: "f16[n,2]" }]);
  assert.match(await textOf(stated), /return y: f16\[n,2\]/);
});

test("sizes that cannot be inferred are opened when those before them change", async () => {
  const text = 'opset "my" 1\nopset 20\ngraph(x: f32[1,4]) { y = my.Magic(x); return y: f32[1,4] }';
  assert.match(await textOf(await edited(text, after("x", "Relu"))), /return y: f32\[1,4\]/);
  assert.match(
    await textOf(await edited(text, { kind: "setInput", value: "x", type: "f32[2,4]" })),
    /return y: f32\[\?,\?\]/,
  );
});

test("in TFLite, scales follow through moves, and an edit that would change a bias's meaning is refused", async () => {
  const text = `dialect "tflite"
    graph(x: i8[1,2]) {
      given x: i8[1,2] scales=[0.5] zero_points=[1] axis=0
      w = i8[2,2] {1}
      given w: i8[2,2] scales=[0.5] zero_points=[0] axis=0
      b = i32[2] {1}
      given b: i32[2] scales=[0.25] zero_points=[0] axis=0
      a = FULLY_CONNECTED(x, w, b)
      given a: i8[1,2] scales=[2.0] zero_points=[0] axis=0
      y = RESHAPE(a, i32[1] {2})
      given y: i8[2] scales=[2.0] zero_points=[0] axis=0
      return y }`;
  const model = await open(await bytesOf((await (await openText(text)).save({ name: "model.tflite" }))[0].stream()));
  await assert.rejects(model.edit(after("x", "TANH")), /bias whose scale/);
  const wrong = { kind: "setType", value: "new", type: "i8", quantization: { scales: [1], zeroPoints: [0] } };
  await assert.rejects(model.edit([...after("a", "LOGISTIC"), wrong]), /scale 0.00390625 and the zero point -128/);
  await model.edit(after("a", "TANH"));
  assert.deepEqual(model.graph().values.find(({ name }) => name === "y").quantization.scales, [1 / 128]);
});

test("a model lists the operators that an edit can add", async () => {
  const { Conv, Mish, ...others } = (await openText(`opset 13\n${source}`)).operators();
  assert.deepEqual(Conv.inputs, [{ name: "X" }, { name: "W" }, { name: "B", optional: true }]);
  assert.deepEqual(Conv.attributes[0], {
    name: "auto_pad",
    kind: "string",
    default: "NOTSET",
    choices: ["NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"],
  });
  assert.equal(Mish, undefined);
  assert.ok("com.microsoft.Gelu" in others);
});
