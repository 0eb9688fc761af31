// Work of the core that advances in steps, and what it may ask of JavaScript meanwhile.

import type { Session, Surroundings } from "./core.mjs";
import { type Source, unwrap } from "./host.js";
import { sampleSource } from "./input.js";
import { pacer, platform } from "./platform.js";
import { type Links, RemoteLink, starters } from "./runtime/link.js";
import type { Control, Progress, Sample } from "./types.js";

/** JSON has no bigint, infinity or NaN, so these cross as text. The sign keeps "+NaN" from being a size's name. */
export function encodeOptions(options: object): string {
  return JSON.stringify(options, (_, value: unknown) => {
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "number" || Number.isFinite(value)) return value;
    return value < 0 ? String(value) : `+${value}`;
  });
}

export class Job implements Surroundings {
  readonly files = platform.fileSystem;
  /** A runtime starts at its first request, and ends with the job. */
  readonly links: Links<RemoteLink> = { onnx: new RemoteLink(starters.onnx), tflite: new RemoteLink(starters.tflite) };
  readonly #held = new Map<string, Source>();

  constructor(
    readonly session: Session,
    readonly control: Control,
  ) {}

  find(name: string): Source | undefined {
    return this.#held.get(name);
  }

  /** The options as JSON, with a name for each sample that is no path. */
  async encode(options: { inputsFrom?: readonly Sample[] }): Promise<string> {
    if (!Array.isArray(options.inputsFrom)) return encodeOptions(options);
    const names = options.inputsFrom.map(async (sample: Sample, index) => {
      if (typeof sample === "string") return sample;
      this.#held.set(`<sample ${index}>`, await sampleSource(sample, this.control.signal));
      return `<sample ${index}>`;
    });
    return encodeOptions({ ...options, inputsFrom: await Promise.all(names) });
  }

  /** Runs what the session has started. Only its last step changes the model, so any abort comes before. */
  async takeSteps(stage: Progress["stage"]): Promise<void> {
    const { session } = this;
    const { signal, onProgress } = this.control;
    const tell = () => onProgress?.({ stage, fraction: session.progress() });
    const pace = pacer(signal, tell);
    const endRuntimes = () => Object.values(this.links).forEach((link) => link.close());
    signal?.addEventListener("abort", endRuntimes);
    try {
      do {
        await Promise.all([this.links.onnx.answered, this.links.tflite.answered]);
        await pace();
      } while (unwrap(session.step()) && session.progress() < 1);
      tell();
      signal?.throwIfAborted();
      unwrap(session.step());
    } finally {
      signal?.removeEventListener("abort", endRuntimes);
      session.endJob();
      endRuntimes();
    }
  }
}
