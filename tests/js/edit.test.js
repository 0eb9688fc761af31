import assert from "node:assert/strict";
import { test } from "node:test";

import { NetlatheError, open, UsageError } from "netlathe";

import { assertOptimized, makeSample, openText, scratchPath, textOf } from "./support.js";

const source = `graph(x: f32[n,2], flag: bool[]) {
  w = f32[2,3] {1, 2, 3, 4, 5, 0}
  a = Identity(x) @name("copy")
  b = MatMul(a, w) @name("product")
  y = LeakyRelu(b) @name("leak") alpha=0.1
  z = If(flag) then_branch=graph() { t = Neg(b); return t } else_branch=graph() { t = Abs(b); return t }
  return y: f32[n,3], z: f32[n,3]
}`;

const floats = (shape, elements) => ({ type: "f32", shape, elements });

test("a snapshot has nodes, symbolic types, attributes, subgraphs and weights", async () => {
  const model = await openText(source);
  const { graphs, nodes, values, fault } = model.graph();
  assert.equal(fault, undefined);
  const main = nodes.filter(({ graph }) => graph === 0);
  assert.deepEqual(
    main.map(({ operator }) => operator),
    ["Identity", "MatMul", "LeakyRelu", "If"],
  );
  assert.deepEqual(values[nodes[1].outputs[0]], { name: "b", kind: "result", type: "f32[n,3]", producer: 1 });
  const weight = { name: "w", kind: "constant", type: "f32[2,3]", bytes: 24, elements: [1, 2, 3, 4, 5, 0] };
  assert.deepEqual(values[nodes[1].inputs[1]], weight);
  assert.deepEqual(nodes[2].attributes, [{ name: "alpha", kind: "float", value: 0.1 }]);
  const [branch] = nodes[3].attributes[0].value;
  assert.equal(graphs[branch].owner, 3);
  assert.deepEqual(nodes.find(({ graph }) => graph === branch).inputs, nodes[1].outputs);

  assert.deepEqual([...new Float32Array(model.weight("w").bytes.buffer)], weight.elements);
  const { zeros, finite } = model.weightStatistics(nodes[1].inputs[1]);
  assert.deepEqual([zeros, finite.min, finite.max, finite.mean], [1, 0, 5, 2.5]);
  assert.ok(Math.abs(finite.deviation - Math.sqrt(35 / 12)) < 1e-12);
  assert.equal(
    finite.histogram.reduce((a, b) => a + b),
    6,
  );
  assert.throws(() => model.weight("b"), /'b' is not a weight/);
});

test("statistics cover a weight of many pieces", async () => {
  const model = await openText("graph() { w = i4[600001] {-3}; return w }");
  const { count, finite } = model.weightStatistics("w");
  assert.deepEqual([count, finite.mean, finite.deviation, finite.histogram[0]], [600001, -3, 0, 600001]);
});

test("a broken model has a snapshot, and an edit can mend it", async () => {
  const model = await openText("graph(x: f32[2]) { y = Add(x, lost); return y: f32[2] }");
  assert.match(model.graph().fault, /undefined value 'lost'/);
  await model.edit({ kind: "setWeight", value: "lost", tensor: floats([], [1]) });
  assert.equal(model.graph().fault, undefined);
});

test("changes tie the snapshots before and after together", async () => {
  const model = await openText(`graph(x: f32[2,3,4]) {
    r = Relu(x); a = Transpose(r) perm=[1,0,2]; y = Transpose(a) perm=[0,2,1]; return y }`);
  assert.equal(model.changes(), undefined);
  await model.optimize({ passes: ["transpose-chain"] });
  const { rules, origins } = model.changes();
  assert.deepEqual(rules, [{ rule: "transpose-chain", count: 1, before: [1, 2], after: [1] }]);
  assert.equal(origins[0], 0);
  assert.ok([1, 2].includes(origins[1]));
  await model.undo();
  assert.equal(model.changes(), undefined);
});

const accepted = [
  [/@name\(linear\)/, { kind: "renameNode", node: "b", name: "linear" }],
  [/Neg\(hidden\)/, { kind: "renameValue", value: "b", name: "hidden" }],
  [/MatMul\(x, w\)/, { kind: "removeNode", node: "copy", bypass: true }],
  [/y = MatMul[^]*Neg\(y\)/, { kind: "removeNode", node: "leak", bypass: true }],
  [/MatMul\(x, w\)/, { kind: "setOperand", node: 1, index: 0, value: "x" }],
  [/alpha=2\.0/, { kind: "setAttribute", node: "leak", name: "alpha", value: 2 }],
  [/leak\)\n/, { kind: "setAttribute", node: "leak", name: "alpha", value: null }],
  [/return y: f32\[n,1\]/, { kind: "setWeight", value: "w", tensor: floats([2, 1], [7, -Infinity]) }],
  [/\{7, 8\}/, { kind: "setWeight", value: "w", tensor: { type: "f32", shape: [2, 1], bytes: Float32Array.of(7, 8) } }],
  [/return y: f32\[5,3\]/, { kind: "setInput", value: "x", type: "f32[5,2]" }],
  [/, a: f32\[n,2\]\n/, { kind: "addOutput", value: "a" }],
  [/\(b: f32\[n,3\]\) \{\s+y = LeakyRelu.*\s+return/, { kind: "extract", inputs: ["b"], outputs: ["y"] }],
  [
    /\(x: f32\[n,2\]\)/,
    { kind: "removeOutput", value: "z" },
    { kind: "removeNode", node: "z" },
    { kind: "removeValue", value: "flag" },
  ],
  [
    /s = Softmax\(a\) axis=0\s+b = MatMul\(s, w\)/,
    { kind: "addNode", operator: "Softmax", inputs: ["a"], outputs: ["s"], attributes: { axis: 0 } },
    { kind: "replaceUses", value: "a", with: "s" },
  ],
  [
    /y = Tanh\(b\)/,
    { kind: "removeNode", node: "leak" },
    { kind: "addNode", operator: "Tanh", inputs: ["b"], outputs: ["y"] },
  ],
];

