import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { open } from "netlathe";

import { drop } from "./browser.js";
import { assertOptimized, makeSample, scratchPath } from "./support.js";
import {
  assertAccessible,
  click,
  context,
  converted,
  downloadAll,
  figure,
  finished,
  give,
  page,
  save,
  select,
  site,
  svgOf,
  textFile,
} from "./tab.js";

test("the first visit transfers at most 1.25 MB compressed", async () => {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  assert.ok(site.compressedBytes() <= 1_250_000);
  assert.equal([...site.served].filter((file) => file.endsWith(".wasm")).length, 1);
});

test("the page can be installed", async () => {
  const session = await context.newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  // The tests' window is a private one.
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
});

test("after one visit, each format is optimized and downloaded without a network", async () => {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await context.setOffline(true);
  for (const address of ["editor", "editor/index.html", "index.html"]) await page.goto(site.address + address);

  const sample = makeSample();
  await give(sample);
  const result = await downloadAll();
  assert.equal(path.basename(result), "sample.optimized.onnx");
  assertOptimized(sample, result);
  assert.deepEqual(await figure("Nodes").locator("*").allTextContents(), ["3", "−50%", "was 6"]);

  const sources = {
    "model.nlg": "graph(x: f32[2]) { unused = Neg(x); y = Relu(x); return y }",
    "model.tflite": 'dialect "tflite"\ngraph(x: f32[2]) { unused = NEG(x); y = RELU(x); return y }',
  };
  for (const [name, text] of Object.entries(sources)) {
    await give(await converted(text, name));
    const optimized = await open(await downloadAll());
    assert.deepEqual([`model.${optimized.format}`, optimized.summary().nodes], [name, 1]);
  }
});

test("missing data files are named and can follow", async () => {
  const sample = makeSample("weights.bin");
  await drop(page, [sample]);
  await page
    .getByRole("alert")
    .getByText(/weights.bin.* missing/)
    .waitFor();
  await drop(page, [path.join(path.dirname(sample), "weights.bin")]);
  await page.locator("[data-state=done]").waitFor();
  assertOptimized(sample, await downloadAll());
});

test("two results with a data file share no name", async () => {
  const sample = makeSample("weights.bin");
  const links = page.locator("#downloads a");
  const names = [];
  for (let round = 0; round < 2; ++round) {
    await page.reload();
    await give([sample, path.join(path.dirname(sample), "weights.bin")]);
    names.push(...(await links.evaluateAll((all) => all.map((link) => link.download))));
  }
  assert.equal(new Set(names).size, 4);
});

test("a dropped folder brings data files from its subfolders, and offers each of its models", async () => {
  const folder = scratchPath("repository");
  fs.mkdirSync(path.join(folder, "onnx/data"), { recursive: true });
  const sample = makeSample("data/weights.bin", path.join(folder, "onnx/model.onnx"));
  const variant = await converted("graph(x: f32[2]) { y = Neg(x); return y }", "model_variant.onnx");
  fs.writeFileSync(path.join(folder, "onnx", variant.name), variant.buffer);
  fs.writeFileSync(path.join(folder, "config.json"), "{}");
  await drop(page, [folder]);
  await finished();
  assertOptimized(sample, await downloadAll());

  await page.locator("#controls summary", { hasText: "Inputs and outputs" }).click();
  await page.getByLabel("Outputs", { exact: true }).fill("product");
  await page.keyboard.press("Enter");
  await page.getByLabel("The model to open").selectOption({ index: 1 });
  await page.getByRole("link", { name: "Download model_variant.optimized.onnx" }).waitFor();
  assert.equal(new URL(page.url()).hash, "", "a setting that names a part of the last model is dropped");
});

test("a broken file is refused with the reason", async () => {
  const buffer = (await converted("graph(x: f32[2]) { y = Neg(x); return y }", "whole.onnx")).buffer.subarray(0, 40);
  await page.locator("#files").setInputFiles({ name: "cut.onnx", mimeType: "application/octet-stream", buffer });
  await page
    .getByRole("alert")
    .getByText(/^cut.onnx: /)
    .waitFor();
  await assertAccessible();
});

