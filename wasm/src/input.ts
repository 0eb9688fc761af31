import type { Session } from "./core.mjs";
import { NetlatheError, UsageError } from "./errors.js";
import { type Source, unwrap } from "./host.js";
import { platform } from "./platform.js";
import type { Input, Sample } from "./types.js";

interface BlobReader {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** Only a worker has it. */
declare const FileReaderSync: (new () => BlobReader) | undefined;

const unnamed = "model";
/** The likeliest first, as a model's folder also holds a config.json and a vocab.txt. */
const modelNames = [/\.(onnx|tflite|nlg)$/i, /\.(json|txt)$/i, /^/];

function bytesSource(bytes: Uint8Array): Source {
  return { name: unnamed, size: bytes.length, read: (at, out) => out.set(bytes.subarray(at, at + out.length)) };
}

function nameOf(blob: Partial<File>): string {
  return blob.webkitRelativePath || blob.name || unnamed;
}

/** Reads from parts of one size. */
function partReader(partSize: number, part: (index: number) => Uint8Array): Source["read"] {
  return (offset, out) => {
    for (let done = 0; done < out.length;) {
      const start = (offset + done) % partSize;
      const piece = part(Math.floor((offset + done) / partSize)).subarray(start, start + out.length - done);
      out.set(piece, done);
      done += piece.length;
    }
  };
}

/** Where nothing can read a Blob without waiting, all of it is loaded first, in parts: an ArrayBuffer has a limit. */
async function loadBlob(blob: Blob, signal?: AbortSignal): Promise<Source["read"]> {
  const partSize = 2 ** 26;
  const parts: Uint8Array[] = [];
  for (let start = 0; start < blob.size; start += partSize) {
    signal?.throwIfAborted();
    parts.push(new Uint8Array(await blob.slice(start, start + partSize).arrayBuffer()));
  }
  return partReader(partSize, (index) => parts[index]);
}

/**
 * A read takes a millisecond or more whatever its size. So short reads share cached pages, and long ones that follow
 * each other share a window, which grows while they do.
 */
function blobReader(blob: Blob, reader: BlobReader): Source["read"] {
  const pageSize = 2 ** 17;
  const mostPages = 512;
  const largestWindow = 2 ** 23;
  const load = (start: number, size: number) =>
    new Uint8Array(reader.readAsArrayBuffer(blob.slice(start, start + size)));
  const pages = new Map<number, Uint8Array>();
  const readPages = partReader(pageSize, (index) => {
    const page = pages.get(index) ?? load(index * pageSize, pageSize);
    if (pages.size === mostPages) pages.clear();
    pages.set(index, page);
    return page;
  });
  let window = { start: 0, bytes: new Uint8Array() };
  return (offset, out) => {
    const within = offset - window.start;
    if (within >= 0 && within + out.length <= window.bytes.length) {
      return out.set(window.bytes.subarray(within, within + out.length));
    }
    if (out.length < pageSize) return readPages(offset, out);
    const ahead = within >= 0 && within <= window.bytes.length ? Math.min(largestWindow, 2 * window.bytes.length) : 0;
    window = { start: offset, bytes: load(offset, Math.max(out.length, ahead)) };
    out.set(window.bytes.subarray(0, out.length));
  };
}

async function blobSource(blob: Blob, signal?: AbortSignal): Promise<Source> {
  const read =
    typeof FileReaderSync === "undefined" ? await loadBlob(blob, signal) : blobReader(blob, new FileReaderSync());
  return { name: nameOf(blob), size: blob.size, blob, read };
}

function findModel(blobs: Blob[]): Blob {
  for (const pattern of modelNames) {
    const found = blobs.filter((blob) => pattern.test(nameOf(blob)));
    if (found.length > 1)
      throw new UsageError(`give one model with its data files, not ${found.map(nameOf).join(", ")}`);
    if (found.length === 1) return found[0];
  }
  throw new UsageError("the list of files is empty");
}

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}

/** Files that were picked one by one have lost their folders, so the name alone will do when only one has it. */
function findData(sources: Source[], model: Source, path: string): Source | undefined {
  const folder = model.name.slice(0, model.name.lastIndexOf("/") + 1);
  const exact = sources.find((source) => source.name === folder + path.replace(/^\.\//, ""));
  const byName = sources.filter((source) => source.name === baseName(path));
  return exact ?? (byName.length === 1 ? byName[0] : undefined);
}

function toBlobs(input: unknown): Blob[] {
  const isList = typeof input === "object" && input !== null && Symbol.iterator in input;
  const items = isList ? [...(input as Iterable<unknown>)] : [input];
  if (items.every((item) => item instanceof Blob)) return items;
  throw new UsageError("the input must be bytes, a Blob, a list of Files or a path");
}

/** The model first. */
async function toSources(input: Input, signal?: AbortSignal): Promise<Source[]> {
  if (ArrayBuffer.isView(input)) return [bytesSource(new Uint8Array(input.buffer, input.byteOffset, input.byteLength))];
  if (input instanceof ArrayBuffer) return [bytesSource(new Uint8Array(input))];
  const blobs = toBlobs(input);
  const model = findModel(blobs);
  return Promise.all([model, ...blobs.filter((blob) => blob !== model)].map((blob) => blobSource(blob, signal)));
}

export async function sampleSource(sample: Exclude<Sample, string>, signal?: AbortSignal): Promise<Source> {
  const isHeld = sample instanceof Blob || sample instanceof ArrayBuffer || ArrayBuffer.isView(sample);
  if (!isHeld) throw new UsageError("inputsFrom takes paths, Blobs or bytes of .npz and .npy files");
  const [source] = await toSources(sample, signal);
  return source.name === unnamed ? { ...source, name: "sample" } : source;
}

export interface InputFacts {
  name: string;
  format: string;
  sources: string[];
}

/** Reading stops at the first data file that is missing. With stand-ins, which it never reads, it asks for them all. */
function missingData(session: Session, sources: Source[]): string[] {
  const missing: string[] = [];
  const standIn = (path: string): Source => {
    missing.push(path);
    return { name: path, size: Number.MAX_SAFE_INTEGER, read: (_, out) => out.fill(0) };
  };
  session.openSource(sources[0], { find: (path) => findData(sources, sources[0], path) ?? standIn(path) });
  return missing;
}

function listOthers(paths: string[]): string {
  const mostNamed = 8;
  const named = paths.slice(0, mostNamed).map((path) => `'${path.slice(0, 100).replace(/\p{C}/gu, "?")}'`);
  return `${named.join(", ")}${paths.length > mostNamed ? ` and ${paths.length - mostNamed} more` : ""}`;
}

export async function readInput(session: Session, input: Input, signal?: AbortSignal): Promise<InputFacts> {
  if (typeof input === "string")
    return { format: unwrap(session.openPath(input, platform.files())), name: baseName(input), sources: [] };
  const sources = await toSources(input, signal);
  const [model] = sources;
  let isComplete = true;
  const read = new Set([model.name]);
  const find = (path: string) => {
    const found = findData(sources, model, path);
    if (found) read.add(found.name);
    else isComplete = false;
    return found;
  };
  const outcome = session.openSource(model, { find });
  const others = isComplete ? [] : missingData(session, sources).slice(1);
  if ("failure" in outcome && others.length > 0) {
    throw new NetlatheError(`${outcome.failure}. Also missing: ${listOthers(others)}`);
  }
  return { format: unwrap(outcome), name: baseName(model.name), sources: [...read] };
}
