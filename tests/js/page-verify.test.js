import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { assertVerdict, endless, npyOf, pairs } from "./pairs.js";
import { makeSample } from "./support.js";
import { click, converted, finished, give, page, site, textFile } from "./tab.js";

async function verdict() {
  await click("Verify");
  await page.locator("#verdict strong").waitFor();
  return page.locator("#verdict p").first().textContent();
}

/** The optimizer gives no wrong result, so the next check is handed other files. */
function substitute(files) {
  return page.evaluate(
    (sides) => {
      const { prototype } = globalThis.Worker;
      const post = prototype.postMessage;
      prototype.postMessage = function (message) {
        if (!message.result) return post.call(this, message);
        prototype.postMessage = post;
        const replaced = sides.map(([side, name, bytes]) => [side, [new File([new Uint8Array(bytes)], name)]]);
        this.postMessage({ ...message, ...Object.fromEntries(replaced) });
      };
    },
    Object.entries(files).map(([side, { name, buffer }]) => [side, name, [...buffer]]),
  );
}

test("the shared pairs get their verdicts in the page", async () => {
  await page.locator("#folder").setInputFiles(path.dirname(makeSample("weights.bin")));
  assert.match(await verdict(), /^Passed in ONNX Runtime/);
  for (const pair of pairs) {
    await substitute({ original: textFile(pair.original), result: textFile(pair.result) });
    const message = await verdict();
    assertVerdict(pair, await page.locator("#verdict").getAttribute("data-outcome"), message);
  }
});

test("it runs on dropped samples, shows the figures, and can be cancelled", async () => {
  const model = (operator) => textFile(`graph(x: f32[n,4]) { y = ${operator}(x); return y }`);
  await give(model("Identity"));
  await page.locator("#files").setInputFiles({ ...textFile(""), name: "x.npy", buffer: npyOf([1, 4], [1, -2, 3, 4]) });
  await finished();
  await substitute({ result: model("Relu") });
  assert.match(await verdict(), /^Differs: .*-2 became 0/);
  const cells = await page.locator("#verdict td").allTextContents();
  assert.deepEqual(cells.slice(0, 5), ["y", "2", "0.9309493", "8.75 dB", "100%"]);
  assert.ok(cells.includes("x.npy"));

  await substitute({ result: textFile(endless) });
  await click("Verify");
  await click("Cancel verifying");
  assert.equal(await page.locator("#verdict").textContent(), "Verifying was cancelled.");
  assert.match(await verdict(), /^Passed/);
});

test("it verifies in LiteRT, which is stored for use without a network", async () => {
  const model = (body, type = "f32") =>
    converted(`dialect "tflite"\ngraph(x: ${type}[2,8]) { ${body}; return y }`, "model.tflite");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await give(await model("unused = RESHAPE(x, i32[1] {16}); y = RESHAPE(x, i32[2] {8, 2})", "i8"));
  assert.match(await verdict(), /^Passed in LiteRT/);

  await page.waitForFunction(async () => {
    const cache = await globalThis.caches.open((await globalThis.caches.keys())[0]);
    return (await cache.keys()).some(({ url }) => /litert.*wasm$/.test(url));
  });
  site.close();
  await give(await model("y = NEG(x)"));
  await substitute({ result: await model("y = ABS(x)") });
  assert.match(await verdict(), /^Differs: the output 'y' differs/);
  await give(await model("y = custom.Unheard(x); given y: f32[2,8]"));
  assert.match(await verdict(), /^Not checked: .*custom op: Unheard/);
});
