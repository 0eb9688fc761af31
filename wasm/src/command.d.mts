// The types of ../command.cpp.

import type { FileSystem, ModuleFactory } from "./host.js";
import type { Links } from "./runtime/link.js";

export interface Process {
  errorIsTerminal: boolean;
  makeFolder(path: string): void;
  print(text: string): void;
  /** It never throws. */
  printError(text: string): void;
}

declare const createCommand: ModuleFactory<{
  runCommand(words: string[], process: Process, files: FileSystem, links: Links): number;
}>;
export default createCommand;
