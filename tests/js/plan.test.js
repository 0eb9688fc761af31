import assert from "node:assert/strict";
import fs from "node:fs";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";

import { ByteBuffer } from "flatbuffers";
import { NetlatheError, open, UsageError } from "netlathe";
import * as nlg from "netlathe/schema";

import { root, scratchPath } from "./support.js";

const text = "graph(x: f32[n,4]) { a = Transpose(x); b = Relu(a); y = Flatten(b); return y }";

test("an open model is planned, and stays as it was", async () => {
  const model = await open(Buffer.from(text));
  const plan = await model.plan({ inputShape: { x: [8, 4] } });
  assert.deepEqual([plan.arenaBytes, plan.lowerBound, plan.optimal, plan.buffers.length], [256, 256, true, 2]);
  assert.deepEqual([plan.tensors[2].overwrites, plan.tensors[3].viewOf], ["a", "b"]);

  const apart = await model.plan({ bounds: { n: 8 }, inPlace: false, views: false, strategy: "no-reuse" });
  assert.equal(apart.arenaBytes, 512);
  await assert.rejects(model.plan(), (error) => error instanceof NetlatheError && /x:n,4/.test(error.message));
  await assert.rejects(model.plan({ bounds: { n: 8 }, capacity: 255 }), /no plan fits/);
  await assert.rejects(model.plan({ timelimit: 1 }), UsageError);
  await assert.rejects(model.plan({ alignment: -1 }), UsageError);
});

test("a plan in a .nlg file is read with the schema", () => {
  const [input, output] = [scratchPath("plan.txt"), scratchPath("plan.nlg")];
  fs.writeFileSync(input, text);
  const words = ["plan", input, "--input-shape", "8,4", "--output", output, "--json"];
  const plan = JSON.parse(execFileSync(process.execPath, [path.join(root, "wasm/bin/netlathe.mjs"), ...words]));

  const stored = nlg.Model.getRootAsModel(new ByteBuffer(fs.readFileSync(output))).unpack().memoryPlan;
  assert.deepEqual([stored.arenaSize, stored.alignment], [256n, 16n]);
  assert.deepEqual(
    stored.places.map(({ name, offset, size }) => [name, Number(offset), Number(size)]),
    plan.tensors.map(({ name, offset, size }) => [name, offset, size]),
  );
});
