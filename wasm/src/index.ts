import { unwrap } from "./host.js";
import { readInput } from "./input.js";
import type { Difference, Inspection } from "./inspect-types.js";
import { encodeOptions, Job } from "./job.js";
import { OpenModel } from "./model.js";
import type { InspectOptions, MergeOptions } from "./options.js";
import { newCore } from "./platform.js";
import type { Catalogue, ComparisonOptions, Control, Input, Model, Options, Result, SaveOptions } from "./types.js";
import type { Verification } from "./verify-types.js";

export { NetlatheError, UsageError } from "./errors.js";
export { configure, type Setup } from "./platform.js";
export { useRuntimes } from "./runtime/link.js";
export type * from "./inspect-types.js";
export type * from "./options.js";
export type * from "./plan-types.js";
export type * from "./report-types.js";
export type * from "./graph-types.js";
export type * from "./rule-types.js";
export type * from "./types.js";
export type * from "./verify-types.js";

async function optimizeAndSave(model: OpenModel, options: Options & SaveOptions & Control): Promise<Result> {
  const { name, output, ...rest } = options;
  // A wrong ending fails before the long work.
  model.target({ name, output });
  model.workInPlace();
  await model.optimize(rest);
  return { files: await model.save(options), report: model.report() };
}

/** Reads a model, optimizes it and gives the new files. With `output`, it also writes them. */
export async function optimize(input: Input, options: Options & SaveOptions & Control = {}): Promise<Result> {
  return optimizeAndSave(await OpenModel.read(input, options), options);
}

/** Joins two ONNX models as `connect` says, and goes on as `optimize` does. */
export async function merge(
  first: Input,
  second: Input,
  { connect, ...options }: MergeOptions & Options & SaveOptions & Control = {},
): Promise<Result> {
  const model = await OpenModel.read(first, options);
  await model.merge(second, { connect }, options.signal);
  return optimizeAndSave(model, options);
}

/** Reads a model to look at, optimize and save. Weights stay in the input, which must not change meanwhile. */
export function open(input: Input, control: Control = {}): Promise<Model> {
  return OpenModel.read(input, control);
}

/** Explains what a model holds, what it costs and how it is linked. The model may be broken. */
export async function inspect(input: Input, options: InspectOptions = {}): Promise<Inspection> {
  return (await open(input)).inspect(options);
}

/** Lists the inputs, outputs, nodes and weights in which two models differ. */
export async function diff(before: Input, after: Input): Promise<Difference> {
  const { Session } = await newCore();
  const [first, second] = [new Session(), new Session()];
  await readInput(first, before);
  await readInput(second, after);
  return JSON.parse(unwrap(first.diff(second))) as Difference;
}

/** Runs two models in their runtime and compares their outputs. A failed check is a verdict, and does not reject. */
export async function verify(
  original: Input,
  result: Input,
  { signal, onProgress, madeWith, ...options }: ComparisonOptions & Control = {},
): Promise<Verification> {
  const { Session } = await newCore();
  const [first, second] = [new Session(), new Session()];
  await readInput(first, original, signal);
  await readInput(second, result, signal);
  const job = new Job(first, { signal, onProgress });
  const made = madeWith ? encodeOptions({ ...madeWith, rules: undefined, inputsFrom: undefined }) : "";
  unwrap(first.startVerifying(second, await job.encode(options), made, job));
  await job.takeSteps("verify");
  return JSON.parse(first.verification()) as Verification;
}

/** Every option, target, transform, pipeline, pass and rule, with its description. */
export async function catalogue(): Promise<Catalogue> {
  const core = await newCore();
  const options = (JSON.parse(core.describeOptions()) as Catalogue["options"]).filter(({ commands }) =>
    commands.includes("optimize"),
  );
  const profiles = JSON.parse(core.describeTargets()) as Record<string, { summary: string }>;
  const targets = Object.entries(profiles).map(([name, { summary }]) => ({ name, summary }));
  return {
    options,
    targets,
    ...(JSON.parse(core.describePasses()) as Pick<Catalogue, "transforms" | "pipelines" | "passes">),
  };
}
