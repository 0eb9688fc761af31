// Pairs of models on which every front end must give one verdict. tests/python/test_verify.py reads them too.

import assert from "node:assert/strict";
import fs from "node:fs";

export const pairs = JSON.parse(fs.readFileSync(new URL("../verify/pairs.json", import.meta.url))).map((pair) => {
  const original = pair.model.join("\n");
  return { ...pair, original, result: original.replace(...pair.change) };
});

export function assertVerdict(pair, verdict, message) {
  assert.equal(verdict, pair.verdict, `${pair.name}: ${message}`);
  assert.ok(message.includes(pair.says), `${pair.name}: ${message}`);
}

/** An .npy file of float32. */
export function npyOf(shape, numbers) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`.padEnd(117) + "\n";
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, "latin1");
  return Buffer.concat([start, Buffer.from(Float32Array.from(numbers).buffer)]);
}

export const endless = `graph(x: f32[n,4]) {
  y = Loop(_, bool[] {1}, x) body=graph(i: i64[], go: bool[], v: f32) { on = Identity(go); w = Neg(v); return on, w }
  return y }`;
