/** From best to worst. The first four pass. */
export type OutputVerdict = "identical" | "close" | "within noise" | "approximate" | "unstable" | "differs";

/** An infinite figure is null. */
export interface Deviation {
  largestError: number | null;
  relativeError: number | null;
  cosine: number;
  /** In decibels. */
  signalToNoise: number | null;
  /** The share of rows whose largest element is in the same place, or of integers that are equal. */
  topAgreement?: number;
}

export interface OutputCheck extends Deviation {
  name: string;
  verdict: OutputVerdict;
  /** How far the original strays from itself. */
  noise: Deviation;
}

export interface Timing {
  loadSeconds: number;
  /** The median of the runs, and the quartiles around it. */
  runSeconds: number;
  lowSeconds: number;
  highSeconds: number;
}

export interface Verification {
  passed: boolean;
  verdict: "passed" | "differs" | "fails" | "not checked";
  /** One line: what passed, or the same as `failure`. */
  message: string;
  failure?: string;
  runtimeName: string;
  /** Its version. */
  runtime: string;
  provider: string;
  tolerance: number;
  /** Only for a lossy change: the least signal to noise that passes. */
  minSnr?: number;
  notes: string[];
  /** The worst figures of each output over all runs. */
  outputs: OutputCheck[];
  runs: { signature?: string; inputs: string; purpose: string; verdict: OutputVerdict; outputs: OutputCheck[] }[];
  /** These three are there if the models agreed and were timed. */
  original?: Timing;
  changed?: Timing;
  latency?: "faster" | "slower" | "no change";
}
