// The types of ../core.cpp. Options, reports and summaries cross as JSON.

import type { Weight } from "./graph-types.js";
import type { FileSystem, ModuleFactory, Outcome, Source } from "./host.js";
import type { RuleSet } from "./rules.js";
import type { Links } from "./runtime/link.js";

export interface PlannedFile {
  id: number;
  name: string;
  size: number;
}

/** `size` bytes at `offset` of a planned file are those at `start` of `source`. */
export interface Slice {
  offset: number;
  size: number;
  source: Source;
  start: number;
}

/** What a job may use. */
export interface Surroundings {
  /** Only where paths work. */
  files?: FileSystem;
  links: Links;
  /** What an option names, if it is no path. */
  find(name: string): Source | undefined;
}

export interface Session {
  /** Both give the format. */
  openPath(path: string, files: FileSystem): Outcome<string>;
  openSource(source: Source, folder: { find(path: string): Source | undefined }): Outcome<string>;
  summary(): Outcome<string>;
  inspect(options: string): Outcome<string>;
  diff(later: Session): Outcome<string>;
  workInPlace(): void;
  startOptimizing(options: string, surroundings: Surroundings, rules: RuleSet | undefined): Outcome<true>;
  startVerifying(result: Session, options: string, madeWith: string, surroundings: Surroundings): Outcome<true>;
  verification(): string;
  step(): Outcome<boolean>;
  progress(): number;
  endJob(): void;
  report(): string;
  merge(second: Session, options: string): Outcome<true>;
  planMemory(options: string): Outcome<string>;
  support(target: string): Outcome<string>;
  graph(): Outcome<string>;
  operators(): Outcome<string>;
  changes(): string;
  weight(reference: string): Outcome<Weight>;
  weightStatistics(reference: string): Outcome<string>;
  startEditing(edits: string, buffers: Uint8Array[]): Outcome<true>;
  undo(): boolean;
  files(name: string, options: string): Outcome<PlannedFile[]>;
  save(
    path: string,
    options: string,
    files: FileSystem,
    listener: { update(written: number, total: number): void },
  ): Outcome<PlannedFile[]>;
  slices(id: number): Slice[];
  read(id: number, offset: number, size: number): Outcome<Uint8Array<ArrayBuffer>>;
}

export interface Core {
  Session: new () => Session;
  outputFormat(name: string): Outcome<string>;
  answerRule(call: number, request: string, buffers: Uint8Array[]): Outcome<string>;
  weightForRule(call: number, value: number): Outcome<Weight>;
  describeOptions(): string;
  describeTargets(): string;
  describePasses(): string;
}

declare const createCore: ModuleFactory<Core>;
export default createCore;
