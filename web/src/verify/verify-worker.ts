// Runs the original and the result in ONNX Runtime. The page loads this, and the runtime, only on request.

import { env, InferenceSession } from "onnxruntime-web/wasm";

import type { Download } from "../messages";
import type { Comparison, Verdict } from "./messages";
import { makeInputs, relativeError } from "./samples";

/** Both models must fit in the runtime's 32-bit memory. */
const mostBytes = 2 ** 30;
/** The first of these that the original accepts stands in for every size that is not fixed. */
const openSizes = [2, 1, 32];

env.wasm.numThreads = 1;
env.logLevel = "fatal";

function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function load([model, ...data]: Download[]): Promise<InferenceSession> {
  return InferenceSession.create(await model.blob.arrayBuffer(), {
    // The runtime's own rewrites would blur what netlathe's did.
    graphOptimizationLevel: "disabled",
    logSeverityLevel: 4,
    externalData: data.map(({ name, blob }) => ({ path: name, data: blob })),
  });
}

async function runOriginal({ original, inputs }: Comparison) {
  const session = await load(original);
  let failure: unknown;
  for (const size of openSizes) {
    const feeds = makeInputs(inputs, size);
    try {
      return { feeds, expected: await session.run(feeds), release: () => session.release() };
    } catch (error) {
      failure ??= error;
    }
  }
  throw new Error(`the original does not run on made-up inputs, which Input shape may help: ${reasonOf(failure)}`);
}

/** What it throws is a reason why nothing could be checked. */
async function compare(comparison: Comparison): Promise<Verdict> {
  const { original, result, hasHalves } = comparison;
  if (!result[0].name.endsWith(".onnx")) throw new Error("the page can run only ONNX models");
  if (comparison.drawsRandomNumbers) throw new Error("the model draws random numbers");
  if (original.reduce((sum, { blob }) => sum + blob.size, 0) > mostBytes) throw new Error("the model is over 1 GiB");
  const { feeds, expected, release } = await runOriginal(comparison);
  await release();

  let actual: InferenceSession.ReturnType;
  try {
    actual = await (await load(result)).run(feeds);
  } catch (error) {
    return { outcome: "Failed", reason: `the result does not run: ${reasonOf(error)}` };
  }
  let worst = 0;
  for (const [name, tensor] of Object.entries(actual)) {
    if (!Object.hasOwn(expected, name)) throw new Error(`${name} is no output of the original`);
    const error = relativeError(expected[name], tensor);
    if (error > (hasHalves ? 0.02 : 1e-4)) {
      const amount = Number.isFinite(error)
        ? `by ${error.toPrecision(2)} of its largest element`
        : "from the original's";
      return { outcome: "Failed", reason: `the output ${name} differs ${amount}` };
    }
    worst = Math.max(worst, error);
  }
  const closeness = worst === 0 ? "equal outputs" : `a relative error of ${worst.toExponential(1)} at most`;
  return { outcome: "Passed", reason: `ONNX Runtime gives ${closeness} on random inputs` };
}

onmessage = async ({ data }: MessageEvent<Comparison>) => {
  postMessage(await compare(data).catch((error): Verdict => ({ outcome: "Not checked", reason: reasonOf(error) })));
};
