// Runs the original and the result in a runtime. The page loads this, and the runtime, only on request.

import { reasonOf } from "../format";
import { type Comparison, notLoaded, type Verdict } from "./messages";
import { prepare } from "./runnable";
import { isOpen, makeInputs, relativeError, type Sample, type Session } from "./samples";

/** The first of these that the original accepts stands in for every size that is not fixed. */
const openSizes = [2, 1, 32];

const runtimes = {
  onnx: { name: "ONNX Runtime", load: () => import("./onnx-runtime") },
  tflite: { name: "LiteRT", load: () => import("./litert") },
};

async function runOriginal(original: Session, result: Session) {
  const describe = ({ inputs }: Session) => JSON.stringify(inputs.map(({ name, element }) => [name, element]));
  if (describe(original) !== describe(result)) throw new Error("the settings change the model's inputs");
  let failure: unknown;
  for (const size of openSizes) {
    const inputs = makeInputs(result.inputs, size);
    try {
      return { inputs, expected: await original.run(inputs) };
    } catch (error) {
      failure ??= error;
    }
  }
  const hint = result.inputs.some(({ shape }) => shape.some(isOpen)) ? ", whose open sizes Input shape can fix" : "";
  throw new Error(`the original does not run on made-up inputs${hint}: ${reasonOf(failure)}`);
}

function judge(expected: Map<string, Sample>, actual: Map<string, Sample>, tolerance: number, by: string): Verdict {
  let worst = 0;
  for (const [name, result] of actual) {
    const wanted = expected.get(name);
    if (!wanted) throw new Error(`${name} is no output of the original`);
    const error = relativeError(wanted, result);
    if (error > tolerance) {
      const amount = error < Infinity ? `by ${error.toPrecision(2)} of its largest element` : "from the original's";
      return { outcome: "Failed", reason: `the output ${name} differs ${amount}` };
    }
    worst = Math.max(worst, error);
  }
  if ([...actual.values()].every(({ data }) => data.length === 0)) throw new Error("random inputs give empty outputs");
  const closeness = worst === 0 ? "equal outputs" : `a relative error of ${worst.toExponential(1)} at most`;
  return { outcome: "Passed", reason: `${by} gives ${closeness} on random inputs` };
}

/** What it throws is a reason why nothing could be checked. */
async function compare(comparison: Comparison): Promise<Verdict> {
  const files = await prepare(comparison);
  const { name, load } = runtimes[files.format];
  const { createSession } = await load().catch(() => Promise.reject(new Error(`${name} ${notLoaded}`)));
  const original = await createSession(files.original).catch((error) => {
    throw new Error(`${name} does not take the original: ${reasonOf(error)}`);
  });
  const failed = (error: unknown): Verdict => ({
    outcome: "Failed",
    reason: `the result does not run: ${reasonOf(error)}`,
  });
  const result = await createSession(files.result).catch(failed);
  if ("outcome" in result) return result;
  const { inputs, expected } = await runOriginal(original, result);
  return result.run(inputs).then((actual) => judge(expected, actual, files.hasHalves ? 0.02 : 1e-4, name), failed);
}

onmessage = async ({ data }: MessageEvent<Comparison>) => {
  postMessage(await compare(data).catch((error): Verdict => ({ outcome: "Not checked", reason: reasonOf(error) })));
};
