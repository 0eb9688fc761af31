// The types of ../core.cpp. Options, reports and summaries cross as JSON.

import type { Weight } from "./graph-types.js";
import type { FileSystem, ModuleFactory, Outcome, Source } from "./host.js";
import type { RuleSet } from "./rules.js";

export interface FileFacts {
  format: string;
  size: number;
}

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

export interface Session {
  openPath(path: string, files: FileSystem): Outcome<FileFacts>;
  openSource(source: Source, folder: { find(path: string): Source | undefined }): Outcome<FileFacts>;
  summary(): Outcome<string>;
  inspect(options: string): Outcome<string>;
  diff(later: Session): Outcome<string>;
  start(options: string, inPlace: boolean, files: FileSystem | undefined, rules: RuleSet | undefined): Outcome<true>;
  step(): Outcome<boolean>;
  progress(): number;
  finish(): Outcome<string>;
  cancel(): void;
  planMemory(options: string): Outcome<string>;
  support(target: string): Outcome<string>;
  graph(): Outcome<string>;
  changes(): string;
  weight(reference: string): Outcome<Weight>;
  weightStatistics(reference: string): Outcome<string>;
  startEditing(edits: string, buffers: Uint8Array[]): Outcome<true>;
  finishEditing(): void;
  undo(): boolean;
  plan(name: string): Outcome<PlannedFile[]>;
  save(
    path: string,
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
