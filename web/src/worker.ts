// Holds one model, and does what the page asks of it. helper.ts is the other side.

import {
  type Catalogue,
  catalogue,
  type Model,
  open,
  type Options,
  type OutputFile,
  type Progress,
  type Snapshot,
} from "netlathe";

import { reasonOf } from "./format";
import { measure } from "./measure";
import sample from "./sample.txt?raw";

export type Calls = typeof calls;
export type Request = { id: number; name: keyof Calls; parameters: unknown[] };
export type Reply = { id: number; result: unknown } | { id: number; failure: string } | { progress: Progress };

/** A larger graph is optimized but not drawn. */
const mostDrawnNodes = 100_000;

/** Asking for it compiles the core. If that fails, the first call tries again. */
const earlyCatalogue = catalogue().catch(() => undefined);
let model: Model;
let snapshot: Snapshot;
let planned: OutputFile[];

function reply(message: Reply): void {
  postMessage(message);
}

async function sampleFiles(): Promise<File[]> {
  const [file] = await (await open(new Blob([sample]))).save({ name: "sample.onnx" });
  return [new File([await file.blob()], file.name)];
}

const calls = {
  catalogue: async (): Promise<Catalogue> => (await earlyCatalogue) ?? catalogue(),

  async open(input: File[] | "sample") {
    const files = input === "sample" ? await sampleFiles() : input;
    model = await open(files);
    return { files, name: model.name, format: model.format };
  },

  /** Without its nodes and values, which would stall the page if they came at once. */
  outline() {
    if (model.summary().nodes > mostDrawnNodes) return undefined;
    snapshot = model.graph();
    const { nodes, values, ...rest } = snapshot;
    return { ...rest, length: Math.max(nodes.length, values.length) };
  },

  part: (start: number, end: number) => ({
    nodes: snapshot.nodes.slice(start, end),
    values: snapshot.values.slice(start, end),
  }),

  async optimize(options: Options) {
    const report = await model.optimize({ ...options, onProgress: (progress) => reply({ progress }) });
    // Nothing shows it, and it is as long as the graph.
    delete report.provenance;
    return { report, changes: model.changes() ?? { rules: [], origins: [] } };
  },

  /** Gives the bytes that `write` will make. */
  async plan(name: string): Promise<number> {
    planned = await model.save({ name });
    return planned.reduce((sum, { size }) => sum + size, 0);
  },

  async write(): Promise<File[]> {
    const files: File[] = [];
    const onProgress = (progress: Progress) => reply({ progress });
    for (const file of planned) {
      const blob = await file.blob({ onProgress });
      files.push(new File([blob], file.name, { type: blob.type }));
    }
    return files;
  },

  support: (target: string) => model.support(target),
  measure: (inputShape?: Options["inputShape"]) => measure(model, inputShape),
  weightStatistics: (value: number) => model.weightStatistics(value),
};

onmessage = async ({ data: { id, name, parameters } }: MessageEvent<Request>) => {
  try {
    reply({ id, result: await (calls[name] as (...parameters: unknown[]) => unknown)(...parameters) });
  } catch (error) {
    reply({ id, failure: reasonOf(error) });
  }
};
