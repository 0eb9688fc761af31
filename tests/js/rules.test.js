import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { NetlatheError, optimize, UsageError } from "netlathe";

import { assertOptimized, makeSample, openText, scratchPath, textOf } from "./support.js";

const spelledOut = `graph(x: f32[n,2]) {
  size = Abs(x); sum = Add(size, f32[] {1}); y = Div(x, sum) @name("divide"); return y }`;

const softsign = {
  name: "softsign",
  operator: "Div",
  rewrite({ inputs: [x, sum] }, patch) {
    const [size, one] = sum.producer?.operator === "Add" ? sum.producer.inputs : [];
    const matches = one?.elements?.[0] === 1 && size.producer?.operator === "Abs" && size.producer.inputs[0] === x;
    return matches && patch.node("Softsign", [x]);
  },
};
const ruleFor = (operator, rewrite, more) => ({ name: "mine", operator, rewrite, ...more });

async function rewritten(text, options) {
  const model = await openText(text);
  const report = await model.optimize(options);
  return { model, report, text: await textOf(model) };
}

test("a rule rewrites, is checked on request, and shows in the report and the changes", async () => {
  const { model, report, text } = await rewritten(spelledOut, { rules: [softsign], checkRewrites: true });
  assert.match(text, /y = Softsign\(x\) @name\(divide\)\s+return/);
  assert.deepEqual([report.rules, report.checks.checked, report.hints], [{ softsign: 1 }, 1, []]);
  assert.equal(report.passes.find(({ name }) => name === "user-rules").rewrites, 1);
  assert.deepEqual(model.changes().rules, [{ rule: "softsign", count: 1, before: [0, 1, 2], after: [0] }]);
});

test("passes, skip, exact and keep apply to it", async () => {
  const source = spelledOut.replace("size = Abs(x)", "copy = Identity(x); size = Abs(copy)");
  for (const [options, nodes] of [
    [{}, 1],
    [{ passes: ["clean-up"] }, 1],
    [{ passes: ["softsign"] }, 4],
    [{ skip: ["softsign"] }, 3],
    [{ exact: true }, 3],
    [{ exact: true, rules: [{ ...softsign, exact: true }] }, 1],
    [{ keep: ["sum"] }, 3],
    [{ keep: ["divide"] }, 3],
  ]) {
    const { report } = await rewritten(source, { rules: [softsign], ...options });
    assert.equal(report.after.nodes, nodes, JSON.stringify(options));
  }
});

test("a rule reads attributes, types, sizes and constants", async () => {
  const seen = [];
  const read = ({ name, operator, attributes, inputs: [x, w, bias], outputs: [y] }) => {
    seen.push([name, operator, attributes, bias, x.shape, x.uses, x.producer, x.weight(), y.type, y.shape]);
    seen.push([w.elements, w.weight().shape, new Float32Array(w.weight().bytes.buffer)[17]]);
  };
  const source = `graph(x: f32[n,2]) { y = Gemm(x, f32[9,2] {0.5}) @name("g") transB=1 alpha=0.1; return y, x }`;
  await rewritten(source, { rules: [ruleFor("Gemm", read)], passes: ["mine"] });
  assert.deepEqual(seen, [
    ["g", "Gemm", { transB: 1, alpha: 0.1 }, undefined, ["n", 2], 2, undefined, undefined, "f32", ["n", 9]],
    [undefined, [9, 2], 0.5],
  ]);
});

