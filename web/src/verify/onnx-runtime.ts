import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";

import { reasonOf } from "../format";
import { arrayTypes, type Element, type Sample, type Session } from "./samples";

env.wasm.numThreads = 1;
env.logLevel = "fatal";

/** "f32" is "float32", and "u8" is "uint8". */
function runtimeType(element: string): Tensor.Type {
  return element.replace(/^[fiu](?=\d)/, (letter) => ({ f: "float", i: "int" })[letter] ?? "uint") as Tensor.Type;
}

function elementOf(type: Tensor.Type): Element | undefined {
  return (Object.keys(arrayTypes) as Element[]).find((element) => runtimeType(element) === type);
}

function sampleOf(name: string, { type, dims: shape, data }: Tensor): Sample {
  if (Array.isArray(data)) return { element: "string", shape, data };
  const element = elementOf(type);
  if (!element) throw new Error(`the page cannot compare the output ${name}`);
  // Halves come as their bits or as a Float16Array, depending on the browser.
  return { element, shape, data: new arrayTypes[element](data.buffer as ArrayBuffer, data.byteOffset, data.length) };
}

/** The runtime wraps its message once for each graph around the node. */
function innermostCause(error: unknown): never {
  throw new Error(reasonOf(error).replace(/^.*(Status Message|ERROR_MESSAGE): /s, ""));
}

export async function createSession([model, ...data]: File[]): Promise<Session> {
  const session = await InferenceSession.create(await model.arrayBuffer(), {
    // The runtime's own rewrites would blur what netlathe's did.
    graphOptimizationLevel: "disabled",
    logSeverityLevel: 4,
    externalData: data.map((file) => ({ path: file.name, data: file })),
  }).catch(innermostCause);
  return {
    inputs: session.inputMetadata.map((input) =>
      input.isTensor
        ? {
            name: input.name,
            element: input.type === "string" ? input.type : elementOf(input.type),
            shape: input.shape,
          }
        : { name: input.name, shape: [] },
    ),
    async run(inputs) {
      const feeds = [...inputs].map(
        ([name, { element, data, shape }]) => [name, new Tensor(runtimeType(element), data, shape)] as const,
      );
      const outputs = await session.run(Object.fromEntries(feeds), { logSeverityLevel: 4 }).catch(innermostCause);
      return new Map(Object.entries(outputs).map(([name, tensor]) => [name, sampleOf(name, tensor)]));
    },
  };
}
