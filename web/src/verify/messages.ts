import type { Options, Verification } from "netlathe";

/** Each list of a model starts with its own file, and may hold files that it does not need. */
export interface Comparison {
  original: File[];
  result: File[];
  samples?: File[];
  /** Those that the result was made with. */
  options?: Options;
}

export type Answer = { fraction: number } | { verification: Verification } | { failure: string };
