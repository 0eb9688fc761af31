import assert from "node:assert/strict";
import { test } from "node:test";

import { diff, inspect, open, UsageError } from "netlathe";

const text = "graph(x: f32[n,4]) { y = MatMul(a, f32[4,2] random); a = Identity(x); return y }";
const bytes = Buffer.from(text);

test("inspect takes its options", async () => {
  const found = await inspect(bytes, { inputShape: { x: [3, 4] }, steps: "dfs", between: ["a", "y"] });
  assert.deepEqual([found.multiplyAdds.total, found.relation, found.fileBytes], [24, "before", bytes.length]);
  assert.deepEqual(found.steps[1].creates, [{ name: "y", type: "f32[3,2]" }]);
  await assert.rejects(inspect(bytes, { step: "dfs" }), UsageError);
  await assert.rejects(inspect(bytes, { show: ["nodes"] }), UsageError);
});

test("inspecting leaves an open model as it is", async () => {
  const model = await open(bytes);
  model.inspect({ inputShape: { x: [3, 4] } });
  assert.equal(model.inspect().multiplyAdds.total, "8*n");
});

test("a broken model can be inspected", async () => {
  const { cycles } = await inspect(Buffer.from("graph() { a = Add(b, missing); b = Relu(a); return b }"));
  assert.deepEqual(cycles, [["a", "b"]]);
});

test("diff compares two inputs", async () => {
  assert.equal((await diff(bytes, new Blob([bytes]))).equal, true);
  const { equal, weights, before } = await diff(bytes, Buffer.from(text.replace("random", "{1}")));
  assert.deepEqual([equal, weights[0].detail, before.fileBytes], [false, "values differ", bytes.length]);
});
