import type { InspectOptions, Inspection } from "./inspect-types.js";
import type { MemoryPlan, PlanOptions, Schedule } from "./plan-types.js";
import type { Changes, Edit, Reference, Snapshot, Weight, WeightStatistics } from "./graph-types.js";
import type { Rule } from "./rule-types.js";

/** Bytes, a Blob or File, a model's File together with its data files, or (under Node) a path. */
export type Input = ArrayBuffer | ArrayBufferView | Blob | Iterable<File> | string;

type Element = number | bigint | boolean;

/** The options of `netlathe optimize`, in camel case. */
export interface Options {
  /** Sizes by input. A number fixes a size, a string names it, and null leaves it as it is. */
  inputShape?: Record<string, readonly (number | string | null)[]> | string;
  /** Makes inputs constants. One element fills all of an input. */
  inputValue?: Record<string, Element | readonly Element[]> | string;
  /** Cuts the graph at these values, which become the inputs. */
  inputs?: readonly string[];
  /** Keeps only what these values need, as the outputs. */
  outputs?: readonly string[];
  /** Makes the inputs that have a default constants, so that they can be folded. */
  freezeInitializers?: boolean;
  /** Does not assume that input sizes with the same name are equal. */
  distrustDimNames?: boolean;
  /** The name of a built-in profile, or the JSON text of one. */
  target?: string;
  /** Runs only these pipelines, passes or rules. */
  passes?: readonly string[];
  /** Rules of your own, or the URLs of modules whose default export is a rule or an array of them. */
  rules?: readonly (Rule | URL | string)[];
  /** Leaves out these pipelines, passes or rules. */
  skip?: readonly string[];
  /** Leaves these nodes, or the producers of these values, as they are. */
  keep?: readonly string[];
  /** Applies only rules that do not change rounding. */
  exact?: boolean;
  /** Also folds the dequantizing of constants, which makes weights larger. */
  foldDequantize?: boolean;
  /** Moves the model up or down to this ONNX opset, from 11 on. */
  opset?: number;
  /** Computes in float16 where that is safe. */
  fp16?: boolean;
  /** Does that, and makes the float32 inputs and outputs float16. */
  fp16Io?: boolean;
  /** Stores weights in float16, also where they are used in float32. */
  fp16Weights?: boolean;
  /** Paths of sample inputs, as .npz or .npy, under Node only: what they show to need float32 keeps it. */
  inputsFrom?: readonly string[];
  /** The order in which the nodes are written. */
  schedule?: Schedule;
  /** Evaluates both sides of each rewrite and compares them. */
  checkRewrites?: boolean;
  /** Verifies the graph after each pass, and names the pass that breaks it. */
  validateEachPass?: boolean;
  /** Stops after this many rewrites. */
  stopAfter?: number;
  /** Adds `provenance` to the report. */
  provenance?: boolean;
}

export interface SaveOptions {
  /** The name of the model's file. Its ending picks the format. The default is the input's name and format. */
  name?: string;
  /** Under Node, in place of `name`: a path to write the model to, whole or not at all. */
  output?: string;
}

export interface Progress {
  stage: "read" | "optimize" | "write" | "edit" | "plan";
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

/** How large a model is, with its subgraphs and functions. */
export interface Summary {
  nodes: number;
  initializers: number;
  parameters: number;
  weightBytes: number;
  /** Of the model's file and its data files. Absent while the model is changed but not saved. */
  fileBytes?: number;
  operators: Record<string, number>;
}

export interface NodeLabel {
  name: string;
  operator: string;
  outputs: string[];
}

export interface Report {
  before: Summary;
  after: Summary;
  /** Of optimizing alone, without reading and writing. */
  seconds: number;
  passes: { name: string; seconds: number; rewrites: number }[];
  /** Rewrites by rule. */
  rules: Record<string, number>;
  /** With `checkRewrites`. Those that could not be checked are counted by reason. */
  checks?: { checked: number; unchecked: Record<string, number> };
  /** With `provenance`: each node that a rewrite made, and the original nodes that it stands for. */
  provenance?: (NodeLabel & { rule: string; from: NodeLabel[] })[];
  /** With an `fp16` option: what is now in float16, and the nodes that stay in float32, by reason. */
  halfPrecision?: { nodes: number; constants: number; casts: number; kept: Record<string, number> };
  hints: string[];
}

export interface Support {
  nodes: number;
  /** The fewest groups that the nodes on the target can run in. */
  partitions: number;
  /** With those that the runtime adds for its layout. */
  transposes: number;
  fallbacks: { node: string; operator: string; reason: string }[];
}

export interface Catalogue {
  targets: { name: string; summary: string }[];
  options: {
    name: keyof Options;
    flag: string;
    kind: "switch" | "count" | "names" | "assignments" | "word";
    placeholder: string;
    group: string;
    help: string;
  }[];
  /** The first is the default. */
  pipelines: { name: string; summary: string; passes: string[] }[];
  passes: {
    name: string;
    summary: string;
    /** Empty for all. */
    dialect: string;
    needsStaticShapes: boolean;
    changesGraph: boolean;
    rules: { name: string; exactness: "exact" | "rounding" | "lossy"; identity: string; onRequest: boolean }[];
  }[];
}
