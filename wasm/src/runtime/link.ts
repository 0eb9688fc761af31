// The near end of a link to a runtime. ../../runtime.cpp is the other side.

import { buffersOf, type Fields, fieldsOf, type Request, textOf } from "./messages.js";

/** A worker or a process. */
export interface Remote {
  post(request: Request): void;
  stop(): void;
}

/** `lose` hears that the remote has ended, or never began. It may throw, to say what to install. */
export type Starter = (hear: (answer: Fields) => void, lose: () => void) => Remote;

export abstract class Link {
  #files: Request["files"] = [];
  #filled = 0;

  addFile(name: string, size: number): void {
    if (size >= 2 ** 31) throw new Error("a runtime in JavaScript takes no file of 2 GiB or more");
    this.#files.push({ name, bytes: new Uint8Array(size) });
    this.#filled = 0;
  }

  append(bytes: Uint8Array): void {
    this.#files[this.#files.length - 1].bytes.set(bytes, this.#filled);
    this.#filled += bytes.length;
  }

  send(fields: Fields, seconds: number): void {
    this.ask({ fields, files: this.#files.splice(0) }, seconds);
  }

  abstract ask(request: Request, seconds: number): void;
  /** Nothing until the answer has come. */
  abstract receive(): Fields | undefined;
}

export type Links<T extends Link = Link> = Record<"onnx" | "tflite", T>;

export class RemoteLink extends Link {
  /** Settles when the last request has its answer. */
  answered: Promise<void> = Promise.resolve();
  readonly #start: Starter;
  #remote?: Remote;
  #answer?: Fields;
  #settle?: (answer: Fields) => void;
  #hasAnswered = false;

  constructor(start: Starter) {
    super();
    this.#start = start;
  }

  ask(request: Request, seconds: number): void {
    const remote: Remote = (this.#remote ??= this.#start(
      (answer) => this.#remote === remote && this.#settle?.(answer),
      () => this.#remote === remote && this.#lose(),
    ));
    this.answered = new Promise((resolve) => {
      const timer = setTimeout(() => this.#settle?.(fieldsOf("hung")), Math.min(seconds * 1000, 2 ** 31 - 1));
      this.#settle = (answer) => {
        clearTimeout(timer);
        [this.#answer, this.#settle, this.#hasAnswered] = [answer, undefined, true];
        if (!["ok", "error"].includes(textOf(answer[0]))) this.close();
        resolve();
      };
    });
    remote.post(request);
  }

  receive(): Fields | undefined {
    const answer = this.#answer;
    this.#answer = undefined;
    return answer;
  }

  close(): void {
    this.#remote?.stop();
    this.#remote = undefined;
    this.#settle?.(fieldsOf("crashed"));
  }

  #lose(): void {
    if (!this.#hasAnswered)
      this.#settle?.(fieldsOf("error", "the runtime did not load; its first use needs a network"));
    this.close();
  }
}

export function lacking(advice: string): Starter {
  return () => {
    throw new Error(advice);
  };
}

const advice = "there is no runtime for this model; give one to useRuntimes";

/** node.ts and `useRuntimes` replace these. */
export const starters = { onnx: lacking(advice), tflite: lacking(advice) };

/**
 * Says how to start a worker for each runtime, whose script calls `serve` of netlathe/runtime. A job that runs models
 * starts its own, and ends it. It holds for this thread, from now on.
 */
export function useRuntimes(workers: { onnx?: () => Worker; tflite?: () => Worker }): void {
  for (const format of ["onnx", "tflite"] as const) {
    const create = workers[format];
    if (!create) continue;
    starters[format] = (hear, lose) => {
      const worker = Object.assign(create(), { onmessage: ({ data }: MessageEvent<Fields>) => hear(data) });
      worker.onerror = (event) => (event.preventDefault(), lose());
      return { post: (request) => worker.postMessage(request, buffersOf(request)), stop: () => worker.terminate() };
    };
  }
}
