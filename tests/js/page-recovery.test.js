// The page loses no setting, click or focus, and says what to do when something is wrong.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { drop } from "./browser.js";
import { makeSample, scratchPath } from "./support.js";
import { click, converted, finished, give, page, save, select, site, textFile, type } from "./tab.js";

const dynamic = "graph(x: f32[n,3,h,w]) { a = Identity(x); y = Relu(a); return y }";
const command = async () => (await page.locator("#command").textContent()).split(" ").slice(4).join(" ");
const download = () => page.locator("#downloads a");
const alert = (text) => page.getByRole("alert").getByText(text).waitFor();

test("the settings of a shared address apply as written, also in a tab that has a model", async () => {
  await click("Try a sample");
  await finished();
  await page.goto(`${site.address}#fp16=false&exact=1&inputShape=x:2&input-shape=z:2&skip=no-ops&colour=red`);
  await alert("has no input 'x'");
  await page.locator("#files").setInputFiles(textFile("graph(x: f32[n], z: f32[m]) { y = Add(x, z); return y }"));
  await download().waitFor();
  assert.equal(await command(), "--input-shape 'x:2 z:2' --skip no-ops --exact");
  await page.getByText("The address sets 'colour'").waitFor();
  await page.goto(`${site.address}#fp16=maybe`);
  await alert("--fp16 is on or off, and cannot be 'maybe'");
});

test("a click on Download right after typing gives the new result, and sizes are read as by the command", async () => {
  await give(textFile(dynamic));
  await page.getByLabel("n", { exact: true }).fill("1x3x224x224");
  assert.match(fs.readFileSync(await save(download()), "utf8"), /x: f32\[1,3,224,224\]/);
  await type("h", "[2, 3, 32, 64]");
  assert.equal(await command(), "--input-shape x:2,3,32,64");
  await type("Input shape", "[4, 3, 8, 8]");
  await type("w", "16");
  assert.equal(await command(), "--input-shape x:4,3,8,16");
  for (const [text, message] of Object.entries({
    "2x2": "takes one size, or all 4 of x",
    1.5: "'1.5' is not a size",
  })) {
    await type("w", text);
    await alert(message);
  }
  assert.equal(await command(), "--input-shape x:4,3,8,16");
});

test("a setting that fails on the next model is shown in a narrow window, and can be cleared", async () => {
  await page.setViewportSize({ width: 1000, height: 600 });
  await give(textFile(dynamic));
  await page.getByText("Conversions", { exact: true }).click();
  await type("Opset", "18");
  await finished();
  await page
    .locator("#files")
    .setInputFiles(await converted('dialect "tflite"\ngraph(x: f32[2]) { y = NEG(x); return y }', "m.tflite"));
  await alert(/opset/i);
  await page.locator("#python").scrollIntoViewIfNeeded();
  const { y, height } = await page.locator("#error").boundingBox();
  assert.ok(y >= 0 && y + height <= 600, `the error is at ${y}`);
  await click("Clear --opset 18");
  await finished();
});

test("data files may come early, late or wrong, and a file that changes on disk is named", async () => {
  const sample = makeSample("weights.bin");
  const weights = path.join(path.dirname(sample), "weights.bin");
  const [other, short] = [scratchPath("other.bin"), scratchPath("weights.bin")];
  for (const file of [other, short]) fs.writeFileSync(file, "?");

  await drop(page, [weights]);
  await page.getByText("drop its model now").waitFor();
  await drop(page, [sample]);
  await page.locator("[data-state=done]").waitFor();
  await drop(page, [other]);
  await alert("sample.onnx stays open: it does not need other.bin");
  await drop(page, [short]);
  await page.getByText("Drop the right data file").waitFor();
  await drop(page, [other]);
  await alert("The model does not ask for other.bin");
  await drop(page, [weights]);
  await page.locator("[data-state=done]").waitFor();

  await page.getByLabel("Save as", { exact: true }).selectOption("json");
  await finished();
  fs.utimesSync(weights, 1, 1);
  await download().click();
  await alert("weights.bin has been changed");
  await drop(page, [sample, weights]);
  await page.getByRole("link", { name: "Download sample.optimized.json" }).waitFor();
});

test("only a node of the main graph offers a cut, and the inputs and outputs follow one", async () => {
  await give(
    textFile(`graph(x: f32[n,4], c: bool[]) {
      a = Relu(x); b = Sin(a)
      y = If(c) then_branch=graph() { t = Neg(b); return t } else_branch=graph() { e = Abs(b); return e }
      return y }`),
  );
  await select("#before", "Neg");
  await page.getByRole("button", { name: "Protect it" }).waitFor();
  assert.equal(await page.getByRole("button", { name: /the model (after|here)/ }).count(), 0);
  for (const [node, name] of Object.entries({ Relu: "Start the model after it", Sin: "End the model here" })) {
    await select("#before", node);
    await click(name);
  }
  await page.getByRole("tab", { name: "Inputs and outputs" }).click();
  await type("Sizes of a", "2x4");
  await finished();
  const rows = await page.locator("#ports tbody tr").evaluateAll((all) =>
    all.map((row) =>
      [...row.cells]
        .slice(0, 4)
        .map((cell) => cell.textContent)
        .join(" "),
    ),
  );
  assert.deepEqual(rows, [
    "Input x f32[n,4] none",
    "Input c bool[] none",
    "Input a none f32[2,4]",
    "Output y f32[n,4] none",
    "Output b none f32[2,4]",
  ]);
});

test("the focus stays across a new run", async () => {
  const focused = () => page.evaluate(() => globalThis.document.activeElement.closest("[id]")?.id);
  await page.locator("#sample").press("Enter");
  await finished();
  assert.equal(await focused(), "outcome");
  const places = {
    downloads: download(),
    after: page.locator("#after").getByRole("application"),
    "option-input-shape": page.getByLabel("Input shape"),
  };
  for (const [at, [id, place]] of Object.entries(places).entries()) {
    await place.focus();
    await page.evaluate((count) => (globalThis.location.hash = `stop-after=${count}`), at + 2);
    await page.getByText(`${at + 2} rewrites in`).waitFor();
    assert.equal(await focused(), id);
  }
});
