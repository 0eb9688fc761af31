import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const root = path.dirname(import.meta.dirname);

/** Packs the package as it has been built, into `folder`, and returns the tarball's path. */
export function packBuilt(folder) {
  // Packing the checkout itself would run `prepare`, and build it again under whatever is using it.
  const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
  const copy = path.join(folder, "unpacked");
  for (const entry of manifest.files) fs.cpSync(path.join(root, entry), path.join(copy, entry), { recursive: true });
  fs.writeFileSync(path.join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const name = execFileSync("npm", ["pack", "--silent", copy], { cwd: folder, encoding: "utf8" }).trim();
  fs.rmSync(copy, { recursive: true });
  return path.join(folder, name);
}
