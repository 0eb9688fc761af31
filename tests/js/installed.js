import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { assertOptimized, makeSample, scratchPath } from "./support.js";

/** Makes a project outside the checkout, runs `npm install source` in it, and returns its folder. */
export function installPackage(source) {
  const manifest = scratchPath("package.json");
  fs.writeFileSync(manifest, JSON.stringify({ type: "module" }));
  const folder = path.dirname(manifest);
  execFileSync("npm", ["install", "--prefer-offline", "--no-audit", source], { cwd: folder, stdio: "pipe" });
  return folder;
}

/** The command and the API of the project in `folder` each optimize a model. */
export function assertRunsInNode(folder) {
  const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  const sample = makeSample();
  assert.match(run("node_modules/.bin/netlathe", sample, "command.onnx"), /^Nodes +6 +3/m);
  const program = `
    import { optimize } from "netlathe";
    import "netlathe/schema";
    await optimize(process.argv[1], { output: "api.onnx" });`;
  run("node", "--input-type=module", "--eval", program, sample);
  const [byCommand, byApi] = ["command.onnx", "api.onnx"].map((name) => path.join(folder, name));
  assert.deepEqual(fs.readFileSync(byApi), fs.readFileSync(byCommand));
  assertOptimized(sample, byApi);
}
