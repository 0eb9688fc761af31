// Typed calls into a worker.

import type { Progress } from "netlathe";

type Calls = Record<string, (...parameters: never[]) => unknown>;
type Request = { id: number; name: string; parameters: never[] };
type Reply = { id: number; result: unknown } | { id: number; failure: string } | { progress: Progress };

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** In the worker: answers the calls of a `Remote`. */
export function serve(calls: Calls): void {
  onmessage = async ({ data: { id, name, parameters } }: MessageEvent<Request>) => {
    try {
      postMessage({ id, result: await calls[name](...parameters) } satisfies Reply);
    } catch (error) {
      postMessage({ id, failure: reasonOf(error) } satisfies Reply);
    }
  };
}

/** In the worker. */
export function onProgress(progress: Progress): void {
  postMessage({ progress } satisfies Reply);
}

export class Remote<Served extends Calls> {
  onProgress?: (progress: Progress) => void;
  readonly #worker: Worker;
  readonly #waiting = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  #nextId = 0;
  #failure?: Error;

  constructor(worker: Worker) {
    this.#worker = worker;
    worker.onerror = ({ message }) => {
      this.#failure = new Error(message || "The optimizer did not load.");
      for (const { reject } of this.#waiting.values()) reject(this.#failure);
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return this.onProgress?.(data.progress);
      const caller = this.#waiting.get(data.id);
      this.#waiting.delete(data.id);
      if ("failure" in data) caller?.reject(new Error(data.failure));
      else caller?.resolve(data.result as never);
    };
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  call<Name extends keyof Served & string>(
    name: Name,
    ...parameters: Parameters<Served[Name]>
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    if (this.#failure) return Promise.reject(this.#failure);
    const id = this.#nextId++;
    this.#worker.postMessage({ id, name, parameters });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Stops any work at once and frees its memory. No call then settles. */
  end(): void {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }
}
