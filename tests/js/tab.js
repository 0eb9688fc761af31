// Importing this gives each test a new tab on the page, and fails the test on any error or foreign request there.

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach } from "node:test";

import axe from "axe-core";
import { open } from "netlathe";
import { chromium } from "playwright-core";

import { downloadAll as downloadAllTo, save as saveTo } from "./browser.js";
import { serveSite } from "./site.js";
import { bytesOf, scratchPath } from "./support.js";

export let site, context, page;
let start = "";

/** Makes this file's tests begin on another page of the site. */
export const startAt = (address) => (start = address);
let browser, mishaps;

before(async () => {
  assert.ok(process.env.NETLATHE_BROWSER, "set NETLATHE_BROWSER to Chromium's path, as ./dev does");
  browser = await chromium.launch({ executablePath: process.env.NETLATHE_BROWSER });
});

after(() => browser?.close());

beforeEach(async () => {
  site = await serveSite();
  mishaps = site.strays;
  context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  context.setDefaultTimeout(120_000);
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(site.address).origin) mishaps.push(`a request to ${request.url()}`);
  });
  page = await context.newPage();
  page.on("pageerror", (error) => mishaps.push(error.message));
  // That is where a breach of the content security policy shows.
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  await page.goto(site.address + start);
});

afterEach(async () => {
  await context.close();
  site.close();
  assert.deepEqual(mishaps, []);
});

export const click = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
export const figure = (title) => page.locator("#figures > div", { hasText: title }).locator("dd");
export const svgOf = (id) => page.locator(`#${id}[aria-busy=false]:not(.waiting)`).evaluate((view) => view.toSvg());
export const textFile = (text) => ({ name: "model.txt", mimeType: "text/plain", buffer: Buffer.from(text) });

export async function converted(text, name) {
  const [file] = await (await open(Buffer.from(text))).save({ name });
  return { name, mimeType: "application/octet-stream", buffer: await bytesOf(file.stream()) };
}

export async function finished() {
  await page.locator("[data-state=done], [data-state=failed], [data-state=unread]").waitFor();
  assert.equal(await page.locator("#error").textContent(), "");
}

export async function give(files) {
  await page.locator("#files").setInputFiles(files);
  await finished();
}

export const save = (trigger) => saveTo(trigger, scratchPath("."));
export const downloadAll = () => downloadAllTo(page, scratchPath("."));

export async function type(label, text, within = page) {
  await within.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function select(view, text) {
  await page.locator(`${view}[aria-busy=false]`).getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
  return page.locator(`${view} .details`);
}

export async function assertAccessible() {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`),
    [],
  );
}
