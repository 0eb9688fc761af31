import createCore, { type Core } from "./core.mjs";
import { NetlatheError, UsageError } from "./errors.js";
import { type FileSystem, instantiate } from "./host.js";
import { pause } from "./pause.js";

/** What differs between a browser and Node. It starts as a browser's, and node.ts replaces that. */
export const platform = {
  async readWasm(url: URL): Promise<BufferSource> {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response.arrayBuffer();
  },

  /** Where a file is that the user names. */
  resolve: (address: string): URL => new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href),

  fileSystem: undefined as FileSystem | undefined,

  files(): FileSystem {
    if (!this.fileSystem) throw new UsageError("a path works only under Node");
    return this.fileSystem;
  },

  pause,
};

let compiled: Promise<WebAssembly.Module> | undefined;

let given: Setup["wasm"];

export interface Setup {
  /** The address of `netlathe/core.wasm` (under Node also a path), its bytes, or the compiled module. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
}

/** For a bundler that does not copy the `.wasm` file beside its script. It holds for this thread, from now on. */
export function configure({ wasm }: Setup): void {
  [given, compiled] = [wasm, undefined];
}

async function compileCore(): Promise<WebAssembly.Module> {
  if (given instanceof WebAssembly.Module) return given;
  let source: unknown = given;
  try {
    source =
      typeof source === "string" ? platform.resolve(source) : (source ?? new URL("./core.wasm", import.meta.url));
    return await WebAssembly.compile(
      source instanceof URL ? await platform.readWasm(source) : (source as BufferSource),
    );
  } catch (cause) {
    compiled = undefined;
    const place = source instanceof URL ? ` from ${source.href}` : "";
    const advice = given ? "" : ". If your bundler did not copy it, give its address to configure({ wasm })";
    throw new NetlatheError(`cannot load core.wasm${place}: ${(cause as Error).message}${advice}`, { cause });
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
