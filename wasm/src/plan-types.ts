export type Schedule = "file" | "memory" | "bfs" | "dfs";
export type Strategy = "search" | "no-reuse" | "first-fit" | "best-fit";

/** The options of `netlathe plan`. */
export interface PlanOptions {
  strategy?: Strategy;
  /** Of offsets and sizes. The default is 16. */
  alignment?: number;
  /** Seconds to search for. */
  timeLimit?: number;
  /** Stops at the first plan that fits in this many bytes, and rejects without one. */
  capacity?: number;
  /** Sizes by input. Null leaves a size as it is. */
  inputShape?: Record<string, readonly (number | string | null)[]> | string;
  /** The most that a size can be, by its name or that of its value. */
  bounds?: Record<string, number>;
  schedule?: Schedule;
  /** False never writes a result over an operand. */
  inPlace?: boolean;
  /** False gives the result of a reshape bytes of its own. */
  views?: boolean;
}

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
