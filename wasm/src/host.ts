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

// These four are as src/io/file_system.h describes them.

export interface FileStatus {
  kind: "file" | "folder" | "stream";
  identity: string;
  size: number;
  modified: number;
  changed: number;
  links: number;
  mode: number;
  owner: number;
  group: number;
}

export interface OpenedFile extends Source {
  whenOpened: FileStatus;
  statusNow(): FileStatus;
}

export interface FileSink {
  write(bytes: Uint8Array): void;
  setOwner(owner: number, group: number): boolean;
  setMode(mode: number): boolean;
  sync(): void;
  close(): void;
}

export interface FileSystem {
  /** Undefined for a missing file. */
  status(path: string): FileStatus | undefined;
  realPath(path: string): string;
  list(folder: string): string[];
  open(path: string, holdsOpen: boolean): OpenedFile;
  create(path: string, mode: number): FileSink;
  rename(from: string, to: string): void;
  remove(path: string): void;
  syncFolder(folder: string): void;
  thisProcess(): { machine: string; id: number };
  isRunning(process: number): boolean;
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

const noAddressSpace =
  "out of memory: WebAssembly reserves about 10 GB of address space. " +
  "Under `ulimit -v`, raise that limit or set NODE_OPTIONS=--disable-wasm-trap-handler";

/** A new instance, with a memory of its own. */
export function instantiate<T>(create: ModuleFactory<T>, compiled: WebAssembly.Module): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = (cause: Error) =>
      reject(cause instanceof RangeError ? new NetlatheError(noAddressSpace, { cause }) : cause);
    create({
      attempt,
      instantiateWasm: (imports, receive) => void WebAssembly.instantiate(compiled, imports).then(receive).catch(fail),
    }).then(resolve, fail);
  });
}
