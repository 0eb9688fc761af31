import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { catalogue, merge, NetlatheError, open, optimize, UsageError } from "netlathe";

import { assertOptimized, bytesOf, makeSample, readAsFile, root, scratchPath, splitWeights } from "./support.js";

const sample = makeSample();
const bytes = fs.readFileSync(sample);

function identities(count) {
  const nodes = Array.from({ length: count }, (_, i) => `v${i + 1} = Identity(v${i})`).join("\n");
  return Buffer.from(`graph(v0: f32[2]) {\n${nodes}\ny = Relu(v${count})\nreturn y\n}`);
}

test("every kind of input and output gives the same model", async () => {
  const output = scratchPath("out.onnx");
  const { report } = await optimize(sample, { output });
  assertOptimized(sample, output);
  const expected = fs.readFileSync(output);
  assert.deepEqual([report.before.fileBytes, report.after.fileBytes], [bytes.length, expected.length]);

  const offsetView = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const withOthers = [new File(["{}"], "config.json"), readAsFile(sample)];
  for (const input of [offsetView, new Uint8Array(bytes).buffer, new Blob([bytes]), withOthers, sample]) {
    const { files } = await optimize(input);
    assert.equal(files.length, 1);
    assert.equal(files[0].name, input === sample || input === withOthers ? "sample.onnx" : "model.onnx");
    assert.equal(files[0].size, expected.length);
    assert.deepEqual(await bytesOf(await files[0].blob()), expected);
    assert.deepEqual(await bytesOf(files[0].stream()), expected);
  }
});

test("a model comes with its data file", async () => {
  const model = makeSample("weights.bin");
  const data = readAsFile(path.join(path.dirname(model), "weights.bin"));
  const output = scratchPath("result.onnx");
  for (const file of (await optimize([data, readAsFile(model)], { name: "result.onnx" })).files) {
    await fs.promises.writeFile(path.join(path.dirname(output), file.name), file.stream());
  }
  assertOptimized(model, output);
  await assert.rejects(optimize(readAsFile(model)), /weights.bin.* missing/);
});

test("the result refers to the weights in the input's Blob", async (t) => {
  const file = readAsFile(sample);
  const { files } = await optimize(file);
  const slice = t.mock.method(file, "slice");
  await files[0].blob();
  assert.deepEqual(
    slice.mock.calls.map((call) => call.result.size),
    [256 * 256 * 4],
  );
});

test("every missing data file is named", async () => {
  const text = "graph(x: f32[2,32]) { a = MatMul(x, f32[32,32] random); y = MatMul(a, f32[32,32] random); return y }";
  const model = scratchPath("model.onnx");
  await (await open(Buffer.from(text))).save({ output: model });
  splitWeights(model);
  await assert.rejects(optimize(readAsFile(model)), /the data file '[^']+' is missing.*\. Also missing: '[^']+'$/);
});

test("making a Blob reports progress, and can be aborted", async () => {
  const [file] = (await optimize(bytes)).files;
  const fractions = [];
  await file.blob({ onProgress: ({ fraction }) => fractions.push(fraction) });
  assert.deepEqual([fractions[0], fractions.at(-1)], [0, 1]);
  const controller = new AbortController();
  await assert.rejects(file.blob({ onProgress: () => controller.abort(), signal: controller.signal }), {
    name: "AbortError",
  });
});

test("options reach the optimizer", async () => {
  const options = { inputShape: { "x:0": [1, "steps", null] }, inputValue: { scale: 2n }, keep: ["copy"] };
  const { files } = await optimize(bytes, { ...options, exact: undefined, name: "graph.txt" });
  const text = await (await files[0].blob()).text();
  assert.match(text, /f32\[1, ?steps, ?256\]/);
  assert.equal(text.match(/Identity/g).length, 1);
  assert.doesNotMatch(text, /scale: f32/);
});

