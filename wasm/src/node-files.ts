import type Fs from "node:fs";
import { createRequire } from "node:module";
import type Os from "node:os";

import type { FileStatus, FileSystem, OpenedFile } from "./host.js";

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

const missing = ["ENOENT", "ENOTDIR", "ELOOP"];
/** As opposed to a failure of the disk. */
const notAllowed = ["EPERM", "EACCES", "EINVAL", "ENOTSUP", "ENOSYS", "EISDIR"];

/** Undefined if it fails with one of these codes, or with any if there are none. */
function unless<T>(codes: string[] | undefined, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (codes?.includes((error as NodeJS.ErrnoException).code ?? "") === false) throw error;
    return undefined;
  }
}

function succeedsIfAllowed(work: () => void): boolean {
  return unless(notAllowed, () => (work(), true)) ?? false;
}

function withOpenFile<T>(path: string, work: (descriptor: number) => T): T {
  const descriptor = fs.openSync(path, "r");
  try {
    return work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function toStatus(status: Fs.BigIntStats): FileStatus {
  return {
    kind: status.isDirectory() ? "folder" : status.isFile() ? "file" : "stream",
    identity: `${status.dev}:${status.ino}`,
    size: Number(status.size),
    modified: Number(status.mtimeNs) / 1e9,
    changed: Number(status.ctimeNs) / 1e9,
    links: Number(status.nlink),
    mode: Number(status.mode) & 0o777,
    owner: Number(status.uid),
    group: Number(status.gid),
  };
}

const statusOf = (descriptor: number) => toStatus(fs.fstatSync(descriptor, { bigint: true }));

/** `use` lends out the file's descriptor. */
function openedFile(name: string, whenOpened: FileStatus, use: <T>(work: (descriptor: number) => T) => T): OpenedFile {
  return {
    name,
    size: whenOpened.size,
    whenOpened,
    statusNow: () => use(statusOf),
    read: (offset, out) =>
      use((descriptor) => {
        for (let done = 0; done < out.length;) {
          const count = fs.readSync(descriptor, out, done, Math.min(out.length - done, largestCall), offset + done);
          if (count === 0) throw new Error("it ends too early");
          done += count;
        }
      }),
  };
}

function openHeld(path: string): OpenedFile {
  const descriptor = fs.openSync(path, "r");
  const file = openedFile(path, statusOf(descriptor), (work) => work(descriptor));
  descriptors.register(file, descriptor);
  return file;
}

function openByName(path: string): OpenedFile {
  const status = withOpenFile(path, statusOf);
  const realPath = fs.realpathSync.native(path);
  return openedFile(path, status, (work) =>
    withOpenFile(realPath, (descriptor) => {
      if (statusOf(descriptor).identity !== status.identity) throw new Error("it was replaced meanwhile");
      return work(descriptor);
    }),
  );
}

export const nodeFiles: FileSystem = {
  status: (path) => unless(missing, () => toStatus(fs.statSync(path, { bigint: true }))),
  realPath: (path) => fs.realpathSync.native(path),
  list: (folder) => fs.readdirSync(folder),
  open: (path, holdsOpen) => (holdsOpen ? openHeld(path) : openByName(path)),

  create(path, mode) {
    const descriptor = fs.openSync(path, this.status(path)?.kind === "stream" ? fs.constants.O_WRONLY : "wx", mode);
    return {
      write: (bytes) => writeAll(descriptor, bytes),
      setOwner: (owner, group) => succeedsIfAllowed(() => fs.fchownSync(descriptor, owner, group)),
      setMode: (bits) => succeedsIfAllowed(() => fs.fchmodSync(descriptor, bits)),
      sync: () => void succeedsIfAllowed(() => fs.fsyncSync(descriptor)),
      close: () => fs.closeSync(descriptor),
    };
  },

  rename: (from, to) => fs.renameSync(from, to),
  remove: (path) => unless(undefined, () => fs.unlinkSync(path)),
  syncFolder: (folder) => void succeedsIfAllowed(() => withOpenFile(folder, fs.fsyncSync)),

  thisProcess() {
    const namespace = unless(undefined, () => fs.readlinkSync("/proc/self/ns/pid")) ?? "";
    return { machine: (loadBuiltin("node:os") as typeof Os).hostname() + namespace, id: process.pid };
  },

  isRunning(id) {
    try {
      return process.kill(id, 0);
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== "ESRCH";
    }
  },
};
