import type { WeightStatistics } from "netlathe";

import type { Answer, Job, Request, Side } from "./messages";

/** Runs one job at a time, each in a worker of its own: ending that stops any work at once, and frees its memory. */
export class Runner {
  #worker?: Worker;
  #spare?: Worker;
  #askers: ((statistics: WeightStatistics | string) => void)[] = [];

  /** Starts the next job's worker ahead of time, so that it has compiled the core by then. */
  prepare(): Worker {
    this.#spare ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#spare.onerror = () => (this.#spare = undefined);
    return this.#spare;
  }

  start(job: Job, onAnswer: (answer: Answer) => void): void {
    this.stop();
    const worker = (this.#worker = this.prepare());
    this.#spare = undefined;
    worker.onerror = ({ message }) => onAnswer({ kind: "failure", message: message || "The optimizer did not load." });
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if (worker !== this.#worker) return;
      if (data.kind === "statistics") this.#askers[data.question](data.statistics);
      else onAnswer(data);
    };
    worker.postMessage({ job } satisfies Request);
  }

  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const tell of this.#askers.splice(0)) tell("The job has ended.");
  }

  weightStatistics(side: Side, value: number): Promise<WeightStatistics> {
    return new Promise((resolve, reject) => {
      if (!this.#worker) throw new Error("Run the job again to read its weights.");
      const question = this.#askers.length;
      this.#askers.push((found) => (typeof found === "string" ? reject(new Error(found)) : resolve(found)));
      this.#worker.postMessage({ question, side, value } satisfies Request);
    });
  }
}
