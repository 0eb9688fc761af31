import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";

import { chromium } from "playwright-core";
import { preview } from "vite";

import { assertOptimized, makeSample, root, scratchPath } from "./support.js";

let server, browser, page, mishaps;

before(async () => {
  server = await preview({ root: path.join(root, "web"), preview: { host: "127.0.0.1", port: 0 }, logLevel: "error" });
  assert.ok(process.env.NETLATHE_BROWSER, "set NETLATHE_BROWSER to Chromium's path, as ./dev does");
  browser = await chromium.launch({ executablePath: process.env.NETLATHE_BROWSER });
});

after(() => Promise.all([browser?.close(), server?.close()]));

beforeEach(async () => {
  const [address] = server.resolvedUrls.local;
  mishaps = [];
  page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("request", (request) => {
    if (request.method() !== "GET" || !request.url().includes(address)) mishaps.push(`a request to ${request.url()}`);
  });
  await page.goto(address);
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(mishaps, []);
});

/** Saves every file that the page offers in one folder, and returns the path of the first. */
async function downloadAll() {
  await page.locator("#result").waitFor();
  const folder = scratchPath(".");
  const paths = [];
  for (const link of await page.getByRole("link", { name: "Download" }).all()) {
    const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
    paths.push(path.join(folder, download.suggestedFilename()));
    await download.saveAs(paths.at(-1));
  }
  return paths[0];
}

test("ONNX Runtime confirms the download", async () => {
  const sample = makeSample();
  await page.locator("#files").setInputFiles(sample);
  const result = await downloadAll();
  assert.equal(path.basename(result), "sample.optimized.onnx");
  assertOptimized(sample, result);
  assert.deepEqual(await page.getByRole("row", { name: "Nodes" }).locator("td").allTextContents(), ["6", "3", "−3"]);
});

test("a missing data file is named, and a second try with it succeeds", async () => {
  const sample = makeSample("weights.bin");
  await page.locator("#files").setInputFiles(sample);
  assert.match(await page.getByRole("alert").textContent(), /weights.bin.* missing/);
  await page.locator("#files").setInputFiles([sample, path.join(path.dirname(sample), "weights.bin")]);
  assertOptimized(sample, await downloadAll());
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a dropped model's names stay text", async () => {
  // As long as the name that it replaces, so the file stays valid.
  const bytes = fs.readFileSync(makeSample(), "latin1").replace("MatMul", "<i>Mul");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new globalThis.DataTransfer();
    transfer.items.add(new File([Uint8Array.from(text, (c) => c.charCodeAt(0))], "dropped.onnx"));
    return transfer;
  }, bytes);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  assert.equal(await page.getByRole("rowheader", { name: "<i>" }).textContent(), "<i>Mul");
});
