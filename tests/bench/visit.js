// visit.js FOLDER [FILE...] visits the page in a new profile of Chromium, drops the files on it, and downloads the
// result into the folder. It prints what it measured as JSON.

import { execFile } from "node:child_process";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

import { downloadAll, drop } from "../js/browser.js";
import { serveSite } from "../js/site.js";
import { scratchPath } from "../js/support.js";

/** It runs in a worker, before that has a model. A memory never shrinks, so its last size is its peak. */
function watchMemories() {
  const { instantiate } = WebAssembly;
  globalThis.memories = [];
  WebAssembly.instantiate = async (...parameters) => {
    const made = await instantiate(...parameters);
    const exported = Object.values((made.instance ?? made).exports);
    globalThis.memories.push(...exported.filter((item) => item instanceof WebAssembly.Memory));
    return made;
  };
}

/** It runs in the page, and resolves once the model has been drawn, written and measured. */
async function watchDrop() {
  const { document, requestAnimationFrame } = globalThis;
  const { timeStamp } = await new Promise((resolve) => document.addEventListener("drop", resolve, true));
  let longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longestTask = Math.max(longestTask, duration);
  }).observe({ type: "longtask" });
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const secondsUntil = async (isSo) => {
    while (!isSo()) {
      const { textContent: error } = document.getElementById("error");
      if (error) throw new Error(error);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    await frame();
    return (performance.now() - timeStamp) / 1000;
  };
  const isDrawn = (view) => view.ariaBusy === "false" && !view.classList.contains("waiting");
  const [before, after, ready, measured] = await Promise.all([
    ...["before", "after"].map((id) => secondsUntil(() => isDrawn(document.getElementById(id)))),
    secondsUntil(() => document.body.dataset.state === "done"),
    secondsUntil(() => document.querySelector("#memory h3")),
  ]);
  await frame();
  return { before, after, ready, measured, longestTask };
}

/** The resident memory of all of the browser's processes: the one that holds Blobs is not the tab's own. */
async function residentBytes(session) {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", processInfo.map(({ id }) => id).join()]);
  return stdout.match(/\d+/g).reduce((sum, kibibytes) => sum + kibibytes * 1024, 0);
}

async function measureDrop(page, files, folder) {
  const session = await page.context().browser().newBrowserCDPSession();
  const workers = page.workers();
  await Promise.all(workers.map((worker) => worker.evaluate(watchMemories)));
  const idle = await residentBytes(session);
  let [peak, isOver] = [idle, false];
  const sampling = (async () => {
    for (; !isOver; await pause(250)) peak = Math.max(peak, await residentBytes(session));
  })();
  try {
    const [times] = await Promise.all([page.evaluate(watchDrop), drop(page, files)]);
    const started = performance.now();
    const result = await downloadAll(page, folder);
    const download = (performance.now() - started) / 1000;
    const sizes = () => globalThis.memories.map(({ buffer }) => buffer.byteLength);
    const heaps = await Promise.all(workers.map((worker) => worker.evaluate(sizes)));
    return { ...times, download, result, heapBytes: heaps.flat().reduce((a, b) => a + b), growthBytes: peak - idle };
  } finally {
    isOver = true;
    await sampling;
  }
}

const [folder, ...files] = process.argv.slice(2).map((word) => path.resolve(word));
const site = await serveSite();
// A context without a profile is a private window, which keeps no Blob on disk.
const context = await chromium.launchPersistentContext(scratchPath("profile"), {
  executablePath: process.env.NETLATHE_BROWSER,
  viewport: { width: 1400, height: 900 },
});
try {
  context.setDefaultTimeout(0);
  const [page] = context.pages();
  await page.goto(site.address);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  // About as long as finding a file takes.
  await pause(1000);
  const visit = { browser: context.browser().version(), compressedBytes: site.compressedBytes() };
  console.log(JSON.stringify(files.length > 0 ? await measureDrop(page, files, folder) : visit));
} catch (error) {
  console.error(error.message.split("\n")[0]);
  process.exitCode = 1;
} finally {
  await context.close();
  site.close();
}
