// The types of `inspect` and `diff`. docs/inspect.md describes each member.

import type { Summary } from "./report-types.js";

/** A number, or an expression over dynamic sizes such as "64*batch". */
export type Amount = number | string;

export interface Cost {
  /** Without the nodes whose cost is not known. */
  total: Amount;
  uncountedNodes: number;
}

export interface TypedValue {
  name: string;
  /** Such as "f32[batch,3]". */
  type: string;
}

export interface Inspection {
  /** Why the model cannot run. Nothing is then inferred. */
  fault: string | null;
  irVersion: number;
  /** Versions by domain. */
  opsets: Record<string, number>;
  producer: string;
  metadata: Record<string, string>;
  inputs: (TypedValue & { hasDefault: boolean; sizesDecideShapes: boolean; valuesDecideShapes: boolean })[];
  outputs: TypedValue[];
  nodes: number;
  parameters: number;
  weightBytes: number;
  fileBytes?: number;
  multiplyAdds: Cost;
  trafficBytes: Cost;
  /** Most frequent first, like `pairs`. */
  operators: {
    name: string;
    nodes: number;
    parameters: number;
    weightBytes: number;
    multiplyAdds: Cost;
    trafficBytes: Cost;
  }[];
  pairs: { producer: string; user: string; count: number }[];
  cycles: string[][];
  conflicts: { name: string; types: [string, string] }[];
  isolated: string[];
  componentCount: number;
  hasUniqueOrder: boolean;
  constantValueCount: number;
  components?: string[][];
  adjacency?: { node: string; predecessors: string[]; successors: string[] }[];
  constantValues?: string[];
  cacheable?: { values: string[]; toKeep: string[] };
  /** Where the first node of `between` runs, relative to the second. */
  relation?: "before" | "after" | "neither" | "cycle";
  steps?: {
    node: string;
    operator: string;
    reads: string[];
    creates: TypedValue[];
    frees: string[];
    multiplyAdds: Amount | null;
    trafficBytes: Amount | null;
  }[];
}

export interface Change {
  change: "removed" | "added" | "changed";
  name: string;
  /** A node's operator, a weight's type, or a word such as "input" or "opset". */
  type: string;
  detail: string;
}

export interface Difference {
  /** None of the three lists holds a change. */
  equal: boolean;
  /** Nodes and weights that have a partner under another name. */
  renamed: number;
  before: Summary;
  after: Summary;
  interface: Change[];
  nodes: Change[];
  weights: Change[];
}
