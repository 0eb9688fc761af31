// A field for the batch, and for each size that the inputs leave open. They save typing whole shapes.

import type { TypedValue } from "netlathe";

import { findSizeFault, parseTensorType, splitSizes } from "../../editor/shared/sizes";
import { element, keyed, textField } from "../dom";
import type { Settings } from "./settings";

const key = "input-shape";
const mostFields = 12;

interface Size {
  title: string;
  placeholder: string;
  places: { input: string; rank: number; axis: number }[];
}

/** Each named size counts once, as fixing it in one input fixes it in all. */
function findSizes(inputs: TypedValue[]): Size[] {
  const shapes = inputs.map(({ name, type }) => ({ input: name, sizes: parseTensorType(type)?.sizes ?? [] }));
  const found = new Map<string, Size>();
  for (const { input, sizes } of shapes) {
    for (const [axis, size] of sizes.entries()) {
      if (typeof size === "number" || found.has(size)) continue;
      found.set(size, { title: size, placeholder: "any", places: [{ input, rank: sizes.length, axis }] });
    }
  }
  // A fixed batch is taken to be the first size of the first input that has several, and of all that agree with it.
  const batched = shapes.filter(({ sizes }) => sizes.length > 1);
  const batch = batched.at(0)?.sizes[0];
  const places = batched
    .filter(({ sizes }) => sizes[0] === batch)
    .map(({ input, sizes }) => ({ input, rank: sizes.length, axis: 0 }));
  const fixed = typeof batch === "number" ? [{ title: "Batch", placeholder: String(batch), places }] : [];
  return [...fixed, ...found.values()].slice(0, mostFields);
}

/** A whole shape, such as "1x3x224x224", is that of the size's input. Gives the reason if the text is neither. */
function fix(settings: Settings, { places, title }: Size, text: string): string | undefined {
  const typed = splitSizes(text);
  const [{ input: first, rank: firstRank }] = places;
  const fault = findSizeFault(typed);
  if (fault) return fault;
  if (typed.length > 1 && typed.length !== firstRank) return `${title} takes one size, or all ${firstRank} of ${first}`;
  const entries = places.map(({ input, rank, axis }): [string, string] => {
    const old = splitSizes(settings.entry(key, input));
    const own = typed.length > 1 ? typed[axis] : typed[0];
    const sizes =
      typed.length > 1 && input === first
        ? typed
        : Array.from({ length: rank }, (_, at) => (at === axis ? own : old[at]) ?? "?");
    return [input, sizes.every((size) => size === "?") ? "" : sizes.join(",")];
  });
  settings.setEntries(key, entries);
  return undefined;
}

export function sizeFields(settings: Settings, inputs: TypedValue[]): HTMLElement[] {
  return findSizes(inputs).map((size) => {
    const [{ input, axis }] = size.places;
    const given = splitSizes(settings.entry(key, input))[axis] ?? "?";
    const commit = (text: string, field: HTMLInputElement) => {
      const fault = fix(settings, size, text);
      if (!fault) return;
      field.ariaInvalid = "true";
      field.parentElement?.querySelector("[role=alert]")?.replaceChildren(`${fault}.`);
    };
    const field = textField(size.title, given === "?" ? "" : given, commit, { placeholder: size.placeholder });
    return keyed(
      size.title,
      element("div", { className: "size" }, [
        element("span", {}, [size.title]),
        field,
        element("small", { role: "alert" }),
      ]),
    );
  });
}
