import type Fs from "node:fs";
import { createRequire } from "node:module";

import type { FileSystem, Source } from "./host.js";

/** An `import` would evaluate every lazy export, and so load dozens of Node's own modules at each start. */
export const loadBuiltin = createRequire(import.meta.url);
export const fs = loadBuiltin("node:fs") as typeof Fs;

/** Node refuses a read or write of 2 GiB. */
const largestCall = 2 ** 30;

/** A result reads its weights from the input for as long as it lives, so only the collector knows when to close that. */
const descriptors = new FinalizationRegistry<number>((descriptor) => fs.close(descriptor, () => undefined));

export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(descriptor, bytes, done, Math.min(bytes.length - done, largestCall));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      // A pipe that does not block is full: give its reader a millisecond.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const nodeFiles: FileSystem = {
  kind(path) {
    const status = orUndefined(() => fs.statSync(path));
    if (!status) return "missing";
    return status.isDirectory() ? "folder" : status.isFile() ? "file" : "stream";
  },

  realPath: (path) => fs.realpathSync.native(path),

  open(path) {
    const descriptor = fs.openSync(path, "r");
    const source: Source = {
      name: path,
      size: fs.fstatSync(descriptor).size,
      read(offset, out) {
        for (let done = 0; done < out.length;) {
          const count = fs.readSync(descriptor, out, done, Math.min(out.length - done, largestCall), offset + done);
          if (count === 0) throw new Error("it ends too early");
          done += count;
        }
      },
    };
    descriptors.register(source, descriptor);
    return source;
  },

  create(path) {
    const descriptor = fs.openSync(path, this.kind(path) === "stream" ? fs.constants.O_WRONLY : "wx");
    return { write: (bytes) => writeAll(descriptor, bytes), close: () => fs.closeSync(descriptor) };
  },

  rename(from, to) {
    // A private file stays private when it is replaced.
    orUndefined(() => fs.chmodSync(from, fs.statSync(to).mode & 0o777));
    fs.renameSync(from, to);
  },

  link: (existing, added) => orUndefined(() => (fs.linkSync(existing, added), true)) ?? false,

  remove: (path) => orUndefined(() => fs.unlinkSync(path)),
};
