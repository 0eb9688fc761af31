import type { Inspection } from "./inspect-types.js";
import type { InspectOptions, OptimizeOptions, PlanOptions, StorageOptions, VerifyOptions } from "./options.js";
import type { MemoryPlan } from "./plan-types.js";
import type { Report, Summary, Support } from "./report-types.js";
import type { Changes, Edit, OperatorForm, Reference, Snapshot, Weight, WeightStatistics } from "./graph-types.js";
import type { Rule } from "./rule-types.js";

/** Bytes, a Blob or File, a model's File together with its data files, or (under Node) a path. */
export type Input = ArrayBuffer | ArrayBufferView | Blob | Iterable<File> | string;

/** An .npz or .npy file of inputs: its bytes, a Blob or File, or (under Node) a path. */
export type Sample = ArrayBuffer | ArrayBufferView | Blob | string;

export interface ComparisonOptions extends Omit<VerifyOptions, "inputsFrom"> {
  /** Real inputs to run on. */
  inputsFrom?: readonly Sample[];
  /** The options that the result was optimized with. The original is then given the same inputs and outputs. */
  madeWith?: Options;
}

export interface Options extends Omit<OptimizeOptions, "inputsFrom"> {
  /** Real inputs, to convert by and to verify on. */
  inputsFrom?: readonly Sample[];
  /** Rules of your own, or the URLs of modules whose default export is a rule or an array of them. */
  rules?: readonly (Rule | URL | string)[];
}

export interface SaveOptions extends StorageOptions {
  /** The name of the model's file. Its ending picks the format. The default is the input's name and format. */
  name?: string;
  /** Under Node, in place of `name`: a path to write the model to, whole or not at all. */
  output?: string;
}

export interface Progress {
  stage: "read" | "optimize" | "write" | "edit" | "plan" | "verify";
  /** Of that stage, from 0 to 1. */
  fraction: number;
}

export interface Control {
  onProgress?: (progress: Progress) => void;
  /** Aborting rejects with the signal's reason. An open model stays as it was. */
  signal?: AbortSignal;
}

export interface OutputFile {
  readonly name: string;
  readonly size: number;
  /** When the input was a Blob, this one refers to its unchanged weights and does not copy them. */
  blob(control?: Control): Promise<Blob>;
  stream(): ReadableStream<Uint8Array>;
}

export interface Result {
  /** The model's own file, then any data file that it refers to. */
  files: OutputFile[];
  report: Report;
}

export interface Model {
  readonly name: string;
  /** That of the input, such as "onnx". */
  readonly format: string;
  /** The names of the Files that it is read from: its own, then those of the data files that it needs. */
  readonly sources: readonly string[];
  summary(): Summary;
  /** Explains the model as it is now, even if it is broken, and leaves it as it is. */
  inspect(options?: InspectOptions): Inspection;
  /** Changes this model. If it fails or is aborted, the model stays as it was. */
  optimize(options?: Options & Control): Promise<Report>;
  /** Places the tensors in one arena. The model stays as it is. */
  plan(options?: PlanOptions & Control): Promise<MemoryPlan>;
  /** Which nodes a target cannot run, of the model as it is now. */
  support(target: string): Support;
  graph(): Snapshot;
  /** The operators that an edit can add, with what each takes. */
  operators(): Record<string, OperatorForm>;
  /** What `optimize` did, if that was the last change. */
  changes(): Changes | undefined;
  weight(value: Reference): Weight;
  weightStatistics(value: Reference): WeightStatistics;
  /** Makes all of the edits as one step, or rejects with the reason and changes nothing. */
  edit(edits: Edit | readonly Edit[], control?: Control): Promise<void>;
  /** Takes back the last `edit` or `optimize`. False if there is none. */
  undo(): Promise<boolean>;
  /** The files keep their contents when the model changes later. */
  save(options?: SaveOptions & Control): Promise<OutputFile[]>;
}

export interface Catalogue {
  targets: { name: string; summary: string }[];
  options: {
    name: keyof Options;
    flag: string;
    kind: "switch" | "count" | "number" | "word" | "names" | "files" | "assignments" | "pairs";
    placeholder: string;
    group: string;
    help: string;
    /** The only words that it takes, if any. */
    choices: string[];
    /** The options that it cannot be combined with. */
    conflicts: (keyof Options)[];
    /** It has no effect without one of these, if any. */
    needs: (keyof Options)[];
    /** The commands that take it. */
    commands: string[];
  }[];
  /** The changes to a whole model, in their order. The report and the changes list them like rules. */
  transforms: { name: string; summary: string }[];
  /** The first is the default. */
  pipelines: { name: string; summary: string; passes: string[] }[];
  passes: {
    name: string;
    summary: string;
    /** Empty for all. */
    dialect: string;
    rules: { name: string; exactness: "exact" | "rounding"; identity: string; onRequest: boolean }[];
  }[];
}
