import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";

import { arrayTypes, type Element, type Result, type Session } from "./samples";

env.wasm.numThreads = 1;
env.logLevel = "fatal";

/** "f32" is "float32", and "u8" is "uint8". */
function runtimeType(element: string): Tensor.Type {
  return element.replace(/^[fiu](?=\d)/, (letter) => ({ f: "float", i: "int" })[letter] ?? "uint") as Tensor.Type;
}

function elementOf(type: Tensor.Type): Element | undefined {
  return (Object.keys(arrayTypes) as Element[]).find((element) => runtimeType(element) === type);
}

function resultOf(name: string, { type, dims: shape, data }: Tensor): Result {
  if (Array.isArray(data)) return { element: "string", shape, data };
  const element = elementOf(type);
  if (!element) throw new Error(`the page cannot compare the output ${name}`);
  // Halves come as their bits or as a Float16Array, depending on the browser.
  return { element, shape, data: new arrayTypes[element](data.buffer as ArrayBuffer, data.byteOffset, data.length) };
}

export async function createSession([model, ...data]: File[]): Promise<Session> {
  const session = await InferenceSession.create(await model.arrayBuffer(), {
    // The runtime's own rewrites would blur what netlathe's did.
    graphOptimizationLevel: "disabled",
    logSeverityLevel: 4,
    externalData: data.map((file) => ({ path: file.name, data: file })),
  });
  return {
    inputs: session.inputMetadata.map((input) =>
      input.isTensor
        ? { name: input.name, element: elementOf(input.type), shape: input.shape }
        : { name: input.name, shape: [] },
    ),
    async run(inputs) {
      const feeds = [...inputs].map(
        ([name, { element, data, shape }]) => [name, new Tensor(runtimeType(element), data, shape)] as const,
      );
      const outputs = await session.run(Object.fromEntries(feeds));
      return new Map(Object.entries(outputs).map(([name, tensor]) => [name, resultOf(name, tensor)]));
    },
  };
}