test("settings come from the address, run the job again, and show as a command", async () => {
  await page.goto(`${site.address}#skip=default&unknown=1`);
  await give(textFile("graph(x: f32[n,4]) { a = Identity(x); y = MatMul(a, f32[4,8] random); z = Relu(y); return z }"));
  assert.equal(await figure("Nodes").locator("strong").textContent(), "3");
  await figure("Multiply-adds").getByText("was 32, open sizes at 1").waitFor();

  await click("Reset");
  await page.getByLabel("Input shape").fill("x: 2,4");
  await page.keyboard.press("Enter");
  await figure("Multiply-adds").getByText("was 64").waitFor();
  await figure("Peak memory").getByText("96 B", { exact: true }).waitFor();
  await select("#before", "MatMul");
  await click("End the model here");
  await finished();
  assert.equal(new URL(page.url()).hash, "#input-shape=x:+2,4&outputs=y");
  const command = "netlathe optimize model.txt model.optimized.txt --input-shape 'x: 2,4' --outputs y";
  assert.equal(await page.locator("#command").textContent(), command);
  assert.match(fs.readFileSync(await downloadAll(), "utf8"), /MatMul\(x.*\s+return y: f32\[2,8\]/);

  await select("#before", "Identity");
  await click("Protect it");
  await finished();
  assert.match(await svgOf("after"), />Identity</);
});

test("sizes, passes, precision and format have controls of their own", async () => {
  await give(textFile("graph(x: f32[n,m], z: f32[n,1]) { a = Identity(x); y = Mul(a, z); return y }"));
  for (const [name, size] of Object.entries({ n: "2", m: "5" })) {
    await page.getByLabel(name, { exact: true }).fill(size);
    await page.keyboard.press("Enter");
  }
  await page.getByText("Passes that run").click();
  await page.getByLabel("no-ops").uncheck();
  await page.getByLabel("float16").check();
  await page.getByLabel("Save as", { exact: true }).selectOption("ONNX");
  await finished();
  const command = "netlathe optimize model.txt model.optimized.onnx --input-shape x:2,5 --skip no-ops --fp16";
  assert.equal(await page.locator("#command").textContent(), command);
  const call =
    'netlathe.optimize("model.txt", "model.optimized.onnx", input_shape="x:2,5", skip=["no-ops"], fp16=True)';
  assert.equal(await page.locator("#python").textContent(), call);
  assert.equal((await open(await downloadAll())).format, "onnx");
  await page.getByRole("tab", { name: "Inputs and outputs" }).click();
  await page.getByRole("row", { name: "Output y f32[n,m] f32[2,5]" }).waitFor();
});

test("a target's fall-backs are listed", async () => {
  await page.goto(`${site.address}#target=webnn`);
  await give(textFile("graph(x: f32[2,2]) { y = Det(x); return y }"));
  await page.getByRole("tab", { name: "Target" }).click();
  await page.locator("#target table").waitFor();
  assert.deepEqual((await page.locator("#target td").allTextContents()).slice(0, 2), ["Det", "1"]);
  assert.equal(await page.locator("#option-target").inputValue(), "webnn");
});

test("a job can be cancelled and run again", async () => {
  await page.evaluate(() => ["sample", "cancel"].forEach((id) => globalThis.document.getElementById(id).click()));
  assert.equal(await page.locator("#status").textContent(), "Cancelled.");
  await click("Run again");
  await finished();
  assert.equal(path.basename(await downloadAll()), "sample.optimized.onnx");

  // This time the job is well under way.
  await page.evaluate(() => {
    const { document, MutationObserver } = globalThis;
    const status = document.getElementById("status");
    const watcher = new MutationObserver(() => {
      if (status.textContent !== "Optimizing…") return;
      watcher.disconnect();
      document.getElementById("cancel").click();
    });
    watcher.observe(status, { childList: true });
  });
  await page.getByLabel("float16").check();
  await page.getByText("Cancelled.").waitFor();
  assert.match(await svgOf("before"), />BatchNormalization</);
  assert.equal(await page.locator("#after:not(.waiting), #downloads a").count(), 0);
});

test("the sample's changes, scopes and weights can be explored, in every state without an axe violation", async () => {
  await assertAccessible();
  await click("Try a sample");
  await finished();
  const plain = await svgOf("after");
  await page.locator("#changes summary", { hasText: "gelu" }).click();
  await page.locator("#changes [open]").getByText("only rounding may differ").waitFor();
  await page.waitForFunction((svg) => globalThis.after.toSvg() !== svg, plain);

  const details = await select("#before", "/stem/Conv");
  await click("Statistics", details);
  await details.getByText(/mean .* 432 elements/).waitFor();
  await assertAccessible();
  await page.locator("#before").getByRole("application").press("ArrowDown");
  assert.equal(await details.locator(".title").textContent(), "BatchNormalization");
  await click("Collapse its scope");
  assert.match(await svgOf("before"), />\/stem<.*>4 nodes</);
  const exported = await save(page.locator("#before").getByRole("button", { name: "Save as SVG" }));
  assert.match(fs.readFileSync(exported, "utf8"), /^<svg xmlns=.*>f32\[1,16,16,16\]</);

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 700 });
  for (const [name, text] of Object.entries({ Operators: "BatchNormalization", Memory: "The peak is" })) {
    await page.getByRole("tab", { name }).click();
    await page.getByRole("tabpanel").getByText(text).first().waitFor();
    await assertAccessible();
    assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360);
  }
});

