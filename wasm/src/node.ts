// The package's entry point under Node: the same API, with paths.

import { readFile } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { nodeFiles } from "./node-files.js";
import { platform } from "./platform.js";
import { starters } from "./runtime/link.js";
import { nodeStarters } from "./runtime/node-starters.js";

platform.readWasm = (url) => readFile(url);
platform.resolve = (address) => (/^[a-z]{2,}:/i.test(address) ? new URL(address) : pathToFileURL(address));
platform.fileSystem = nodeFiles;
platform.pause = () => setImmediate();
Object.assign(starters, nodeStarters);

export * from "./index.js";
