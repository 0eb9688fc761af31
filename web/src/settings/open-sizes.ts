import type { Snapshot } from "netlathe";

import { element } from "../dom";
import { parseTensorType } from "../tensor-type";
import type { Control, SetText, Text } from "./controls";

const mostFields = 12;

interface OpenSize {
  title: string;
  input: string;
  rank: number;
  axis: number;
}

/** Each named size counts once, as fixing it in one input fixes it in all. */
function findOpenSizes({ graphs, values }: Snapshot): OpenSize[] {
  const found = new Map<string, OpenSize>();
  for (const { name: input, type, bytes } of graphs[0].inputs.map((id) => values[id])) {
    const sizes = bytes === undefined ? (parseTensorType(type)?.sizes ?? []) : [];
    for (const [axis, size] of sizes.entries()) {
      if (typeof size === "number") continue;
      if (!found.has(size)) found.set(size, { title: size, input, rank: sizes.length, axis });
    }
  }
  return [...found.values()].slice(0, mostFields);
}

/** Reads the form that the fields write, as in "ids:1,? mask:?,128". */
function readShapes(text = ""): Map<string, string[]> {
  return new Map([...text.matchAll(/(\S.*?): ?([^\s:]+)(?:\s+|$)/g)].map(([, name, list]) => [name, list.split(",")]));
}

/** A field for each size that the inputs leave open, which saves typing their shapes. */
export class OpenSizes implements Control {
  readonly key = "input-shape";
  readonly view = element("div", { className: "sizes" });
  readonly #set: SetText;
  #fields: { size: OpenSize; field: HTMLInputElement }[] = [];
  #text: Text;

  constructor(set: SetText) {
    this.#set = set;
  }

  describe(snapshot?: Snapshot): void {
    this.#fields = (snapshot ? findOpenSizes(snapshot) : []).map((size) => {
      const field = element("input", { type: "text", inputMode: "numeric", placeholder: "any" });
      field.onchange = () => this.#fix(size, field.value.trim());
      return { size, field };
    });
    this.view.replaceChildren(...this.#fields.map(({ size, field }) => element("label", {}, [size.title, field])));
    this.show(this.#text);
  }

  show(text: Text): void {
    const shapes = readShapes((this.#text = text));
    for (const { size, field } of this.#fields) {
      const given = shapes.get(size.input)?.[size.axis] ?? "?";
      field.value = given === "?" ? "" : given;
    }
  }

  #fix({ input, rank, axis }: OpenSize, size: string): void {
    const shapes = readShapes(this.#text);
    const sizes = Array.from({ length: rank }, (_, at) => (at === axis ? size : shapes.get(input)?.[at]) || "?");
    if (sizes.some((each) => each !== "?")) shapes.set(input, sizes);
    else shapes.delete(input);
    this.#set(this.key, [...shapes].map(([name, list]) => `${name}:${list.join(",")}`).join(" ") || undefined);
  }
}
