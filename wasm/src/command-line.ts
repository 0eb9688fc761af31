import type Tty from "node:tty";

import createCommand, { type Process } from "./command.mjs";
import { NetlatheError } from "./errors.js";
import { instantiate, type FileSystem } from "./host.js";
import { fs, loadBuiltin, nodeFiles, writeAll } from "./node-files.js";
import { BlockingLink } from "./runtime/blocking-link.js";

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

const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function stopNow(signal: NodeJS.Signals): void {
  for (const each of stopSignals) process.off(each, stopNow);
  process.kill(process.pid, signal);
}

/**
 * Node calls a listener only when the command has returned. So from its first temporary file on, a request to stop
 * waits until that file is moved or removed.
 */
const commandFiles: FileSystem = {
  ...nodeFiles,
  create(path, mode) {
    if (nodeFiles.status(path)?.kind !== "stream" && !process.listeners("SIGINT").includes(stopNow)) {
      for (const signal of stopSignals) process.on(signal, stopNow);
    }
    return nodeFiles.create(path, mode);
  },
};

/** Runs `netlathe WORDS...` and resolves to its exit status. */
export async function runCommandLine(words: string[]): Promise<number> {
  const compiled = new WebAssembly.Module(fs.readFileSync(new URL("./command.wasm", import.meta.url)));
  const command = await instantiate(createCommand, compiled).catch((error: unknown) => {
    if (!(error instanceof NetlatheError)) throw error;
    nodeProcess.printError(`netlathe: ${error.message}\n`);
  });
  const links = { onnx: new BlockingLink("onnx"), tflite: new BlockingLink("tflite") };
  const status = command?.runCommand(words, nodeProcess, commandFiles, links) ?? 1;
  for (const link of Object.values(links)) link.close();
  // A signal that waits does not keep Node running. Between two immediates it is certain to look for one.
  await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
  return status;
}