test("wrong usage and bad input are told apart", async () => {
  for (const [input, options, type, message] of [
    [bytes, { exat: true }, UsageError, /did you mean 'exact'/],
    [bytes, { exact: "yes" }, UsageError, /exact takes true or false/],
    [bytes, { stopAfter: -1 }, UsageError, /whole number/],
    [bytes, { skip: [1] }, UsageError, /array of strings/],
    [bytes, { inputShape: { scale: [NaN, 1, 1] } }, UsageError, /not a size/],
    [bytes, { name: "model.bin" }, UsageError, /picks no format/],
    [42, {}, UsageError, /must be bytes/],
    [[], {}, UsageError, /empty/],
    [[readAsFile(sample), new File([bytes], "other.onnx")], {}, UsageError, /one model/],
    [bytes.subarray(0, 999), {}, NetlatheError, /^model: /],
    ["absent.onnx", {}, NetlatheError, /'absent.onnx': no such file or directory$/],
    [bytes, { output: "absent/out.onnx" }, NetlatheError, /cannot write 'absent\/out.onnx'/],
  ]) {
    await assert.rejects(optimize(input, options), { name: type.name, message });
  }
});

test("an open model keeps its state through failures, and saved files keep theirs", async () => {
  const model = await open(bytes);
  const [original] = await model.save();
  await assert.rejects(model.optimize({ outputs: ["scaled"], skip: ["no-such-rule"] }), UsageError);
  assert.deepEqual([model.format, model.summary().nodes, model.summary().fileBytes], ["onnx", 6, bytes.length]);

  const [first, second] = await Promise.all([model.optimize({ keep: ["copy"] }), model.optimize()]);
  assert.deepEqual([first.after.nodes, second.before.nodes, second.after.nodes], [4, 4, 3]);
  assert.equal(model.summary().fileBytes, undefined);
  assert.equal((await open(await original.blob())).summary().nodes, 6);
});

test("progress rises, and aborting leaves the model as it was", async () => {
  const model = await open(identities(20000));
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  await assert.rejects(model.optimize({ signal: controller.signal }), { name: "AbortError" });
  assert.equal(model.summary().nodes, 20001);

  const fractions = [];
  await model.optimize({ onProgress: ({ fraction }) => fractions.push(fraction) });
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
  assert.ok(fractions[0] < 1 && fractions.at(-1) === 1);
  assert.equal(model.summary().nodes, 1);
});

test("an input that is written to meanwhile gives no bytes", async () => {
  const sample = makeSample();
  const { files } = await optimize(sample);
  fs.appendFileSync(sample, "more");
  await assert.rejects(bytesOf(files[0].stream()), /was changed while/);
});

test("aborting a write leaves no file", async () => {
  const output = scratchPath("out.onnx");
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "write" && controller.abort();
  await assert.rejects(optimize(bytes, { output, onProgress, signal: controller.signal }), { name: "AbortError" });
  assert.deepEqual(fs.readdirSync(path.dirname(output)), []);
});

test("the types and the catalogue list the same options", async () => {
  const types = fs.readFileSync(`${root}/wasm/dist/options.d.ts`, "utf8");
  const [declaration] = types.match(/interface OptimizeOptions {.*?\n}/s);
  const typed = [...declaration.matchAll(/^ {4}(\w+)\?:/gm)].map((match) => match[1]);
  const { options, passes, transforms } = await catalogue();
  assert.deepEqual(
    typed,
    options.flatMap(({ name, offName }) => (offName ? [name, offName] : [name])),
  );
  assert.ok(passes.some((pass) => pass.rules.length > 0));
  assert.ok(transforms.some(({ name }) => name === "fp16"));
});

test("two models are joined, and optimized as one", async () => {
  const first = Buffer.from("graph(x: f32[2]) { h = Neg(x); return h: f32[2] }");
  const second = Buffer.from("graph(v: f32[2]) { w = Neg(v); y = Exp(w); return y: f32[2] }");
  const { report } = await merge(first, second, { connect: { h: "v" } });
  assert.deepEqual(report.after.operators, { Exp: 1 });
  assert.deepEqual(
    [report.inputs, report.outputs].flat().map(({ name }) => name),
    ["x", "y"],
  );
  await assert.rejects(merge(first, second, { connect: { absent: "v" } }), /'absent'/);
});
