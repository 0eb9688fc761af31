// What the WebAssembly modules need from JavaScript. ../host.h is the other side.

import { NetlatheError, UsageError } from "./errors.js";

/** Bytes that can be read at any offset, without waiting. */
export interface Source {
  name: string;
  size: number;
  /** The same bytes, so that a result can refer to them and need not copy them. */
  blob?: Blob;
  /** Fills all of `out`, or throws. */
  read(offset: number, out: Uint8Array): void;
}

export interface Sink {
  write(bytes: Uint8Array): void;
  close(): void;
}

/** As src/io/file_system.h describes it. */
export interface FileSystem {
  kind(path: string): "missing" | "file" | "folder" | "stream";
  realPath(path: string): string;
  open(path: string): Source;
  create(path: string): Sink;
  rename(from: string, to: string): void;
  link(existing: string, added: string): boolean;
  remove(path: string): void;
}

/** Exceptions cross as values, in both directions: neither language can catch those of the other. */
export type Outcome<T> = { value: T } | { failure: string; isUsage?: boolean };

export function unwrap<T>(outcome: Outcome<T>): T {
  if ("failure" in outcome) throw new (outcome.isUsage ? UsageError : NetlatheError)(outcome.failure);
  return outcome.value;
}

function attempt(object: Record<string, () => unknown>, method: string, ...parameters: []): Outcome<unknown> {
  try {
    return { value: object[method](...parameters) };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    // Node writes "ENOSPC: no space left on device, write", and the caller wants the cause alone.
    return { failure: /^E[A-Z]+: ([^,]+),/.exec(message)?.[1] ?? message };
  }
}

export type ModuleFactory<T> = (settings: {
  attempt: typeof attempt;
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
}) => Promise<T>;

/** A new instance, with a memory of its own. */
export function instantiate<T>(create: ModuleFactory<T>, compiled: WebAssembly.Module): Promise<T> {
  return new Promise((resolve, reject) => {
    create({
      attempt,
      instantiateWasm: (imports, receive) =>
        void WebAssembly.instantiate(compiled, imports).then(receive).catch(reject),
    }).then(resolve, reject);
  });
}
