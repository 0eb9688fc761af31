import type { Snapshot } from "netlathe";

export const isWeight = ({ values }: Snapshot, value: number) => values[value].bytes !== undefined;
export const isOutput = ({ graphs }: Snapshot, value: number) => graphs.some(({ outputs }) => outputs.includes(value));
export const readersOf = ({ nodes }: Snapshot, value: number) => nodes.filter(({ inputs }) => inputs.includes(value));
export const present = (ids: (number | null)[]) => ids.filter((id) => id !== null);

/** The results that something reads, or else the first. */
export function usedResults(graph: Snapshot, node: number): number[] {
  const results = present(graph.nodes[node].outputs);
  const used = results.filter((value) => isOutput(graph, value) || readersOf(graph, value).length > 0);
  return used.length > 0 ? used : results.slice(0, 1);
}
