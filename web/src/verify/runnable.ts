// Gets both models into a format that a runtime reads.

import { type Model, open, type Snapshot } from "netlathe";

import type { Comparison } from "./messages";

/** Both models must fit in the runtime's 32-bit memory. */
const mostBytes = 2 ** 30;

type Format = "onnx" | "tflite";

export interface Runnable extends Comparison {
  format: Format;
  /** The result rounds to 16 bits where that can show. */
  hasHalves: boolean;
}

/** The model, then the files that it names, under those names: a runtime loads every file that it is given. */
async function neededFiles([model, ...others]: File[]): Promise<File[]> {
  if (others.length === 0 || model.size > mostBytes / 4) return [model];
  const folder = model.name.slice(0, model.name.lastIndexOf("/") + 1);
  const text = await model.text();
  const named = others.map(
    (file) => new File([file], file.name.slice(file.name.startsWith(folder) ? folder.length : 0)),
  );
  return [model, ...named.filter(({ name }) => text.includes(name))];
}

async function convert(model: Model): Promise<{ format: Format; files: File[] }> {
  const saveAs = async (format: Format) => ({ format, saved: await model.save({ name: `model.${format}` }) });
  // Only one of the two can hold its operators.
  const { format, saved } = await saveAs("onnx").catch(() => saveAs("tflite"));
  return { format, files: await Promise.all(saved.map(async (file) => new File([await file.blob()], file.name))) };
}

async function prepareSide(given: File[]): Promise<{ format: Format; files: File[]; graph: Snapshot }> {
  const model = await open(given);
  if ((model.summary().fileBytes ?? 0) > mostBytes) throw new Error("the model is over 1 GiB");
  const { format } = model;
  const isRunnable = format === "onnx" || format === "tflite";
  return { ...(isRunnable ? { format, files: await neededFiles(given) } : await convert(model)), graph: model.graph() };
}

function halvesOf({ values }: Snapshot) {
  return values.filter(({ type }) => /^b?f16/.test(type));
}

/** What it throws is a reason why the two cannot be compared. */
export async function prepare({ original, result }: Comparison): Promise<Runnable> {
  const [before, after] = [await prepareSide(original), await prepareSide(result)];
  if (after.graph.nodes.some(({ operator }) => /^(Random|Multinomial|Bernoulli)/i.test(operator))) {
    throw new Error("the model draws random numbers");
  }
  const halves = halvesOf(after.graph);
  return {
    format: before.format,
    original: before.files,
    result: after.files,
    hasHalves: halves.some(({ bytes }) => bytes === undefined) || halves.length > halvesOf(before.graph).length,
  };
}
