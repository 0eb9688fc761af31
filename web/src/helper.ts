import type { Progress, Snapshot } from "netlathe";

import type { Calls, Reply, Request } from "./worker";

const entriesInPart = 1000;
/** One for the original, and one for the result. */
const spareCount = 2;

/** A worker that holds one model. Ending it stops any work at once and frees its memory, and no call then settles. */
export class Helper {
  static #spares: Helper[] = [];

  onProgress?: (progress: Progress) => void;
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly #waiting = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  #nextId = 0;

  /** Starts the next workers ahead of time, so that they have compiled the core by then. Gives one of them. */
  static prepare(): Helper {
    while (Helper.#spares.length < spareCount) Helper.#spares.push(new Helper());
    return Helper.#spares[0];
  }

  static take(): Helper {
    return Helper.#spares.shift() ?? new Helper();
  }

  private constructor() {
    this.#worker.onerror = ({ message }) => {
      Helper.#spares = Helper.#spares.filter((spare) => spare !== this);
      for (const { reject } of this.#waiting.values()) reject(new Error(message || "The optimizer did not load."));
    };
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return this.onProgress?.(data.progress);
      const caller = this.#waiting.get(data.id);
      this.#waiting.delete(data.id);
      if ("failure" in data) caller?.reject(new Error(data.failure));
      else caller?.resolve(data.result as never);
    };
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...parameters: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    const id = this.#nextId++;
    this.#worker.postMessage({ id, name, parameters } satisfies Request);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Undefined if the graph is too large to draw. */
  async graph(): Promise<Snapshot | undefined> {
    const outline = await this.call("outline");
    if (!outline) return undefined;
    const { length, ...rest } = outline;
    const parts = await Promise.all(
      Array.from({ length: Math.ceil(length / entriesInPart) }, (_, index) =>
        this.call("part", index * entriesInPart, (index + 1) * entriesInPart),
      ),
    );
    return { ...rest, nodes: parts.flatMap(({ nodes }) => nodes), values: parts.flatMap(({ values }) => values) };
  }

  end(): void {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }
}
