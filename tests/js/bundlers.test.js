// The packed package under esbuild and webpack, and under `require`. tarball.test.js has Vite.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";

import * as esbuild from "esbuild";
import { chromium } from "playwright-core";
import webpack from "webpack";

import { packBuilt } from "../../wasm/pack.js";
import { installPackage } from "./installed.js";
import { serveSite } from "./site.js";
import { scratchPath } from "./support.js";

let project, browser;

before(async () => {
  project = installPackage(packBuilt(path.dirname(scratchPath("tarball"))));
  browser = await chromium.launch({ executablePath: process.env.NETLATHE_BROWSER });
});

after(() => browser?.close());

const job = `optimize(new Blob(["graph(x: f32[2]) { a = Identity(x); y = Neg(a); return y }"]))
  .then(({ report }) => report.after.nodes + " node", (error) => error.message)`;
const configured = 'import wasm from "netlathe/core.wasm"; configure({ wasm });';

function entry(setup = "") {
  const file = path.join(project, "main.js");
  fs.writeFileSync(
    file,
    `import "netlathe/view"; import { configure, optimize } from "netlathe"; ${setup} globalThis.outcome = ${job};`,
  );
  return file;
}

async function outcomeInBrowser(folder) {
  fs.writeFileSync(path.join(folder, "index.html"), '<!doctype html><script type="module" src="main.js"></script>');
  const [site, page] = [await serveSite(folder), await browser.newPage()];
  try {
    await page.goto(site.address);
    return await page.evaluate(() => globalThis.customElements.get("netlathe-graph") && globalThis.outcome);
  } finally {
    await page.close();
    site.close();
  }
}

test("esbuild bundles it once it is told the address, and a message says so until then", async () => {
  for (const format of ["esm", "iife"]) {
    for (const [setup, expected] of [
      [configured, /^1 node/],
      ["", /cannot load core.wasm.*configure/],
    ]) {
      const outdir = scratchPath(".");
      await esbuild.build({
        entryPoints: [entry(setup)],
        bundle: true,
        format,
        outdir,
        loader: { ".wasm": "file" },
        logLevel: "error",
      });
      assert.match(await outcomeInBrowser(outdir), expected, format);
    }
  }
});

test("webpack bundles it as it is", async () => {
  const output = { path: scratchPath("."), publicPath: "" };
  const stats = await promisify(webpack)({ mode: "none", context: project, entry: entry(), output });
  const { errors, warnings } = stats.toJson({ all: false, errors: true, warnings: true });
  assert.deepEqual([...errors, ...warnings], []);
  assert.equal(await outcomeInBrowser(output.path), "1 node");
});

test("require gives the package, or says which Node can", () => {
  const program = `const { optimize } = require("netlathe"); ${job}.then(console.log)`;
  const run = (...flags) =>
    spawnSync("node", [...flags, "--input-type=commonjs", "--eval", program], { cwd: project, encoding: "utf8" });
  assert.equal(run().stdout, "1 node\n");
  assert.match(run("--no-experimental-require-module").stderr, /use Node 20.19, 22.12 or later/);
});
