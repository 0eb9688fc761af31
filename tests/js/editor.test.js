import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { open } from "netlathe";

import { openText, scratchPath, textOf } from "./support.js";
import {
  assertAccessible,
  click,
  context,
  converted,
  give,
  page,
  save,
  select,
  site,
  startAt,
  textFile,
  type,
} from "./tab.js";

startAt("editor/");

const source = `graph(x: f32[n,2]) {
  w = f32[2,3] {1, 2, 3, 4, 5, 6}
  a = Neg(x); b = Sin(a); c = MatMul(b, w); d = LeakyRelu(c) alpha=0.1; y = Cast(d) to=i32
  return y: i32[n,3] }`;

const idle = () => page.locator("#panel[aria-busy=false] h2").waitFor();
const saved = async () => textOf(await open(await save(page.locator("#save"))));
const refusal = (text) => page.getByRole("alert").getByText(text).waitFor();

async function load(file) {
  await page.locator("#open").setInputFiles(file);
  await page.getByText(/^\d+ nodes?\./).waitFor();
}

async function choose(operator) {
  await idle();
  await select("#graph", operator);
  await page.locator("#panel h2", { hasText: operator }).waitFor();
}

async function addAfter(node, operator, fields = {}) {
  await choose(node);
  await click("Add a node after it");
  for (const [label, text] of Object.entries({ Operator: operator, ...fields })) {
    await page.getByLabel(label, { exact: true }).fill(text);
  }
  await click("Add");
}

test("names, types, attributes, weights and links are edited, undone and redone from the screen", async () => {
  await assertAccessible();
  await load(textFile(source));
  await type("Name of input 1", "image");
  await type("Sizes of image", "4x2");
  await type("Name of output 1", "scores");
  await choose("LeakyRelu");
  await type("Name of the node", "leak");
  await type("alpha", "2");
  await choose("Cast");
  await page.getByLabel("to", { exact: true }).selectOption("f16");
  await choose("MatMul");
  await assertAccessible();
  await page.getByLabel("Values of w").fill("6 5 4 3 2 1");
  await type("A", "a");
  const edited = await saved();
  for (const part of [
    /image: f32\[4,2\]/,
    /\{6, 5, 4, 3, 2, 1\}/,
    /MatMul\(a, w\)/,
    /@name\(leak\) alpha=2\.0/,
    /return scores: f16\[4,3\]/,
  ]) {
    assert.match(edited, part);
  }
  for (let step = 0; step < 8; ++step) await click("Undo");
  assert.equal(await saved(), await textOf(await openText(source)));
  for (let step = 0; step < 8; ++step) await page.keyboard.press("Control+y");
  assert.equal(await saved(), edited);
});

test("a refused edit says why, and can be held until the next one mends it", async () => {
  await load(textFile(source));
  await type("Sizes of x", "n,1");
  await click("Change only the input");
  await refusal("MatMul of 'c' cannot take f32[n,1], f32[2,3]");
  await click("Hold it, and mend this with the next edit");
  await choose("MatMul");
  await type("B", "f32[1,3] {7, 8, 9}");
  assert.match(await saved(), /x: f32\[n,1\][^]*\{7, 8, 9\}/);
});

test("a model is rewritten for another batch, or for another type of input", async () => {
  await load(textFile("graph(x: f32[1,2,3]) { a = Reshape(x, i64[2] {1, -1}); y = Sin(a); return y }"));
  await type("Sizes of x", "batch,2,3");
  await idle();
  await page.getByLabel("Type of x").selectOption("u8");
  await click("Convert it with a Cast");
  assert.match(await saved(), /x: u8\[batch,2,3\][^]*Cast[^]*return y: f32\[batch,6\]/);
});

test("Remove applies once, to the node that the user saw, and the view keeps its place", async () => {
  await load(textFile(source));
  await choose("Neg");
  await click("Zoom in");
  const boundsOf = (node) => page.locator("#graph").evaluate((view, id) => view.boundsOf(id).toJSON(), node);
  const before = await boundsOf(0);
  await addAfter("Neg", "Abs");
  await page.locator("#panel h2", { hasText: "Abs" }).waitFor();
  assert.deepEqual(await boundsOf(0), before);

  await page.getByRole("button", { name: "Remove" }).dblclick();
  await choose("Neg");
  await page
    .getByRole("button", { name: "Remove" })
    .evaluate((button) => [button.click(), button.click(), button.click()]);
  assert.match(await saved(), /\n\s+b = Sin\(x\)\s+c = MatMul/);
});

test("an output follows the last node, and a cut ends the model", async () => {
  await load(textFile(source));
  await choose("Cast");
  await click("Remove");
  assert.match(await saved(), /y = LeakyRelu.*\s+return y: f32\[n,3\]/);
  await addAfter("LeakyRelu", "argmax", { axis: "1" });
  assert.match(await saved(), /y = ArgMax\(y_before_ArgMax\) axis=1\s+return y: i64\[n,1\]/);
  await addAfter("Sin", "my.domain.Magic");
  await page.getByLabel("Name of a new attribute").fill("gain");
  await page.getByLabel("Kind of the new attribute").selectOption("float");
  await type("Value of the new attribute", "1");
  await page.getByLabel("gain").waitFor();
  await click("End the model here");
  assert.match(await saved(), /my\.domain 1[^]*Magic\(b\) gain=1\.0[^]*return b_Magic: f32\[\?,\?\]/);
});

test("SOFTMAX after an int8 result gets the scale that its kernel needs", async () => {
  const text = `dialect "tflite"
    graph(x: i8[1,4]) {
      given x: i8[1,4] scales=[0.5] zero_points=[1] axis=0
      y = RELU(x)
      given y: i8[1,4] scales=[0.5] zero_points=[1] axis=0
      return y }`;
  await load(await converted(text, "model.tflite"));
  await addAfter("RELU", "SOFTMAX");
  assert.match(
    await saved(),
    /y = SOFTMAX.* beta=1\.0[^]*given y: i8\[1,4\].*scales=\[0\.00390625\] zero_points=\[-128\]/,
  );
});

test("it saves again after the opened file is overwritten, and warns before unsaved work is lost", async () => {
  const file = scratchPath("model.onnx");
  const large = "graph(x: f32[1,256]) { a = Neg(x); b = Abs(a); y = MatMul(b, f32[256,256] random); return y }";
  fs.writeFileSync(file, (await converted(large, "model.onnx")).buffer);
  const weight = (model) => Buffer.from(model.weight(model.graph().nodes.at(-1).inputs[1]).bytes);
  const original = weight(await open(fs.readFileSync(file)));
  await load(file);
  for (const operator of ["Neg", "Abs"]) {
    await choose(operator);
    await click("Remove");
    await page.getByText("model.onnx (not saved)").waitFor();
    const [question] = await Promise.all([
      page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog)),
      page.locator("#open").setInputFiles(file),
    ]);
    assert.match(question.message(), /not saved/);
    fs.copyFileSync(await save(page.locator("#save")), file);
  }
  const result = await open(file);
  assert.deepEqual([result.summary().nodes, weight(result)], [1, original]);
});

test("the page hands its model to the editor", async () => {
  await page.goto(site.address);
  await give(textFile(source));
  const [editor] = await Promise.all([context.waitForEvent("page"), click("Edit this model")]);
  await editor.getByText("5 nodes.").waitFor();
});
