import type { Progress, Report } from "netlathe";

export interface Download {
  name: string;
  blob: Blob;
}

export interface Finished {
  report: Report;
  downloads: Download[];
}

/** What the worker answers to a list of files: any number of the first kind, then one of the others. */
export type Answer = { progress: Progress } | { finished: Finished } | { failure: string };
