import assert from "node:assert/strict";
import { test } from "node:test";

import { optimize } from "netlathe";

import { scratchPath } from "./support.js";
import { openWebRuntime } from "./web-runtime.js";

const weight = (rows, columns) =>
  `f32[${rows},${columns}] {${Array.from({ length: rows * columns }, (_, at) => (Math.sin(at * at) / 8).toFixed(3))}}`;

const model = `opset 17
graph(ids: i32[3]) {
  e = Gather(${weight(40, 256)}, ids); p = MatMul(e, ${weight(256, 96)}); t = Tanh(p); y = MatMul(t, ${weight(96, 32)})
  return y
}`;

const feed = {
  ids: { type: "int32", dims: [3], data: Buffer.from(Int32Array.of(0, 39, 7).buffer).toString("base64") },
};
const numbersOf = ({ outputs }) => new Float32Array(Uint8Array.from(Buffer.from(outputs[0].data, "base64")).buffer);

for (const [backEnd, target] of Object.entries({ webgpu: "webgpu", jsep: "webgpu", wasm: "wasm" })) {
  test(`quantized models run right on onnxruntime-web's ${backEnd}`, async (context) => {
    const [original, ...results] = ["float", "int8", "int4"].map((name) => scratchPath(`${backEnd}-${name}.onnx`));
    await optimize(Buffer.from(model), { output: original });
    await optimize(original, { output: results[0], target, quantize: "int8" });
    await optimize(original, { output: results[1], target, quantize: "int4" });

    const runtime = await openWebRuntime(backEnd);
    context.after(() => runtime.close());
    const runs = await runtime.run({ models: [original, ...results].map((path) => [path]), feed });
    for (const run of runs) assert.ifError(run.failure);

    const [expected, ...actual] = runs.map(numbersOf);
    const errors = actual.map((got) => Math.hypot(...got.map((x, at) => x - expected[at])) / Math.hypot(...expected));
    assert.ok(errors[0] < 0.03 && errors[0] < errors[1] && errors[1] < 0.15, String(errors));
  });
}
