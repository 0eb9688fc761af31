// What a user does to the page in Chromium, for the tests and the benchmark.

import fs from "node:fs";
import path from "node:path";

/** Drags files or folders in from the desktop. */
export async function drop(page, paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }
  await session.detach();
}

/** Clicks on `trigger`, and returns the path of the file that this downloads. `folder` is a temporary one. */
export async function save(trigger, folder) {
  const [download] = await Promise.all([trigger.page().waitForEvent("download"), trigger.click()]);
  const file = path.join(folder, download.suggestedFilename());
  // `saveAs` would copy it, which takes as long again.
  fs.renameSync(await download.path(), file);
  return file;
}

/** Saves every file that the page offers in one folder, and returns the path of the first. */
export async function downloadAll(page, folder) {
  const paths = [];
  for (const link of await page.getByRole("link", { name: "Download" }).all()) paths.push(await save(link, folder));
  return paths[0];
}
