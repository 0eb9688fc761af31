import createCore, { type Core } from "./core.mjs";
import { NetlatheError, UsageError } from "./errors.js";
import { type FileSystem, instantiate } from "./host.js";
import { pause } from "./pause.js";

/** What differs between a browser and Node. It starts as a browser's, and node.ts replaces that. */
export const platform = {
  async readWasm(url: URL): Promise<BufferSource> {
    const response = await fetch(url);
    if (!response.ok) throw new NetlatheError(`cannot fetch ${url.href}: status ${response.status}`);
    return response.arrayBuffer();
  },

  /** Where a module is that the user names. */
  resolve: (address: string): URL => new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href),

  fileSystem: undefined as FileSystem | undefined,

  files(): FileSystem {
    if (!this.fileSystem) throw new UsageError("a path works only under Node");
    return this.fileSystem;
  },

  pause,
};

let compiled: Promise<WebAssembly.Module> | undefined;

async function compileCore(): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await platform.readWasm(new URL("./core.wasm", import.meta.url)));
  } catch (error) {
    compiled = undefined;
    throw error;
  }
}

/** The module is compiled once. An instance for each model lets the garbage collector free that model's memory. */
export async function newCore(): Promise<Core> {
  return instantiate(createCore, await (compiled ??= compileCore()));
}

/** A function to await often during long work. It pauses now and then, and throws once `signal` is aborted. */
export function pacer(signal?: AbortSignal, beforePause?: () => void): () => Promise<void> {
  const millisecondsOfWork = 25;
  let due = 0;
  return async () => {
    if (performance.now() >= due) {
      beforePause?.();
      await platform.pause();
      due = performance.now() + millisecondsOfWork;
    }
    signal?.throwIfAborted();
  };
}
