import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { gzipSync } from "node:zlib";

import axe from "axe-core";
import { open } from "netlathe";
import { chromium } from "playwright-core";

import { serveSite } from "./site.js";
import { assertOptimized, bytesOf, makeSample, scratchPath } from "./support.js";

let site, browser, context, page, mishaps;

before(async () => {
  assert.ok(process.env.NETLATHE_BROWSER, "set NETLATHE_BROWSER to Chromium's path, as ./dev does");
  browser = await chromium.launch({ executablePath: process.env.NETLATHE_BROWSER });
});

after(() => browser?.close());

beforeEach(async () => {
  site = await serveSite();
  mishaps = site.strays;
  context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  context.setDefaultTimeout(120_000);
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(site.address).origin) mishaps.push(`a request to ${request.url()}`);
  });
  page = await context.newPage();
  page.on("pageerror", (error) => mishaps.push(error.message));
  // That is where a breach of the content security policy shows.
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  await page.goto(site.address);
});

afterEach(async () => {
  await context.close();
  site.close();
  assert.deepEqual(mishaps, []);
});

const click = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
const figure = (title) => page.locator("#figures > div", { hasText: title }).locator("dd");
const svgOf = (id) => page.locator(`#${id}[aria-busy=false]`).evaluate((view) => view.toSvg());
const textFile = (text) => ({ name: "model.txt", mimeType: "text/plain", buffer: Buffer.from(text) });

async function converted(text, name) {
  const [file] = await (await open(Buffer.from(text))).save({ name });
  return { name, mimeType: "application/octet-stream", buffer: await bytesOf(file.stream()) };
}

async function finished() {
  await page.locator("[data-state=done], [data-state=failed]").waitFor();
  assert.equal(await page.locator("#error").textContent(), "");
}

async function give(files) {
  await page.locator("#files").setInputFiles(files);
  await finished();
}

async function save(trigger, folder = scratchPath(".")) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  const file = path.join(folder, download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

/** Saves every file that the page offers in one folder, and returns the path of the first. */
async function downloadAll() {
  const folder = scratchPath(".");
  const paths = [];
  for (const link of await page.getByRole("link", { name: "Download" }).all()) paths.push(await save(link, folder));
  return paths[0];
}

async function select(view, text) {
  await page.locator(`${view}[aria-busy=false]`).getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
  return page.locator(`${view} .details`);
}

async function assertAccessible() {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`),
    [],
  );
}

test("the first visit transfers at most 1 MB compressed", async () => {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const sizes = [...site.served].map((file) => gzipSync(fs.readFileSync(file)).length);
  assert.ok(sizes.reduce((a, b) => a + b) <= 1_000_000);
  assert.equal([...site.served].filter((file) => file.endsWith(".wasm")).length, 1);
});

test("verifying passes, fails, or says why it could not check", async () => {
  async function verdict() {
    await click("Verify");
    await page.locator("#verdict strong").waitFor();
    return page.locator("#verdict").textContent();
  }
  await page.locator("#folder").setInputFiles(path.dirname(makeSample("weights.bin")));
  assert.match(await verdict(), /^Passed/);

  // The optimizer gives no wrong result, so the runtime's worker is handed one.
  const [negated, kept] = ["Neg", "Identity"].map((operator) => `graph(x: f32[n,8]) { y = ${operator}(x); return y }`);
  await give(await converted(negated, "negated.onnx"));
  await page.evaluate(
    (bytes) => {
      const { prototype } = globalThis.Worker;
      const post = prototype.postMessage;
      prototype.postMessage = function (comparison) {
        prototype.postMessage = post;
        this.postMessage({ ...comparison, result: [{ name: "wrong.onnx", blob: new Blob([new Uint8Array(bytes)]) }] });
      };
    },
    [...(await converted(kept, "kept.onnx")).buffer],
  );
  assert.match(await verdict(), /^Failed: the output y differs by 2/);
  await give(await converted("graph(x: f32[2]) { y = custom.Op(x); return y: f32[2] }", "custom.onnx"));
  assert.match(await verdict(), /^Not checked: .*custom/);
});

test("after one visit, each format is optimized and downloaded without a network", async () => {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await context.setOffline(true);
  await page.reload();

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

test("a missing data file is named and can follow, and a folder brings it along", async () => {
  const sample = makeSample("weights.bin");
  await page.locator("#files").setInputFiles(sample);
  await page
    .getByRole("alert")
    .getByText(/weights.bin.* missing/)
    .waitFor();
  await give(path.join(path.dirname(sample), "weights.bin"));
  assertOptimized(sample, await downloadAll());
  await page.reload();
  await page.locator("#folder").setInputFiles(path.dirname(sample));
  await finished();
  assert.equal(await figure("Nodes").locator("strong").textContent(), "3");
});

test("settings come from the address, run the job again, and show as a command", async () => {
  await page.goto(`${site.address}#skip=default&unknown=1`);
  await give(textFile("graph(x: f32[n,4]) { a = Identity(x); y = MatMul(a, f32[4,8] random); z = Relu(y); return z }"));
  assert.equal(await figure("Nodes").locator("strong").textContent(), "3");
  await figure("Multiply-adds").getByText("was 32, with open sizes at 1").waitFor();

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

test("a target's fall-backs are listed", async () => {
  await page.goto(`${site.address}#target=webnn`);
  await give(textFile("graph(x: f32[2,2]) { y = Det(x); return y }"));
  await page.getByRole("tab", { name: "Target" }).click();
  assert.deepEqual((await page.locator("#target td").allTextContents()).slice(1, 2), ["Det"]);
  assert.equal(await page.locator("#target-names [value=webnn]").count(), 1);
});

test("a job can be cancelled and run again", async () => {
  await page.evaluate(() => ["sample", "cancel"].forEach((id) => globalThis.document.getElementById(id).click()));
  assert.equal(await page.locator("#status").textContent(), "Cancelled.");
  await click("Run again");
  await finished();
  assert.equal(path.basename(await downloadAll()), "sample.optimized.onnx");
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
  await page.locator("#before canvas").press("ArrowDown");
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
  await click("Out to the graph around this one", page.locator("#before"));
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

test("the example editor edits, refuses, undoes and saves", async () => {
  await page.getByRole("link", { name: "example editor" }).click();
  await page.locator("#open").setInputFiles(textFile("graph(x: f32[2]) { a = Neg(x); y = Abs(a); return y }"));
  await select("#graph", "Neg");
  await click("Remove");
  await select("#graph", "Abs");
  await click("Remove");
  await page.getByRole("alert").getByText("the output 'y' cannot also be 'x'").waitFor();
  const saved = async () => fs.readFileSync(await save(page.locator("#save")), "utf8");
  assert.match(await saved(), /y = Abs\(x\)/);
  await click("Undo");
  assert.match(await saved(), /y = Abs\(a\)/);
});
