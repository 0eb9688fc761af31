import fs from "node:fs";
import { isatty } from "node:tty";

import createCommand, { type Process } from "./command.mjs";
import { instantiate } from "./host.js";
import { nodeFiles, writeAll } from "./node-files.js";

const nodeProcess: Process = {
  errorIsTerminal: isatty(2),
  makeFolder: (path) => void fs.mkdirSync(path, { recursive: true }),
  print: (text) => writeAll(1, Buffer.from(text)),
  printError(text) {
    try {
      writeAll(2, Buffer.from(text));
    } catch {
      // There is nowhere left to say so.
    }
  },
};

/** Runs `netlathe WORDS...` and resolves to its exit status. */
export async function runCommandLine(words: string[]): Promise<number> {
  const compiled = new WebAssembly.Module(fs.readFileSync(new URL("./command.wasm", import.meta.url)));
  return (await instantiate(createCommand, compiled)).runCommand(words, nodeProcess, nodeFiles);
}
