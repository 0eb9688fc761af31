import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { makeSample, root, scratchPath } from "./support.js";

test("the packed package runs without the checkout", () => {
  const folder = path.dirname(scratchPath("package.json"));
  const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  // Packing the checkout itself would run `prepare`, and rebuild the package under the other tests.
  const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
  const copy = scratchPath("copy");
  for (const entry of manifest.files) fs.cpSync(path.join(root, entry), path.join(copy, entry), { recursive: true });
  fs.writeFileSync(path.join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  fs.writeFileSync(path.join(folder, "package.json"), "{}");
  run("npm", "install", "--prefer-offline", "--no-audit", run("npm", "pack", copy).trim());

  assert.match(run("node_modules/.bin/netlathe", makeSample(), "out.onnx"), /^Nodes +6 +3/m);
  const program = `
    import { open } from "netlathe";
    import "netlathe/schema";
    process.stdout.write(String((await open("out.onnx")).summary().nodes));`;
  assert.equal(run("node", "--input-type=module", "--eval", program), "3");
});

test("the module that a page loads is at most 2 MB", () => {
  assert.ok(fs.statSync(path.join(root, "wasm/dist/core.wasm")).size <= 2_000_000);
});
