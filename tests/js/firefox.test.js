// Playwright cannot drive a stock Firefox, so this speaks WebDriver BiDi itself.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { serveSite } from "./site.js";
import { assertOptimized, makeSample, scratchPath } from "./support.js";

const program = "firefox-esr";
const skip = spawnSync(program, ["--version"]).status !== 0 && `${program} is not installed`;

/** Gives a function that sends one command and resolves to its result. */
async function connect(firefox) {
  let address;
  for await (const line of createInterface(firefox.stderr)) if ((address = /ws:\S+/.exec(line))) break;
  firefox.stderr.resume();
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  return async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, message } = JSON.parse((await once(socket, "message"))[0].data);
    assert.ok(result, message);
    return result;
  };
}

/** It runs in the page. */
async function awaitResult() {
  const { document } = globalThis;
  while (
    !document.querySelector("[data-state=done] #after[aria-busy=false], [data-state=failed], [data-state=unread]")
  ) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return JSON.stringify([document.getElementById("error").textContent, document.getElementById("after").toSvg()]);
}

/** So does this. */
async function awaitVerdict() {
  const { document } = globalThis;
  document.getElementById("verify").click();
  while (!document.querySelector("#verdict strong")) await new Promise((resolve) => setTimeout(resolve, 50));
  return document.getElementById("verdict").textContent;
}

test("in Firefox, a model is optimized, drawn, downloaded and verified", { skip, timeout: 180_000 }, async (t) => {
  const site = await serveSite();
  const result = scratchPath("sample.optimized.onnx");
  const profile = scratchPath(".");
  const preferences = { "browser.download.folderList": 2, "browser.download.dir": path.dirname(result) };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
  fs.writeFileSync(`${profile}/user.js`, lines.join("\n"));
  const firefox = spawn(program, ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]);
  const ended = once(firefox, "close");
  t.after(() => (site.close(), firefox.kill(), ended));

  const send = await connect(firefox);
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  const evaluate = async (expression) =>
    (await send("script.evaluate", { expression, target: { context }, awaitPromise: true, userActivation: true }))
      .result;
  await send("browsingContext.navigate", { context, url: site.address, wait: "complete" });
  const sample = makeSample();
  await send("input.setFiles", { context, element: await evaluate("files"), files: [sample] });
  const [error, svg] = JSON.parse((await evaluate(`(${awaitResult})()`)).value);
  assert.equal(error, "");
  assert.match(svg, />Relu</);

  await evaluate("downloads.firstChild.click()");
  while (!fs.statSync(result, { throwIfNoEntry: false })?.size) await pause(50, null, { signal: t.signal });
  assertOptimized(sample, result);
  assert.match((await evaluate(`(${awaitVerdict})()`)).value, /^Passed/);
  assert.deepEqual(site.strays, []);
});
