import type { GraphValue } from "netlathe";

import type { Download } from "../messages";

/** Each list of files starts with the model, and names the others as the model does. */
export interface Comparison {
  original: Download[];
  result: Download[];
  /** Those of the result. */
  inputs: GraphValue[];
  hasHalves: boolean;
  drawsRandomNumbers: boolean;
}

export interface Verdict {
  outcome: "Passed" | "Failed" | "Not checked";
  reason: string;
}
