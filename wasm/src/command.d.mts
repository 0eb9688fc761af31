// The types of ../command.cpp.

import type { FileSystem, ModuleFactory } from "./host.js";

export interface Process {
  errorIsTerminal: boolean;
  makeFolder(path: string): void;
  print(text: string): void;
  /** It never throws. */
  printError(text: string): void;
}

declare const createCommand: ModuleFactory<{
  runCommand(words: string[], process: Process, files: FileSystem): number;
}>;
export default createCommand;
