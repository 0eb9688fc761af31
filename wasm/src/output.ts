import type { PlannedFile, Session } from "./core.mjs";
import { unwrap } from "./host.js";
import { pacer } from "./platform.js";
import type { OutputFile } from "./types.js";

const chunkSize = 2 ** 22;

/** Its bytes are computed, or read from the input, only when they are asked for. */
export function outputFile(session: Session, { id, name, size }: PlannedFile): OutputFile {
  function* chunks(start: number, end: number): Generator<Uint8Array<ArrayBuffer>, undefined> {
    for (let at = start; at < end; at += chunkSize) yield unwrap(session.read(id, at, Math.min(chunkSize, end - at)));
  }

  async function blob(): Promise<Blob> {
    const pace = pacer();
    const parts: Blob[] = [];
    let done = 0;
    async function copyUpTo(end: number): Promise<void> {
      for (const chunk of chunks(done, end)) {
        // A browser may move a Blob to disk, but not an array.
        parts.push(new Blob([chunk]));
        await pace();
      }
    }
    for (const slice of session.slices(id)) {
      if (!slice.source.blob) continue;
      await copyUpTo(slice.offset);
      parts.push(slice.source.blob.slice(slice.start, slice.start + slice.size));
      done = slice.offset + slice.size;
    }
    await copyUpTo(size);
    return new Blob(parts, { type: "application/octet-stream" });
  }

  function stream(): ReadableStream<Uint8Array> {
    const remaining = chunks(0, size);
    return new ReadableStream({
      pull(controller) {
        const { value } = remaining.next();
        if (value) controller.enqueue(value);
        else controller.close();
      },
    });
  }

  return { name, size, blob, stream };
}
