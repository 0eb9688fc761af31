import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";
import * as vite from "vite";

import { packBuilt } from "../../wasm/pack.js";
import { assertRunsInNode, installPackage } from "./installed.js";
import { root, scratchPath } from "./support.js";

let project, browser;

// The project is the editor, and a second page that optimizes in a worker.
before(async () => {
  project = installPackage(packBuilt(path.dirname(scratchPath("tarball"))));
  for (const app of ["web/editor", "tests/js/app"]) fs.cpSync(path.join(root, app), project, { recursive: true });
  assert.ok(process.env.NETLATHE_BROWSER, "set NETLATHE_BROWSER to Chromium's path, as ./dev does");
  browser = await chromium.launch({ executablePath: process.env.NETLATHE_BROWSER });
});

after(() => browser?.close());

test("the packed package runs in Node, without the checkout", () => assertRunsInNode(project));

const model = `graph(x: f32[2]) {
  same = Identity(x); size = Abs(same); sum = Add(size, f32[] {1}); soft = Div(same, sum); y = Sin(soft); return y }`;

async function assertRunsInBrowser(server) {
  const page = await browser.newPage();
  try {
    page.setDefaultTimeout(120_000);
    const mishaps = [];
    page.on("pageerror", (error) => mishaps.push(error.message));
    const [address] = server.resolvedUrls.local;

    await page.goto(address);
    await page.locator("#open").setInputFiles({ name: "model.txt", mimeType: "", buffer: Buffer.from(model) });
    const outcome = page.locator("#status:not(:empty), #error:not(:empty)");
    assert.equal(await outcome.textContent(), "5 nodes.");
    await page.locator("#optimize").click();
    await page.getByText(/^2 nodes.*example-softsign/).waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#save").click()]);
    assert.match(fs.readFileSync(await download.path(), "utf8"), /soft = Softsign\(x\)\s+y = Sin\(soft\)/);

    await page.goto(`${address}worker.html`);
    const answer = await page.evaluate((text) => globalThis.optimizeInWorker(text, ["/served-rule.js"]), model);
    assert.equal(answer.rules?.served, 1, JSON.stringify(answer));
    assert.match(answer.text, /y = Cos\(soft\)/);
    assert.deepEqual(mishaps, []);
  } finally {
    await page.close();
    await server.close();
  }
}

const viteConfig = () => ({
  root: project,
  configFile: false,
  logLevel: "error",
  server: { host: "127.0.0.1", port: 0 },
  preview: { host: "127.0.0.1", port: 0 },
  build: { rolldownOptions: { input: ["index.html", "worker.html"].map((name) => path.join(project, name)) } },
});

test("it runs in a Vite app, under the development server", async () => {
  await assertRunsInBrowser(await (await vite.createServer(viteConfig())).listen());
});

test("it runs in a Vite app, as built for production", async () => {
  await vite.build(viteConfig());
  await assertRunsInBrowser(await vite.preview(viteConfig()));
});
