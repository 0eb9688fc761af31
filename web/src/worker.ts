import { type Catalogue, catalogue, type Model, open, type Options, type Progress, type Snapshot } from "netlathe";

import type { Answer, Job, Measures, Request, Side } from "./messages";
import sample from "./sample.txt?raw";
import { parseTensorType } from "./tensor-type";
import { comparisonOf } from "./verify/comparison";

/** A larger graph is optimized but not drawn: only receiving it would stall the page. */
const mostDrawnNodes = 100_000;

/** Asking for it compiles the core. If that fails, the job tries again. */
const earlyCatalogue = catalogue().catch(() => undefined);
const models: Partial<Record<Side, () => Promise<Model>>> = {};

function answer(message: Answer): void {
  postMessage(message);
}

function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function resultOrReason<T>(work: () => T | Promise<T>): Promise<T | string> {
  try {
    return await work();
  } catch (error) {
    return reasonOf(error);
  }
}

async function sampleFiles(): Promise<File[]> {
  const [file] = await (await open(new Blob([sample]))).save({ name: "sample.onnx" });
  return [new File([await file.blob()], file.name)];
}

/** Each option that takes a value also takes the command line's text for it. */
function optionsOf({ settings }: Job, { options }: Catalogue): Options {
  const given = new Map(settings);
  const entries = options.flatMap(({ name, flag, kind }) => {
    const text = given.get(flag.slice(2));
    return text === undefined ? [] : [[name, kind === "switch" || text]];
  });
  return Object.fromEntries(entries) as Options;
}

/** "net.onnx" gives "net.optimized.onnx", so that a download is not taken for the original. */
function optimizedName({ name, format }: Model): string {
  return `${name.replace(/\.(onnx|tflite|nlg|json|txt)$/i, "")}.optimized.${format === "text" ? "txt" : format}`;
}

function drawable(model: Model): Snapshot | undefined {
  return model.summary().nodes <= mostDrawnNodes ? model.graph() : undefined;
}

/** Most models leave at least their batch open, and would have no figures unless such sizes were taken to be 1. */
async function measure(model: Model, given?: Options["inputShape"]): Promise<Measures> {
  const asGiven = await resultOrReason(() => model.inspect({ inputShape: given }));
  const shapes = (typeof asGiven === "string" ? [] : asGiven.inputs).flatMap(({ name, type }) => {
    const sizes = parseTensorType(type)?.sizes;
    return sizes?.length ? [{ name, sizes }] : [];
  });
  const hasOpenSizes = shapes.some(({ sizes }) => sizes.includes(undefined));
  const ones = Object.fromEntries(shapes.map(({ name, sizes }) => [name, sizes.map((size) => size ?? 1)]));
  const inputShape = hasOpenSizes ? ones : given;
  return {
    hasOpenSizes,
    inspection: hasOpenSizes ? await resultOrReason(() => model.inspect({ inputShape })) : asGiven,
    plan: await resultOrReason(() => model.plan({ inputShape, strategy: "best-fit" })),
  };
}

async function run(job: Job): Promise<void> {
  const onProgress = (progress: Progress) => answer({ kind: "progress", progress });
  const known = (await earlyCatalogue) ?? (await catalogue());
  answer({ kind: "catalogue", catalogue: known });
  const options = optionsOf(job, known);
  const input = job.input === "sample" ? await sampleFiles() : job.input;
  const model = await open(input, { onProgress });
  let original: Promise<Model> | undefined;
  models.before = () => (original ??= open(input));
  models.after = () => Promise.resolve(model);
  const outputName = optimizedName(model);
  answer({ kind: "opened", name: model.name, outputName, graph: job.needsOriginal ? drawable(model) : undefined });

  const report = await model.optimize({ ...options, onProgress });
  const graph = drawable(model);
  answer({ kind: "optimized", graph, changes: model.changes() ?? { rules: [], origins: [] } });

  onProgress({ stage: "write", fraction: 0 });
  const files = await model.save({ name: outputName });
  report.after.fileBytes = files.reduce((sum, file) => sum + file.size, 0);
  const downloads = await Promise.all(files.map(async (file) => ({ name: file.name, blob: await file.blob() })));
  const support = options.target ? model.support(options.target) : undefined;
  answer({
    kind: "saved",
    report,
    support,
    downloads,
    comparison: graph && comparisonOf(input, model.name, downloads, graph),
  });

  const before = await measure(await models.before(), options.inputShape);
  answer({ kind: "measured", before, after: await measure(model) });
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  if ("job" in data) return run(data.job).catch((error) => answer({ kind: "failure", message: reasonOf(error) }));
  const statistics = await resultOrReason(async () => (await models[data.side]?.())?.weightStatistics(data.value));
  answer({ kind: "statistics", question: data.question, statistics: statistics ?? "The model is still being read." });
};
