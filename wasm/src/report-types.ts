import type { Verification } from "./verify-types.js";

/** How large a model is, with its subgraphs and functions. Constant nodes count as initializers. */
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

/** The declared types of an input or output, such as "f32[batch,3]". One is absent if it came or went. */
export interface PortChange {
  name: string;
  before?: string;
  after?: string;
}

/** One weight, under the name of the first node that reads it. */
export interface QuantizedLayer {
  name: string;
  operator: string;
  scheme: "int4-blocks" | "int8-blocks" | "int8-dynamic" | "int8-static" | "int8-weights" | "float16-weights" | "float";
  bytesBefore: number;
  bytesAfter: number;
  /** Estimated, from 0 to 1. */
  errorShare: number;
}

export interface QuantizationReport {
  mode: string;
  samples: number;
  /** With `maxError`: the largest relative error of an output on the samples. */
  error?: number;
  bytesBefore: number;
  bytesAfter: number;
  layers: QuantizedLayer[];
}

export interface Report {
  before: Summary;
  after: Summary;
  inputs: PortChange[];
  outputs: PortChange[];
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
  /** With `quantize`. */
  quantization?: QuantizationReport;
  /** With `verify`. */
  verification?: Verification;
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
