import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { open, optimize } from "netlathe";

import { scratchPath } from "./support.js";
import { openWebRuntime } from "./web-runtime.js";

const causalMask = `opset 17
graph(x: f32[n]) {
  s = Shape(x); n = Gather(s, 0); r = Range(0, n, 1)
  c = Unsqueeze(r, [1]); b = Less(r, c); m = Cast(b) to=1; y = Mul(m, x)
  return y
}`;

const floats = (...numbers) => Buffer.from(Float32Array.from(numbers).buffer).toString("base64");

test("--target webgpu runs right on the software adapter, with the fall-backs that it names", async (context) => {
  const [original, result] = [scratchPath("original.onnx"), scratchPath("result.onnx")];
  await optimize(Buffer.from(causalMask), { output: original, passes: ["clean-up"] });
  await optimize(original, { output: result, target: "webgpu" });

  const runtime = await openWebRuntime("webgpu");
  context.after(() => runtime.close());
  const feed = { x: { type: "float32", dims: [3], data: floats(1, 2, 3) } };
  const runs = await runtime.run({ models: [[original], [result]], feed });

  for (const run of runs) {
    assert.ifError(run.failure);
    assert.deepEqual(run.outputs, [{ type: "float32", dims: [3, 3], data: floats(0, 0, 0, 1, 0, 0, 1, 2, 0) }]);
  }
  assert.ok(runs[1].fallbacks.length < runs[0].fallbacks.length);
  const operators = ({ fallbacks }) => fallbacks.map((each) => each.operator).sort();
  const model = await open(fs.readFileSync(result));
  assert.deepEqual(operators(runs[1]), operators(model.support("webgpu")));
});
