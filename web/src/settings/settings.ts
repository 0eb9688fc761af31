import type { Catalogue, Options } from "netlathe";

import { readAddress, readSwitch, type Texts, writeAddress } from "./address";
import { joinEntries, splitEntries, splitPair } from "./entries";

export type Option = Catalogue["options"][number];

/** An option that is set, with the command line's words for it. */
export interface Given extends Option {
  key: string;
  texts: string[];
}

export const keyOf = ({ flag }: Option) => flag.slice(2);

/** Settings that name the parts of a model are of no use to the next one. */
export function isOfOneModel({ kind, name }: Option): boolean {
  const isNamesOfParts = kind === "names" && name !== "passes" && name !== "skip";
  return isNamesOfParts || kind === "assignments" || name === "rename" || name === "dataFile";
}

function valueOf({ flag, kind, texts, placeholder }: Given): unknown {
  if (kind === "switch") {
    if (texts.length > 0) throw new Error(`${flag} is on or off, and cannot be '${texts[0]}'`);
    return true;
  }
  if (kind !== "pairs") return texts[0];
  const odd = texts.find((text) => !text.includes("="));
  if (odd !== undefined) throw new Error(`${flag} takes ${placeholder}, and not '${odd}'`);
  return Object.fromEntries(texts.map(splitPair));
}

/** What the user has asked for. The address holds it, and the form and the command only show it. */
export class Settings {
  /** Those of the core's table that a page can give. */
  offered: Option[] = [];
  samples: File[] = [];
  /** The names of the model's inputs and outputs. */
  ports: { inputs: string[]; outputs: string[] } = { inputs: [], outputs: [] };
  #samplesOption?: Option;
  readonly #onChange: () => void;
  /** What the user set on this model, and did not come in an address. */
  readonly #chosenHere = new Set<string>();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    window.onhashchange = () => {
      this.#chosenHere.clear();
      onChange();
    };
  }

  /** The page verifies with a button, and has no folder in which data files could stay. */
  offer({ options }: Catalogue): void {
    this.offered = options.filter(
      ({ kind, group, name }) => kind !== "files" && group !== "Verifying" && name !== "reuseData",
    );
    this.#samplesOption = options.find(({ name }) => name === "inputsFrom");
  }

  /** In the order of the table. Only pairs have several texts, and a switch has one only if that makes no sense. */
  get given(): Given[] {
    const address = readAddress();
    const given = this.offered.flatMap((option): Given[] => {
      const key = keyOf(option);
      const all = address.get(key) ?? [];
      const last = all.at(-1);
      if (last === undefined) return [];
      if (option.kind === "switch") {
        const isOn = readSwitch(last);
        return isOn === false ? [] : [{ ...option, key, texts: isOn ? [] : [last] }];
      }
      const texts = all.filter((text) => text);
      if (texts.length === 0) return [];
      const joined = option.kind === "names" ? texts.join(",") : option.kind === "assignments" ? texts.join(" ") : last;
      return [{ ...option, key, texts: option.kind === "pairs" ? texts : [joined] }];
    });
    const samples = this.#samplesOption;
    const usesSamples = samples && this.samples.length > 0 && given.some(({ name }) => samples.needs.includes(name));
    return usesSamples
      ? [...given, { ...samples, key: keyOf(samples), texts: [this.samples.map(({ name }) => name).join(",")] }]
      : given;
  }

  /** The keys of the address that mean nothing here. */
  get unknown(): string[] {
    const known = new Set(["format", ...this.offered.map(keyOf)]);
    return this.offered.length > 0 ? [...readAddress().keys()].filter((key) => !known.has(key)) : [];
  }

  get format(): string {
    return readAddress().get("format")?.at(-1)?.replace(/^\./, "").toLowerCase() ?? "";
  }

  /** Each option that takes a value also takes the command line's text for it. */
  optionsOf(given = this.given): Options {
    return Object.fromEntries(given.map((each) => [each.name, each.kind === "files" ? this.samples : valueOf(each)]));
  }

  has(key: string): boolean {
    return this.offered.some((option) => keyOf(option) === key);
  }

  /** Undefined if it is not set. */
  texts(key: string): string[] | undefined {
    return this.given.find((each) => each.key === key)?.texts;
  }

  text(key: string): string {
    return this.texts(key)?.[0] ?? "";
  }

  names(key: string): string[] {
    return this.text(key)
      .split(",")
      .flatMap((name) => name.trim() || []);
  }

  /** True turns a switch on. False, and no text, clear a setting. */
  set(changes: Record<string, string | string[] | boolean>): void {
    const address = readAddress();
    for (const [key, value] of Object.entries(changes)) {
      const texts = typeof value === "boolean" ? (value ? [""] : []) : [value].flat().filter((text) => text);
      if (texts.length > 0) address.set(key, texts);
      else address.delete(key);
      this.#chosenHere.add(key);
    }
    if (changes["inputs-from"] === false) this.samples = [];
    this.#write(address);
  }

  /** Adds to a list of names, or takes from it. */
  include(key: string, names: string[], isIn = true): void {
    const others = this.names(key).filter((name) => !names.includes(name));
    this.set({ [key]: [...others, ...(isIn ? names : [])].join(",") });
  }

  /** What a setting says of one input or output. */
  entry(key: string, name: string): string {
    if (this.#isPairs(key)) return new Map(this.texts(key)?.map(splitPair)).get(name) ?? "";
    return splitEntries(this.text(key), this.#namesLike(name)).byName.get(name) ?? "";
  }

  setEntries(key: string, entries: [name: string, text: string][]): void {
    const known = this.#isPairs(key)
      ? { byName: new Map(this.texts(key)?.map(splitPair)), rest: "" }
      : splitEntries(this.text(key), this.#namesLike(entries[0][0]));
    for (const [name, text] of entries) {
      if (text) known.byName.set(name, text);
      else known.byName.delete(name);
    }
    this.set({ [key]: this.#isPairs(key) ? [...known.byName].map((pair) => pair.join("=")) : joinEntries(known) });
  }

  setSamples(samples: File[]): void {
    this.samples = samples;
    this.#onChange();
  }

  reset(): void {
    this.samples = [];
    this.#write(new Map());
  }

  /** Drops what the user chose for the parts of the last model. What came in an address stays as it was written. */
  forgetModel(): void {
    const address = readAddress();
    for (const key of ["format", ...this.offered.filter(isOfOneModel).map(keyOf)]) {
      if (this.#chosenHere.delete(key)) address.delete(key);
    }
    this.samples = [];
    writeAddress(address);
  }

  #isPairs(key: string): boolean {
    return this.offered.some((option) => keyOf(option) === key && option.kind === "pairs");
  }

  #namesLike(name: string): string[] {
    const { inputs, outputs } = this.ports;
    return inputs.includes(name) ? inputs : outputs.includes(name) ? outputs : [name];
  }

  #write(address: Texts): void {
    writeAddress(address);
    this.#onChange();
  }
}
