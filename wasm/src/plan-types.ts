import type { PlanOptions } from "./options.js";

export type Schedule = NonNullable<PlanOptions["schedule"]>;
export type Strategy = NonNullable<PlanOptions["strategy"]>;

/** `size` bytes at `offset`, from step `lower` up to but not including `upper`. */
export interface Placed {
  lower: number;
  upper: number;
  size: number;
  offset: number;
}

export interface MemoryPlan {
  arenaBytes: number;
  /** The most bytes that are alive at once. */
  lowerBound: number;
  /** It is proved that no smaller arena holds these buffers. */
  optimal: boolean;
  bytesWithoutReuse: number;
  strategy: Strategy;
  alignment: number;
  schedule: Schedule;
  /** Weights lie outside the arena. */
  weightBytes: number;
  notes: string[];
  /** No two of them overlap. Each is named after its first tensor. */
  buffers: (Placed & { id: string })[];
  /** `buffer` is an index into `buffers`. */
  tensors: (Placed & { name: string; type: string; buffer: number; viewOf?: string; overwrites?: string })[];
  /** The operators in the order that the plan holds for, with their bytes. */
  steps: { node: string; operator: string; alive: number; allocated: number; freed: number }[];
}
