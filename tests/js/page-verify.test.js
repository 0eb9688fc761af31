import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { makeSample } from "./support.js";
import { click, converted, give, page, site } from "./tab.js";

async function verdict() {
  await click("Verify");
  await page.locator("#verdict strong").waitFor();
  return page.locator("#verdict").textContent();
}

/** The optimizer gives no wrong result, so the next check is handed one. */
function substituteResult({ name, buffer }) {
  return page.evaluate(
    ([name, bytes]) => {
      const { prototype } = globalThis.Worker;
      const post = prototype.postMessage;
      prototype.postMessage = function (message) {
        if (!message.result) return post.call(this, message);
        prototype.postMessage = post;
        this.postMessage({ ...message, result: [new File([new Uint8Array(bytes)], name)] });
      };
    },
    [name, [...buffer]],
  );
}

test("verifying passes, fails, or says why it could not check", async () => {
  const sample = makeSample("weights.bin");
  await page.locator("#folder").setInputFiles(path.dirname(sample));
  assert.match(await verdict(), /^Passed: ONNX Runtime/);

  const [negated, kept] = ["Neg", "Identity"].map((operator) => `graph(x: f32[n,8]) { y = ${operator}(x); return y }`);
  await give(await converted(negated, "negated.nlg"));
  await substituteResult(await converted(kept, "kept.onnx"));
  assert.match(await verdict(), /^Failed: the output y differs by 2/);
  await give(await converted("graph(x: f32[2]) { y = custom.Op(x); return y: f32[2] }", "custom.onnx"));
  assert.match(await verdict(), /^Not checked: .*custom/);
});

test("so does verifying in LiteRT, which is stored for use without a network", async () => {
  const model = (body, type = "f32") =>
    converted(`dialect "tflite"\ngraph(x: ${type}[2,8]) { ${body}; return y }`, "model.tflite");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await give(await model("unused = RESHAPE(x, i32[1] {16}); y = RESHAPE(x, i32[2] {8, 2})", "i8"));
  assert.match(await verdict(), /^Passed: LiteRT gives equal outputs/);

  await page.waitForFunction(async () => {
    const cache = await globalThis.caches.open((await globalThis.caches.keys())[0]);
    return (await cache.keys()).some(({ url }) => /litert.*wasm$/.test(url));
  });
  site.close();
  await give(await model("y = NEG(x)"));
  await substituteResult(await model("y = ABS(x)"));
  assert.match(await verdict(), /^Failed: the output y differs by/);
  await give(await model("y = custom.Unheard(x); given y: f32[2,8]"));
  assert.match(await verdict(), /^Not checked: .*custom op: Unheard/);
});
