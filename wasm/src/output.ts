import type { PlannedFile, Session } from "./core.mjs";
import { NetlatheError } from "./errors.js";
import { unwrap } from "./host.js";
import { pacer } from "./platform.js";
import type { Control, OutputFile } from "./types.js";

const chunkSize = 2 ** 22;

type Stretch = [start: number, end: number];
type Chunks = Iterator<Uint8Array<ArrayBuffer>, undefined> | AsyncIterator<Uint8Array<ArrayBuffer>, undefined>;

function streamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { value } = await chunks.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
}

/** A browser writes a long response to disk as it comes, where Blobs made of arrays would first fill its memory. */
async function gather(chunks: Iterable<Uint8Array<ArrayBuffer>>, size: number, control: Control): Promise<Blob> {
  let done = 0;
  // The response would fail with an error of its own, which hides the cause.
  let failure: { cause: unknown } | undefined;
  const pace = pacer(control.signal, () => control.onProgress?.({ stage: "write", fraction: done / size }));
  async function* paced(): AsyncGenerator<Uint8Array<ArrayBuffer>, undefined> {
    try {
      for (const chunk of chunks) {
        await pace();
        done += chunk.length;
        yield chunk;
      }
    } catch (cause) {
      failure = { cause };
    }
  }
  const blob = await new Response(streamOf(paced())).blob().catch(() => undefined);
  if (failure) throw failure.cause;
  if (blob?.size === size) return blob;
  throw new NetlatheError(`there is no room for ${size} new bytes: the disk is too full, or the window is private`);
}

/** Its bytes are computed, or read from the input, only when they are asked for. */
export function outputFile(session: Session, { id, name, size }: PlannedFile): OutputFile {
  function* chunks(stretches: Stretch[]): Generator<Uint8Array<ArrayBuffer>, undefined> {
    for (const [start, end] of stretches) {
      for (let at = start; at < end; at += chunkSize) yield unwrap(session.read(id, at, Math.min(chunkSize, end - at)));
    }
  }

  async function blob(control: Control = {}): Promise<Blob> {
    control.signal?.throwIfAborted();
    const kept = session.slices(id).flatMap(({ offset, size, source, start }) => {
      return source.blob ? [{ offset, end: offset + size, part: source.blob.slice(start, start + size) }] : [];
    });
    const gaps = [0, ...kept.map(({ end }) => end)].map((start, index): Stretch => [
      start,
      kept[index]?.offset ?? size,
    ]);
    const fresh = await gather(chunks(gaps), size - kept.reduce((sum, { part }) => sum + part.size, 0), control);
    let used = 0;
    const parts = gaps.flatMap(([start, end], index) => [
      fresh.slice(used, (used += end - start)),
      kept[index]?.part ?? "",
    ]);
    control.onProgress?.({ stage: "write", fraction: 1 });
    return new Blob(parts, { type: "application/octet-stream" });
  }

  return { name, size, blob, stream: () => streamOf(chunks([[0, size]])) };
}
