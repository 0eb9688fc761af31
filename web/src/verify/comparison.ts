import type { Snapshot } from "netlathe";

import type { Download } from "../messages";
import type { Comparison } from "./messages";

/** Gathers what verifying needs. `graph` is that of the result. */
export function comparisonOf(input: File[], modelName: string, result: Download[], graph: Snapshot): Comparison {
  const model = input.find(({ name }) => name === modelName || name.endsWith(`/${modelName}`)) ?? input[0];
  const folder = model.name.slice(0, model.name.lastIndexOf("/") + 1);
  const beside = input.filter((file) => file !== model && file.name.startsWith(folder));
  return {
    original: [model, ...beside].map((blob) => ({ name: blob.name.slice(folder.length), blob })),
    result,
    inputs: graph.graphs[0].inputs.map((id) => graph.values[id]).filter(({ bytes }) => bytes === undefined),
    hasHalves: graph.values.some(({ type }) => /^b?f16/.test(type)),
    drawsRandomNumbers: graph.nodes.some(({ operator }) => /^(Random|Multinomial|Bernoulli)/.test(operator)),
  };
}
