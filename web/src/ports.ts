import { textTable } from "./dom";
import type { Measures } from "./measure";

/** The inputs and outputs, with their types on both sides. */
export function portTable(measures: Measures[]): HTMLElement {
  const rows = (["inputs", "outputs"] as const).flatMap((kind) => {
    const sides = measures.map(({ ports }) => new Map(ports[kind].map(({ name, type }) => [name, type])));
    const names = new Set(sides.flatMap((types) => [...types.keys()]));
    const title = kind === "inputs" ? "Input" : "Output";
    return [...names].map((name) => [title, name, ...sides.map((types) => types.get(name) ?? "none")]);
  });
  return textTable(["Kind", "Name", "Before", "After"], rows);
}
