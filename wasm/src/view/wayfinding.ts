// Getting to a node without a pointer: by name, and by arrow key.

import type { GraphNode, Snapshot } from "../graph-types.js";
import { element } from "./dom.js";
import type { Layout } from "./layout.js";
import type { Box } from "./scene.js";

/** Finds nodes by their names, their operators and the names of their results and weights. Enter steps through them. */
export class Search {
  matches: number[] = [];
  readonly #field = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search nodes" });
  readonly #count = element("output");
  readonly controls = [this.#field, this.#count];
  #snapshot?: Snapshot;
  #place = -1;

  constructor(onStep: (node: number) => void, onChange: () => void) {
    this.#field.oninput = () => {
      this.#find();
      onChange();
    };
    this.#field.onkeydown = ({ key, shiftKey }) => {
      const { length } = this.matches;
      if (key !== "Enter" || length === 0) return;
      this.#place = (shiftKey ? Math.max(this.#place, 0) + length - 1 : this.#place + 1) % length;
      this.#count.value = `${this.#place + 1} of ${length}`;
      onStep(this.matches[this.#place]);
    };
  }

  set snapshot(snapshot: Snapshot | undefined) {
    this.#snapshot = snapshot;
    this.#find();
  }

  #find(): void {
    const wanted = this.#field.value.trim().toLowerCase();
    const { nodes = [], values = [] } = (wanted && this.#snapshot) || {};
    const fits = (text: string) => text.toLowerCase().includes(wanted);
    const isNamed = (value: number | null) => value !== null && fits(values[value].name);
    const isWeight = (value: number | null) => value !== null && values[value].bytes !== undefined;
    const isNamedSource = (value: number | null) =>
      value !== null && (values[value].kind !== "result" || isWeight(value)) && isNamed(value);
    const idsOf = (test: (node: GraphNode) => boolean) => nodes.flatMap((node, id) => (test(node) ? [id] : []));
    // "Conv" is part of many names, but whoever types it wants the operator.
    this.matches = idsOf(({ operator }) => operator.toLowerCase() === wanted);
    if (this.matches.length === 0) {
      this.matches = idsOf(
        ({ name, operator, inputs, outputs }) =>
          !outputs.some(isWeight) &&
          (fits(name) || fits(operator) || outputs.some(isNamed) || inputs.some(isNamedSource)),
      );
    }
    this.#place = -1;
    this.#count.value = wanted ? `${this.matches.length} found` : "";
  }
}

/** Up and down follow links, and left and right stay in the layer. */
export function neighbour({ boxes, links }: Layout, start: Box | undefined, key: string): Box | undefined {
  if (!start) return boxes[0];
  const index = boxes.indexOf(start);
  const side = key === "ArrowLeft" ? -1 : 1;
  let candidates = boxes.filter(({ x, y }) => y === start.y && (x - start.x) * side > 0);
  if (key === "ArrowUp") candidates = links.filter(({ to }) => to === index).map(({ from }) => boxes[from]);
  if (key === "ArrowDown") candidates = links.filter(({ from }) => from === index).map(({ to }) => boxes[to]);
  const distance = ({ x, y }: Box) => Math.hypot(x - start.x, y - start.y);
  return candidates.sort((a, b) => distance(a) - distance(b))[0];
}