test("each edit does what it says, and undo takes it back with the same ids", async () => {
  const model = await openText(source);
  const [text, snapshot, summary] = [await textOf(model), model.graph(), model.summary()];
  for (const [expected, ...edits] of accepted) {
    await model.edit(edits);
    assert.match(await textOf(model), expected);
    assert.equal(await model.undo(), true);
    assert.deepEqual([await textOf(model), model.graph(), model.summary()], [text, snapshot, summary]);
  }
  assert.equal(await model.undo(), false);
});

const refused = [
  [/reads the undefined value 'a'/, { kind: "removeNode", node: "copy" }],
  [/cycle/, { kind: "setOperand", node: "copy", index: 0, value: "y" }],
  [/already a value 'x'/, { kind: "renameValue", value: "a", name: "x" }],
  [/already a value 't'/, { kind: "renameValue", value: "a", name: "t" }],
  [/several values are called 't'/, { kind: "renameValue", value: "t", name: "u" }],
  [/already a node 'leak'/, { kind: "renameNode", node: "copy", name: "leak" }],
  [/no node 99/, { kind: "removeNode", node: 99 }],
  [/no value 't'/, { kind: "setOperand", node: "leak", index: 0, value: "t" }],
  [/MatMul 'product' would lack/, { kind: "setOperand", node: "product", index: 1, value: null }],
  [/cannot take f32\[n,2\], f32\[3\]/, { kind: "setWeight", value: "w", tensor: floats([3], [1, 2, 3]) }],
  [/cannot take i64\[n,2\]/, { kind: "setInput", value: "x", type: "i64[n,2]" }],
  [/cannot take f32\[n,2\], f32\[n,3\]/, { kind: "addNode", operator: "Add", inputs: ["x", "y"], outputs: ["s"] }],
  [/no operator 'Nope'/, { kind: "addNode", operator: "Nope", inputs: [], outputs: ["s"] }],
  [/no attribute 'beta'/, { kind: "setAttribute", node: "leak", name: "beta", value: 1 }],
  [/holds a graph/, { kind: "setAttribute", node: "z", name: "then_branch", value: null }],
  [/has 6 elements, not 1/, { kind: "setWeight", value: "w", tensor: floats([2, 3], [1]) }],
  [/8 bytes, not 1/, { kind: "setWeight", value: "w", tensor: { type: "f32", shape: [2], bytes: new Uint8Array(1) } }],
  [/not a type/, { kind: "setInput", value: "x", type: "f32[" }],
  [/still in use/, { kind: "removeValue", value: "w" }],
  [/no output/, { kind: "removeOutput", value: "y" }, { kind: "removeOutput", value: "z" }],
];

test("an edit that would break the graph is refused with the reason, and changes nothing", async () => {
  const model = await openText(source);
  const text = await textOf(model);
  for (const [message, ...edits] of refused) {
    await assert.rejects(model.edit(edits), { name: NetlatheError.name, message }, String(message));
  }
  for (const edit of [{ kind: "rename" }, { kind: "removeNode" }, { kind: "removeNode", node: -1 }, null]) {
    await assert.rejects(model.edit(edit), UsageError);
  }
  assert.equal(await textOf(model), text);
  assert.equal(await model.undo(), false);
});

test("an edit reports progress, and an abort at any point leaves the model as it was", async () => {
  const model = await openText(source);
  const rename = { kind: "renameValue", value: "b", name: "hidden" };
  for (const last of [0, 1]) {
    const controller = new AbortController();
    const onProgress = ({ stage, fraction }) => stage === "edit" && fraction === last && controller.abort();
    await assert.rejects(model.edit(rename, { onProgress, signal: controller.signal }), { name: "AbortError" });
    assert.equal(await model.undo(), false);
  }
  await assert.rejects(model.plan({ signal: AbortSignal.abort() }), { name: "AbortError" });
  await model.edit(rename, { signal: new AbortController().signal });
  assert.match(await textOf(model), /hidden = MatMul/);
});

test("ONNX Runtime confirms a model that is edited, optimized and saved", async () => {
  const sample = makeSample();
  const model = await open(sample);
  const [value] = model.graph().graphs[0].inputs;
  await model.edit([
    { kind: "addNode", operator: "Identity", inputs: [value], outputs: ["copied"] },
    { kind: "replaceUses", value, with: "copied" },
  ]);
  assert.equal((await model.optimize()).before.nodes, 7);
  const output = scratchPath("edited.onnx");
  await model.save({ output });
  assertOptimized(sample, output);
});
