// Holds one model, and does what the page asks of it. helper.ts is the other side.

import "./verify/runtimes";

import {
  type Catalogue,
  catalogue,
  type Model,
  open,
  type Options,
  type OutputFile,
  type Snapshot,
  type Summary,
} from "netlathe";

import { onProgress, serve } from "../editor/shared/remote";
import { planDownload, writeFiles } from "../editor/shared/saving";
import { measure } from "./measure";
import type { Ports } from "./ports";
import sample from "./sample.txt?raw";

export type Calls = typeof calls;

export interface Opened {
  name: string;
  format: string;
  /** The model's own, and the data files that it reads. */
  files: File[];
}

export interface FolderResult {
  before: Summary;
  after: Summary;
  /** Named by their paths in the folder. */
  files: File[];
}

/** A larger graph is optimized but not drawn. */
const mostDrawnNodes = 100_000;

/** Asking for it compiles the core. If that fails, the first call tries again. */
const earlyCatalogue = catalogue().catch(() => undefined);
let model: Model;
let opened: Opened;
let snapshot: Snapshot | undefined;
let planned: OutputFile[];

async function sampleFiles(): Promise<File[]> {
  const [file] = await (await open(new Blob([sample]))).save({ name: "sample.onnx" });
  return [new File([await file.blob()], file.name)];
}

const calls = {
  catalogue: async (): Promise<Catalogue> => (await earlyCatalogue) ?? catalogue(),

  async open(input: File[] | "sample"): Promise<Opened> {
    const given = input === "sample" ? await sampleFiles() : input;
    model = await open(given);
    const files = model.sources.flatMap((path) => given.find(({ name }) => name === path) ?? []);
    return (opened = { files, name: model.name, format: model.format });
  },

  /** Without its nodes and values, which would stall the page if they came at once. */
  outline() {
    if (model.summary().nodes > mostDrawnNodes) return undefined;
    snapshot = model.graph();
    const { nodes, values, ...rest } = snapshot;
    return { ...rest, length: Math.max(nodes.length, values.length) };
  },

  part: (start: number, end: number) => ({
    nodes: snapshot?.nodes.slice(start, end) ?? [],
    values: snapshot?.values.slice(start, end) ?? [],
  }),

  /** Without the inputs that have a default. */
  ports(): Ports {
    if (!snapshot) {
      const { inputs, outputs } = model.inspect();
      return { inputs: inputs.filter(({ hasDefault }) => !hasDefault), outputs };
    }
    const { graphs, values } = snapshot;
    const inputs = graphs[0].inputs.map((id) => values[id]).filter(({ bytes }) => bytes === undefined);
    return { inputs, outputs: graphs[0].outputs.flatMap((id) => (id === null ? [] : values[id])) };
  },

  async optimize(options: Options) {
    const report = await model.optimize({ ...options, onProgress });
    // Nothing shows it, and it is as long as the graph.
    delete report.provenance;
    return { report, changes: model.changes() ?? { rules: [], origins: [] } };
  },

  /** Gives the bytes that `write` will make. */
  async plan(name: string, { saveAsExternalData, dataFile }: Options): Promise<number> {
    planned = await planDownload(model, { name, saveAsExternalData, dataFile });
    return planned.reduce((sum, { size }) => sum + size, 0);
  },

  write: () => writeFiles(planned),

  /** The paths of the data files that each model reads. */
  async dataFilesOf(models: File[], others: File[]): Promise<string[][]> {
    const paths = [];
    for (const file of models)
      paths.push(
        await open([file, ...others]).then(
          ({ sources }) => sources.slice(1),
          () => [],
        ),
      );
    return paths;
  },

  /** The result keeps the model's name. */
  async optimizeInFolder(options: Options, dataFile?: string): Promise<FolderResult> {
    const { before, after } = await model.optimize(options);
    const saved = await model.save({ saveAsExternalData: options.saveAsExternalData, dataFile });
    const folder = opened.files[0].name.replace(/[^/]*$/, "");
    const files = (await writeFiles(saved)).map((file) => new File([file], folder + file.name));
    return { before, after: { ...after, fileBytes: files.reduce((sum, { size }) => sum + size, 0) }, files };
  },

  support: (target: string) => model.support(target),
  measure: (inputShape?: Options["inputShape"]) => measure(model, inputShape),
  weightStatistics: (value: number) => model.weightStatistics(value),
};

serve(calls);