test("a dropped model's names stay text, also in a subgraph and in SVG", async () => {
  const name = "<img src=x onerror=alert(1)>";
  const model = `graph("${name}": bool[], x: f32[2]) {
    y = If("${name}") then_branch=graph() { t = "<b>.<i>"(x) @name("${name}") note="${name}"; return t: f32[2] }
      else_branch=graph() { e = Neg(x); return e }
    return y: f32[2] }`;
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new globalThis.DataTransfer();
    transfer.items.add(new File([text], "<img>.txt"));
    return transfer;
  }, model);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await finished();
  assert.ok((await svgOf("before")).includes("&lt;img src=x onerror=alert(1)&gt;"));
  const details = await select("#before", "<i>");
  assert.equal(await details.locator(".name").textContent(), name);
  await click("↑ Out of then_branch of If", page.locator("#before"));
  await details.getByText("Open else_branch").waitFor();
  assert.equal(await page.locator("main").locator("img, b, i").count(), 0);
});

test("a deep graph whose mask feeds every layer is drawn whole, and a cycle is drawn too", async () => {
  const layers = Array.from({ length: 6000 }, (_, i) => `v${i + 1} = Mul(v${i}, mask)`);
  await page.goto(`${site.address}#passes=clean-up`);
  await give(textFile(`graph(v0: f32[2], mask: f32[2]) {\n${layers.join("\n")}\nreturn v6000 }`));
  assert.equal((await svgOf("before")).match(/>Mul</g).length, 6000);

  await page.locator("#files").setInputFiles(textFile("graph() { a = Neg(b); b = Abs(a); return b: f32[2] }"));
  await page.getByRole("alert").getByText("cycle").waitFor();
  assert.match(await svgOf("before"), />Neg<.*>↑ b<.*>Abs</);
});

test("dequantized weights do not push the main line aside, and a search for an operator finds it alone", async () => {
  const layers = Array.from({ length: 8 }, (_, i) => [
    `w${i} = DequantizeLinear(i8[4,4] {${i}}, 0.5) @name("MatMul's weight ${i}")`,
    `v${i + 1} = MatMul(v${i}, w${i})`,
  ]);
  await give(textFile(`graph(v0: f32[2,4]) {\n${layers.flat().join("\n")}\nreturn v8 }`));
  const places = [...(await svgOf("before")).matchAll(/<text x="([^"]+)"[^>]*>MatMul</g)].map(([, x]) => Number(x));
  assert.equal(places.length, 8);
  assert.ok(Math.max(...places) - Math.min(...places) < 20, String(places));
  await select("#before", "matmul");
  assert.equal(await page.locator("#before output").textContent(), "1 of 8");
});

test("a hint's setting can be tried", async () => {
  await give(textFile("graph(x: f32[2], w: f32[2] = f32[2] {1}) { y = Mul(x, w); return y }"));
  await click("Try it");
  assert.equal(new URL(page.url()).hash, "#freeze-initializers");
});
