// Precision, inputs and outputs, and whole folders, from the page's plain choices.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { open, optimize } from "netlathe";

import { drop } from "./browser.js";
import { assertOptimized, bytesOf, makeSample, scratchPath } from "./support.js";
import { assertAccessible, click, converted, downloadAll, figure, finished, give, page, save, type } from "./tab.js";

test("a batch, and the form of inputs and outputs, are set in fields, and give the package's own result", async () => {
  const given = await converted(
    `graph(x: f32[1,3,4,4]) {
      a = Conv(x, f32[2,3,4,4] random); y = Reshape(a, i64[2] {1, 2}); z = Neg(a); return y, z }`,
    "net.onnx",
  );
  await give(given);
  await type("Batch", "4");
  await click("Edit the inputs and outputs");
  await type("New name of x", "frame");
  await page.getByLabel("Type of x").selectOption("uint8");
  await page.getByLabel("Layout of x").selectOption("nhwc");
  await type("Mean of x", "1, 2, 3");
  await page.getByLabel("Last step of y").selectOption("softmax");
  await page.getByLabel("Drop of z").check();
  await finished();
  await page.getByRole("row", { name: "Input x f32[1,3,4,4] u8[4,4,4,3]" }).waitFor();
  await page.getByRole("row", { name: "Output z f32[1,2,1,1] none" }).waitFor();
  assert.match(await page.locator("#python").textContent(), /rename=\{"x": "frame"\}, input_type="x:uint8"/);
  await assertAccessible();

  const { files } = await optimize(given.buffer, {
    inputShape: { x: [4, 3, 4, 4] },
    rename: { x: "frame" },
    inputType: { x: "uint8" },
    inputLayout: { x: "nhwc" },
    inputMean: { x: [1, 2, 3] },
    append: { y: "softmax" },
    unusedOutput: ["z"],
  });
  assert.deepEqual(fs.readFileSync(await downloadAll()), await bytesOf(files[0].stream()));
});

test("quantizing shows each layer's share of the error, and dropped samples measure the whole", async () => {
  const layers =
    'a = MatMul(x, f32[128,128] random) @name("first"); b = Sin(a); y = MatMul(b, f32[128,64] random) @name("last")';
  await give(await converted(`graph(x: f32[n,128]) { ${layers}; return y }`, "net.onnx"));
  await page.getByRole("radio", { name: "int8" }).check();
  await finished();
  assert.match(await figure("File size").locator(".gain").textContent(), /^−[67]\d%$/);
  const panel = page.getByRole("tabpanel", { name: "Quantization" });
  assert.equal(await panel.getByRole("img").locator(".column").count(), 2);
  assert.deepEqual((await panel.getByRole("rowheader").allTextContents()).sort(), ["first", "last"]);
  await assertAccessible();

  const samples = scratchPath("real.npz");
  execFileSync("python", [
    "-c",
    `import numpy as n; n.savez("${samples}", x=n.linspace(-.1, .1, 512, dtype="f").reshape(4, 128))`,
  ]);
  await drop(page, [samples]);
  await figure("Error")
    .getByText(/^[\d.]+%$/)
    .waitFor();
  assert.match(await page.locator("#command").textContent(), /--quantize int8 --inputs-from real.npz$/);
  await page.getByLabel("Fix the ranges of activations").check();
  await finished();
  await panel.getByRole("cell", { name: "int8-static" }).first().waitFor();
});

test("a folder is optimized whole: data files keep their names, and a broken model and other files are copied", async () => {
  const folder = scratchPath("repository");
  fs.mkdirSync(path.join(folder, "onnx"), { recursive: true });
  const sample = makeSample("model.onnx_data", path.join(folder, "onnx/model.onnx"));
  const other = await converted("graph(x: f32[2]) { a = Identity(x); y = Neg(a); return y }", "other.onnx");
  const plain = { "config.json": "{}", "onnx/broken_one.onnx": "no model" };
  for (const [name, content] of Object.entries({ ...plain, "onnx/second.onnx": other.buffer })) {
    fs.writeFileSync(path.join(folder, name), content);
  }
  await drop(page, [folder]);
  const zip = await save(page.getByRole("button", { name: "Download the folder" }));
  await page.getByRole("row", { name: /broken_one.onnx Copied as it is/ }).waitFor();
  await assertAccessible();

  const out = scratchPath(".");
  execFileSync("python", ["-m", "zipfile", "--extract", zip, out]);
  const listing = (top) => fs.readdirSync(top, { recursive: true }).sort();
  assert.deepEqual(listing(out), listing(folder));
  for (const [name, content] of Object.entries(plain))
    assert.equal(fs.readFileSync(path.join(out, name), "utf8"), content);
  assert.equal((await open(path.join(out, "onnx/second.onnx"))).summary().nodes, 1);
  assertOptimized(sample, path.join(out, "onnx/model.onnx"));
});
