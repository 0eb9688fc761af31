import type {
  Catalogue,
  Changes,
  Inspection,
  MemoryPlan,
  Progress,
  Report,
  Snapshot,
  Support,
  WeightStatistics,
} from "netlathe";

import type { Comparison } from "./verify/messages";

export type Side = "before" | "after";

export interface Job {
  input: File[] | "sample";
  /** By flag without its dashes, as in the page's address. */
  settings: [flag: string, text: string][];
  /** False when the page already shows the original graph. */
  needsOriginal: boolean;
}

export interface Download {
  name: string;
  blob: Blob;
}

/** Each is what was found, or why it could not be. */
export interface Measures {
  /** Those were taken to be 1. */
  hasOpenSizes: boolean;
  inspection: Inspection | string;
  plan: MemoryPlan | string;
}

/** A worker takes one job, and after it any number of questions about weights. */
export type Request = { job: Job } | { question: number; side: Side; value: number };

/** A job's answers come in this order, with progress between them. A failure ends them. */
export type Answer =
  | { kind: "catalogue"; catalogue: Catalogue }
  | { kind: "opened"; name: string; outputName: string; graph?: Snapshot }
  | { kind: "optimized"; graph?: Snapshot; changes: Changes }
  | { kind: "saved"; support?: Support; report: Report; downloads: Download[]; comparison?: Comparison }
  | { kind: "measured"; before: Measures; after: Measures }
  | { kind: "progress"; progress: Progress }
  | { kind: "failure"; message: string }
  | { kind: "statistics"; question: number; statistics: WeightStatistics | string };
