import type { Core, PlannedFile, Session } from "./core.mjs";
import { UsageError } from "./errors.js";
import type { Changes, Edit, OperatorForm, Reference, Snapshot, Weight, WeightStatistics } from "./graph-types.js";
import { unwrap } from "./host.js";
import { type InputFacts, readInput } from "./input.js";
import type { Inspection } from "./inspect-types.js";
import { encodeOptions, Job } from "./job.js";
import type { InspectOptions, MergeOptions, PlanOptions } from "./options.js";
import { outputFile } from "./output.js";
import { newCore, platform } from "./platform.js";
import type { MemoryPlan } from "./plan-types.js";
import type { Report, Summary, Support } from "./report-types.js";
import { RuleSet } from "./rules.js";
import { encodeWithTensors } from "./tensors.js";
import type { Control, Input, Model, Options, OutputFile, SaveOptions } from "./types.js";

export class OpenModel implements Model {
  readonly name: string;
  readonly format: string;
  readonly sources: readonly string[];
  readonly #core: Core;
  readonly #session: Session;
  #lastJob: Promise<unknown> = Promise.resolve();

  static async read(input: Input, { signal, onProgress }: Control): Promise<OpenModel> {
    signal?.throwIfAborted();
    onProgress?.({ stage: "read", fraction: 0 });
    const core = await newCore();
    const session = new core.Session();
    const facts = await readInput(session, input, signal);
    onProgress?.({ stage: "read", fraction: 1 });
    signal?.throwIfAborted();
    return new OpenModel(core, session, facts);
  }

  private constructor(core: Core, session: Session, facts: InputFacts) {
    this.#core = core;
    this.#session = session;
    this.name = facts.name;
    this.format = facts.format;
    this.sources = facts.sources;
  }

  summary(): Summary {
    return JSON.parse(unwrap(this.#session.summary())) as Summary;
  }

  inspect(options: InspectOptions = {}): Inspection {
    return JSON.parse(unwrap(this.#session.inspect(encodeOptions(options)))) as Inspection;
  }

  optimize({ signal, onProgress, rules, ...options }: Options & Control = {}): Promise<Report> {
    return this.#enqueue(async () => {
      const ruleSet = await RuleSet.load(this.#core, rules);
      try {
        const job = new Job(this.#session, { signal, onProgress });
        unwrap(this.#session.startOptimizing(await job.encode(options), job, ruleSet));
        await job.takeSteps("optimize");
      } catch (error) {
        throw ruleSet?.thrown === undefined ? error : Object.assign(error as Error, { cause: ruleSet.thrown });
      }
      return this.report();
    });
  }

  plan({ signal, onProgress, ...options }: PlanOptions & Control = {}): Promise<MemoryPlan> {
    return this.#enqueue(() => {
      onProgress?.({ stage: "plan", fraction: 0 });
      signal?.throwIfAborted();
      const plan = JSON.parse(unwrap(this.#session.planMemory(encodeOptions(options)))) as MemoryPlan;
      onProgress?.({ stage: "plan", fraction: 1 });
      return plan;
    });
  }

  support(target: string): Support {
    return JSON.parse(unwrap(this.#session.support(String(target)))) as Support;
  }

  graph(): Snapshot {
    return JSON.parse(unwrap(this.#session.graph())) as Snapshot;
  }

  operators(): Record<string, OperatorForm> {
    return JSON.parse(unwrap(this.#session.operators())) as Record<string, OperatorForm>;
  }

  changes(): Changes | undefined {
    const json = this.#session.changes();
    return json ? (JSON.parse(json) as Changes) : undefined;
  }

  weight(value: Reference): Weight {
    return unwrap(this.#session.weight(JSON.stringify(value ?? null)));
  }

  weightStatistics(value: Reference): WeightStatistics {
    return JSON.parse(unwrap(this.#session.weightStatistics(JSON.stringify(value ?? null)))) as WeightStatistics;
  }

  async edit(edits: Edit | readonly Edit[], control: Control = {}): Promise<void> {
    const { json, buffers } = encodeWithTensors([edits].flat());
    await this.#enqueue(() => {
      unwrap(this.#session.startEditing(json, buffers));
      return new Job(this.#session, control).takeSteps("edit");
    });
  }

  undo(): Promise<boolean> {
    return this.#enqueue(() => this.#session.undo());
  }

  save({ name, output, signal, onProgress, ...rest }: SaveOptions & Options & Control = {}): Promise<OutputFile[]> {
    return this.#enqueue(() => {
      signal?.throwIfAborted();
      const target = this.target({ name, output });
      const options = encodeOptions({ ...rest, rules: undefined, inputsFrom: undefined });
      const files =
        output === undefined
          ? unwrap(this.#session.files(target, options))
          : this.#write(target, options, { signal, onProgress });
      onProgress?.({ stage: "write", fraction: 1 });
      return files.map((file) => outputFile(this.#session, file));
    });
  }

  /** Appends another model. Optimize the result before saving it. */
  async merge(input: Input, options: MergeOptions, signal?: AbortSignal): Promise<void> {
    const second = new this.#core.Session();
    await readInput(second, input, signal);
    unwrap(this.#session.merge(second, encodeOptions(options)));
  }

  /** It saves a copy of the graph, but a failure then spoils the model. */
  workInPlace(): void {
    this.#session.workInPlace();
  }

  /** Of the last optimization, with the size of the files once they are saved. */
  report(): Report {
    return JSON.parse(this.#session.report()) as Report;
  }

  /** The path or name to save under. It throws if its ending picks no format. */
  target({ name, output }: SaveOptions): string {
    if (name !== undefined && output !== undefined) throw new UsageError("give either name or output, not both");
    const chosen = output ?? name ?? this.#defaultName();
    if (typeof chosen !== "string") throw new UsageError("name and output take a string");
    unwrap(this.#core.outputFormat(chosen));
    return chosen;
  }

  #defaultName(): string {
    const ending = this.format === "text" ? ".txt" : `.${this.format}`;
    return this.name.toLowerCase().endsWith(ending) ? this.name : this.name + ending;
  }

  #write(path: string, options: string, { signal, onProgress }: Control): PlannedFile[] {
    const outcome = this.#session.save(path, options, platform.files(), {
      update(written, total) {
        if (written < total) onProgress?.({ stage: "write", fraction: written / total });
        signal?.throwIfAborted();
      },
    });
    if ("failure" in outcome) signal?.throwIfAborted();
    return unwrap(outcome);
  }

  /** Jobs run in the order of the calls, whether or not the caller waits for each. */
  #enqueue<T>(job: () => T | Promise<T>): Promise<T> {
    const result = this.#lastJob.then(job, job);
    this.#lastJob = result;
    return result;
  }
}
