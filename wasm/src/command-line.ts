import type Tty from "node:tty";

import createCommand, { type Process } from "./command.mjs";
import { instantiate } from "./host.js";
import { fs, loadBuiltin, nodeFiles, writeAll } from "./node-files.js";

const nodeProcess: Process = {
  // Only a device can be one, and the module that tells for sure is slow to load.
  errorIsTerminal: fs.fstatSync(2).isCharacterDevice() && (loadBuiltin("node:tty") as typeof Tty).isatty(2),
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
