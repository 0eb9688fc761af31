/** Each list starts with the model, and may hold files that it does not need. */
export interface Comparison {
  original: File[];
  result: File[];
}

export interface Verdict {
  outcome: "Passed" | "Failed" | "Not checked";
  reason: string;
}

export const notLoaded = "did not load, and its first use needs a network";
