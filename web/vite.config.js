import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import { defineConfig } from "vite";

import { packBuilt } from "../wasm/pack.js";

const here = (name) => path.join(import.meta.dirname, name);

/** Writes the service worker, with the list of all built files and a version that changes with any of them. */
const offline = {
  name: "offline",
  writeBundle({ dir }) {
    const isFile = (name) => fs.statSync(path.join(dir, name)).isFile();
    const names = fs.readdirSync(dir, { recursive: true }).filter(isFile).sort();
    const hash = createHash("sha256");
    for (const name of names) hash.update(fs.readFileSync(path.join(dir, name)));
    // Each runtime is many times larger than all the rest, so it is stored when it is first used.
    const files = names
      .filter((name) => !/^assets\/(ort|onnx-runtime|litert|verify)/.test(name))
      .map((name) => name.replace(/index\.html$/, "") || "./");
    const site = JSON.stringify({ version: hash.digest("hex").slice(0, 16), files });
    const script = fs.readFileSync(here("service-worker.js"), "utf8");
    fs.writeFileSync(path.join(dir, "service-worker.js"), `const site = ${site};\n${script}`);
  },
};

/** LiteRT's loader is a classic script that also serves Node, and a module worker cannot load one. */
const litertAsModule = {
  name: "litert-as-module",
  transform(code, id) {
    if (!/litert_wasm_\w+\.js$/.test(id)) return undefined;
    const [factory] = code.split("// Export using a UMD");
    return `${factory.replaceAll(/require\("node:\w+"\)/g, "undefined")}export default ModuleFactory;`;
  },
};

const packed = here("../build/packed");

/** The editor gets the package as its users do: from the tarball, and not from the checkout. */
const editorOnTarball = {
  name: "editor-on-tarball",
  enforce: "pre",
  buildStart() {
    const installed = path.join(packed, "node_modules/netlathe");
    fs.rmSync(packed, { recursive: true, force: true });
    fs.mkdirSync(installed, { recursive: true });
    fs.writeFileSync(path.join(packed, "package.json"), "{}");
    execFileSync("tar", ["-xzf", packBuilt(packed), "--strip-components=1", "-C", installed]);
  },
  resolveId(source, importer) {
    const isWanted = /^netlathe(\/|$)/.test(source) && importer?.startsWith(here("editor"));
    return isWanted ? this.resolve(source, path.join(packed, "package.json")) : undefined;
  },
};

export default defineConfig({
  // Relative addresses let any folder of any static host serve the page.
  base: "./",
  build: {
    outDir: "../build/web",
    emptyOutDir: true,
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    rolldownOptions: { input: [here("index.html"), here("editor/index.html")] },
  },
  worker: { format: "es", plugins: () => [litertAsModule, { ...editorOnTarball, buildStart: undefined }] },
  plugins: [editorOnTarball, offline],
});