const applied = [
  [
    "graph(x: f32[4]) { a, b = Split(x) num_outputs=2; y = Sub(a, b); return y }",
    ruleFor("Split", ({ inputs: [x, lengths] }, patch) => {
      const halves = { type: "i64", shape: [2], bytes: BigInt64Array.of(2n, 2n) };
      return !lengths && patch.node("Split", [x, patch.constant(halves)], { axis: 0, num_outputs: undefined }, 2);
    }),
    /i64\[2\] \{2\}[^]*a, b = Split\(x, \S+\) axis=0/,
  ],
  [
    "graph(x: f32[4]) { a = my.Swish(x); y = Neg(a); return y }",
    ruleFor("my.Swish", ({ inputs: [x] }, patch) => patch.node("Mul", [x, patch.node("Sigmoid", [x])])),
    /\{\s+\S+ = Sigmoid\(x\)\s+a = Mul\(x, \S+\)\s+y = Neg\(a\)/,
  ],
  [
    "graph(x: f32[4]) { y = Softsign(x); return y }",
    ruleFor(
      "Softsign",
      ({ inputs: [x] }, patch) => {
        const one = patch.constant({ type: "f32", shape: [], elements: [1] });
        return patch.node("Div", [x, patch.node("Add", [patch.node("Abs", [x]), one])]);
      },
      { grows: true },
    ),
    /Abs[^]*Add[^]*y = Div/,
  ],
  [
    `graph(x: f32[2], c: bool[]) {
      y = If(c) then_branch=graph() { t = Sin(x); return t } else_branch=graph() { e = Tan(x); return e }; return y }`,
    ruleFor(["Sin", "Tan"], ({ inputs }, patch) => patch.node("Elu", inputs, { alpha: 2 })),
    /t = Elu\(x\) alpha=2\.0[^]*e = Elu/,
  ],
  [
    `dialect "tflite"
    graph(x: i8[2]) {
      given x: i8[2] scales=[0.5] zero_points=[0] axis=0
      y = MAXIMUM(x, x)
      given y: i8[2] scales=[0.25] zero_points=[1] axis=0
      return y
    }`,
    ruleFor("MAXIMUM", ({ inputs: [x] }, patch) => x.quantization.scales[0] === 0.5 && patch.node("QUANTIZE", [x]), {
      exact: true,
    }),
    /y = QUANTIZE\(x\)[^]*y: i8\[2\] scales=\[0.25\]/,
  ],
];

test("rules make constants and several results, lower unknown operators, and work in subgraphs and TFLite", async () => {
  for (const [source, rule, expected] of applied) {
    const { text, report } = await rewritten(source, { rules: [rule], passes: ["mine"] });
    assert.deepEqual(report.hints, []);
    assert.match(text, expected);
  }
});

const refused = [
  [/would leave more nodes/, (x, patch) => patch.node("Neg", [patch.node("Cos", [x])])],
  [/another element type or shape/, (x, patch) => patch.node("Cast", [x], { to: 7 })],
  [/another element type or shape/, (x, patch) => patch.node("Transpose", [x])],
  [/no operator 'Cosine'/, (x, patch) => patch.node("Cosine", [x])],
  [/new 'Add' would lack an operand/, (x, patch) => patch.node("Add", [x])],
  [/new 'Not' cannot take f32\[2,3000\]/, (x, patch) => patch.node("Not", [x])],
  [/new 'MatMul' cannot take/, (x, patch) => patch.node("MatMul", [x, x])],
  [/store more data/, (_, patch) => patch.constant({ type: "f32", shape: [2, 3000], bytes: new Float32Array(6000) })],
];

test("a refused patch leaves its node, and one hint says why", async () => {
  const source = "graph(x: f32[2,3000], z: f32[2,3000]) { a = Sin(x); b = Sin(z); c = Identity(b); return a, c }";
  for (const [reason, draft] of refused) {
    const rules = [ruleFor("Sin", (node, patch) => draft(node.inputs[0], patch))];
    const { report } = await rewritten(source, { rules });
    assert.deepEqual(report.after.operators, { Sin: 2 });
    assert.equal(report.hints.length, 1);
    assert.match(report.hints[0], /^The rule 'mine' was refused at Sin .* and 1 more: /);
    assert.match(report.hints[0], reason);
  }
});

let stale;
const broken = [
  [/failed at Sin .*: Cannot read properties of undefined/, (node) => node.inputs[0].producer.inputs],
  [/it returned 7, and not a value of this call/, () => 7],
  [/it returned "x", and not a value/, () => "x"],
  [/it returned another object/, (node) => node],
  [/it returned a promise/, () => Promise.reject(new Error("late"))],
  [/it returned 2 values for 1/, ({ inputs: [x] }) => [x, x]],
  [/gives nothing for result 0/, () => []],
  [/operand of Neg is a result that is being replaced/, (node, patch) => patch.node("Neg", node.outputs)],
  [/patch.node takes/, (node, patch) => patch.node("Neg", node.inputs[0])],
  [/Elu has no attribute 'beta'/, (node, patch) => patch.node("Elu", node.inputs, { beta: 1 })],
  [/has 2 elements, not 1/, (_, patch) => patch.constant({ type: "f32", shape: [2], elements: [1] })],
  [/malformed/, (_, patch) => patch.constant(1)],
  [/not a value of this call/, (node) => (stale ? stale : void (stale = node.inputs[0]))],
  [/never stops/, (node, patch) => patch.node("Sin", node.inputs)],
  [/never stops/, (node, patch) => patch.node("Sin", [patch.node("Sin", node.inputs)])],
  // The built-in rules take these away again.
  [/never stops/, ({ inputs: [x] }, patch) => !x.producer && patch.node("Sin", [patch.node("Identity", [x])])],
];

test("a rule that throws, returns nonsense or never stops is named, and the model stays as it was", async () => {
  const model = await openText("graph(x: f32[2]) { a = Sin(x); b = Identity(a); y = Abs(b); return y }");
  const before = await textOf(model);
  for (const [message, rewrite] of broken) {
    await assert.rejects(model.optimize({ rules: [ruleFor("Sin", rewrite, { grows: true })] }), (error) => {
      assert.match(error.message, /^model: the rule 'mine' [^\n]*$/);
      assert.match(error.message, message);
      return error.name === NetlatheError.name;
    });
  }
  const cause = new RangeError("two\nlines");
  const throws = () => {
    throw cause;
  };
  await assert.rejects(model.optimize({ rules: [ruleFor("Sin", throws)] }), { cause, message: /two\\x0alines/i });
  const wrong = ruleFor("Sin", (node, patch) => patch.node("Cos", node.inputs));
  await assert.rejects(model.optimize({ rules: [wrong], checkRewrites: true }), /'mine' changes the result/);
  assert.equal(await textOf(model), before);
  assert.equal((await model.optimize()).after.nodes, 2);
});

test("what is not a rule is a usage error", async () => {
  const model = await openText(spelledOut);
  const unfit = [{ name: "a b" }, { name: "clean-up" }, { operator: [] }, { operator: 1 }, { rewrite: undefined }];
  for (const rules of [softsign, [null], [softsign, softsign], ...unfit.map((part) => [{ ...softsign, ...part }])]) {
    await assert.rejects(model.optimize({ rules }), UsageError);
  }
});

test("a module is given by its URL or path, and ONNX Runtime confirms its work", async () => {
  const [sample, module, output] = [makeSample(), scratchPath("my rules.mjs"), scratchPath("out.onnx")];
  const rule = `{ name: "swap", operator: "Mul", rewrite: ({ inputs: [a, b] }, patch) =>
    b.name === "scale" && patch.node("Mul", [b, a]) }`;
  fs.writeFileSync(module, `export default [${rule}];`);
  for (const address of [pathToFileURL(module), pathToFileURL(module).href, path.relative(".", module)]) {
    const { report } = await optimize(sample, { output, rules: [address], passes: ["clean-up"] });
    assert.equal(report.rules.swap, 1);
  }
  assertOptimized(sample, output);
  await assert.rejects(optimize(sample, { rules: ["lost.mjs"] }), /^NetlatheError: cannot import the rules of lost/);
  fs.writeFileSync(`${module}.mjs`, "export const rules = [];");
  await assert.rejects(optimize(sample, { rules: [`${module}.mjs`] }), /default export of .* is not a rule/);
});
