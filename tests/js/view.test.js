import assert from "node:assert/strict";
import { test } from "node:test";

import { click, give, page, select, site, svgOf, textFile } from "./tab.js";

async function assertDetails(operator, ...texts) {
  const details = await select("#before", operator);
  await details.locator(".title", { hasText: operator }).waitFor();
  const shown = await details.textContent();
  for (const text of texts) assert.ok(shown.includes(text), `${text} is not in ${shown}`);
}

test("the details give roles, defaults, tensors, the names of types and the scales of TFLite", async () => {
  await give(
    textFile(`graph(x: f32[4], s: i64[1]) {
      one = i64[1] {1}
      a = Slice(x, one, i64[1] {3}, i64[1] {0}, one); b = Cast(a) to=f16; c = ConstantOfShape(s) value=f32[1] {2.5}
      d = LeakyRelu(x); return b, c, d }`),
  );
  await assertDetails("Slice", "startsonei64[1] {1}", "stepsonei64[1] {1}");
  assert.equal((await svgOf("before")).match(/>\[1\]</g).length, 2);
  await assertDetails("Cast", "tof16 (10)");
  await assertDetails("ConstantOfShape", "valuef32[1]{2.5}");
  await assertDetails("LeakyRelu", "alpha0.01 (default)");

  const scales = Array.from({ length: 20 }, (_, at) => at + 0.5);
  await give(
    textFile(`dialect "tflite"
    graph(x: i8[1,4,4,1]) {
      given x: i8[1,4,4,1] scales=[0.5] zero_points=[-3] axis=0
      w = i8[20,1,1,1] {7}
      given w: i8[20,1,1,1] scales=[${scales}] zero_points=[${scales.map(() => 0)}] axis=0
      y = CONV_2D(x, w, _) stride_w=1 stride_h=1
      given y: i8[1,4,4,20] scales=[2.0] zero_points=[0] axis=0
      return y }`),
  );
  await assertDetails("CONV_2D", "paddingSAME (default)", "scale 0.5, zero point -3", "20 scales[0.5, 1.5", "19.5]");
  await click("Statistics");
  await page.locator("#before").getByText("20 values").waitFor();
});

test("Fit shows all of a deep graph, beside the details", async () => {
  const layers = Array.from({ length: 400 }, (_, at) => `v${at + 1} = Sin(v${at})`);
  await page.goto(`${site.address}#passes=clean-up`);
  await give(textFile(`graph(v0: f32[2]) {\n${layers.join("\n")}\nreturn v400 }`));
  const details = await select("#before", "v200");
  await click("Fit", page.locator("#before"));
  const [first, last] = await page
    .locator("#before")
    .evaluate((view) => [0, 399].map((node) => view.boundsOf(node).toJSON()));
  const [stage, cover] = [
    await page.locator("#before").getByRole("application").boundingBox(),
    await details.boundingBox(),
  ];
  assert.ok(first.top >= stage.y && last.bottom <= cover.y, JSON.stringify({ first, last, stage, cover }));
  assert.ok(last.bottom - first.top > (cover.y - stage.y) * 0.7);
});
