import assert from "node:assert/strict";
import { test } from "node:test";

import { optimize, verify } from "netlathe";

import { assertVerdict, endless, npyOf, pairs } from "./pairs.js";
import { makeSample } from "./support.js";

const model = (operator) => Buffer.from(`graph(x: f32[n,4]) { y = ${operator}(x); return y }`);

test("the shared pairs get their verdicts under Node", async () => {
  for (const pair of pairs) {
    const { verdict, message } = await verify(Buffer.from(pair.original), Buffer.from(pair.result));
    assertVerdict(pair, verdict, message);
  }
});

test("samples may be bytes or Files", async () => {
  const inputsFrom = [npyOf([1, 4], [1, 2, 3, 4]), new File([npyOf([2, 4], [5, 6, 7, 8, 1, 2, 3, -1])], "b.npy")];
  const { runs } = await verify(model("Relu"), model("Abs"), { inputsFrom });
  assert.deepEqual(
    runs.map(({ purpose, verdict }) => `${purpose} ${verdict}`),
    ["sample identical", "b.npy differs"],
  );
});

test("optimizing gives a result only if it passed, also with a data file", async () => {
  const { report } = await optimize(makeSample("weights.bin"), { verify: true });
  assert.equal(report.verification.verdict, "passed");
  await assert.rejects(optimize(model("Tanh"), { verify: true, fp16Io: true, tolerance: 1e-6 }), /'y' differs/);
});

test("a result is compared with the interface that it was made for", async () => {
  const madeWith = { rename: { x: "z" } };
  const [file] = (await optimize(model("Tanh"), madeWith)).files;
  assert.match((await verify(model("Tanh"), await file.blob())).message, /has no input 'z'/);
  assert.ok((await verify(model("Tanh"), await file.blob(), { madeWith })).passed);
});

test("a run that never ends can be aborted", async () => {
  const signal = AbortSignal.timeout(1500);
  await assert.rejects(verify(Buffer.from(endless), model("Neg"), { signal }), { name: "TimeoutError" });
});
