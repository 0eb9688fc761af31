import type { Catalogue, Options, Snapshot } from "netlathe";

import { byId, element } from "../dom";
import { readAddress, writeAddress } from "./address";
import { showCommand } from "./command";
import { choiceControl, type Control, optionControl, passControl, type SetText } from "./controls";
import { OpenSizes } from "./open-sizes";

/** These come first, out of their groups. */
const everyday = ["--input-shape", "--outputs", "--fp16", "--exact"];
/** These name the parts of one model. */
const ofOneModel = ["input-shape", "input-value", "inputs", "outputs", "keep", "format"];
const formats = [
  { value: "", name: "The same format", help: "" },
  { value: "onnx", name: "ONNX", help: "For a graph of ONNX operators" },
  { value: "tflite", name: "TFLite", help: "For a graph of TFLite operators" },
  { value: "nlg", name: ".nlg", help: "netlathe's own format" },
  { value: "json", name: "JSON", help: "The .nlg format as JSON" },
  { value: "txt", name: "Text", help: "For reading and editing" },
];

/** The form, the address and the command line, which all say the same. */
export class Settings {
  readonly #onChange: () => void;
  readonly set: SetText = (key, text) => {
    const settings = readAddress();
    if (text === undefined) settings.delete(key);
    else settings.set(key, text);
    this.#write(settings);
  };
  readonly #openSizes = new OpenSizes(this.set);
  #controls: Control[] = [];
  #offered: Catalogue["options"] = [];
  #model?: { name: string; format: string };

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    window.onhashchange = () => this.#write(readAddress());
    byId("reset").onclick = () => this.#write(new URLSearchParams());
  }

  /** Each option that takes a value also takes the command line's text for it. */
  get options(): Options {
    return Object.fromEntries(this.#given().map(({ name, kind, text }) => [name, kind === "switch" || text]));
  }

  /** "net.onnx" gives "net.optimized.onnx", so that a download is not taken for the original. */
  get outputName(): string {
    if (!this.#model) return "OUT";
    const { name, format } = this.#model;
    const ending = readAddress().get("format") || (format === "text" ? "txt" : format);
    return `${name.replace(/\.(onnx|tflite|nlg|json|txt)$/i, "")}.optimized.${ending}`;
  }

  /** Builds a control for each option, once. A page has no paths to give to those that take files. */
  offer({ options, targets, pipelines, passes }: Catalogue): void {
    if (this.#controls.length > 0) return;
    const set = this.set;
    this.#offered = options.filter(
      ({ kind, group, name }) => kind !== "files" && group !== "Verifying" && name !== "reuseData",
    );
    const names = new Set([...pipelines, ...passes, ...passes.flatMap(({ rules }) => rules)].map(({ name }) => name));
    const controlOf = (option: Catalogue["options"][number]) =>
      optionControl(option, set, ["passes", "skip"].includes(option.name) ? [...names] : []);
    const targetChoices = [
      { value: "", name: "None", help: "Keeps to the operator sets that the model has" },
      ...targets.map(({ name, summary }) => ({ value: name, name, help: summary })),
    ];
    const [shape, ...others] = this.#offered.filter(({ flag }) => everyday.includes(flag)).map(controlOf);
    shape.view.append(this.#openSizes.view);
    const first = [
      choiceControl("target", "Target", targetChoices, set),
      shape,
      ...others,
      choiceControl("format", "Save as", formats, set),
    ];
    const rest = this.#offered.filter(({ flag }) => flag !== "--target" && !everyday.includes(flag));
    const groups = new Map<string, Control[]>();
    for (const option of rest) groups.set(option.group, [...(groups.get(option.group) ?? []), controlOf(option)]);
    const byDefault = passes.filter(({ name }) => pipelines[0].passes.includes(name));
    groups.set("Passes that run", [passControl(byDefault, set)]);

    const sections = [...groups].map(([title, members]) => {
      const open = members.length > 1 && members.some(({ key }) => readAddress().has(key));
      return element("details", { open }, [element("summary", {}, [title]), ...members.map(({ view }) => view)]);
    });
    byId("controls").replaceChildren(...first.map(({ view }) => view), ...sections);
    this.#controls = [...first, this.#openSizes, ...[...groups.values()].flat()];
    this.#show();
  }

  nameModel(model?: { name: string; format: string }): void {
    this.#model = model;
    this.#showCommand();
  }

  describeInputs(snapshot?: Snapshot): void {
    this.#openSizes.describe(snapshot);
  }

  /** Drops the settings that would not fit the next model. */
  forgetModel(): void {
    const settings = readAddress();
    for (const key of ofOneModel) settings.delete(key);
    writeAddress(settings);
    this.#show();
  }

  /** Adds to a list of names. */
  add(key: string, name: string): void {
    const present = readAddress().get(key)?.split(",") ?? [];
    this.set(key, [...new Set([...present, name])].join(","));
    const group = this.#controls.find((control) => control.key === key)?.view.closest("details");
    if (group) group.open = true;
  }

  #given() {
    const settings = readAddress();
    return this.#offered.flatMap((option) => {
      const text = settings.get(option.flag.slice(2));
      return text === null ? [] : [{ ...option, text }];
    });
  }

  #write(settings: URLSearchParams): void {
    writeAddress(settings);
    this.#show();
    this.#onChange();
  }

  #show(): void {
    const settings = readAddress();
    for (const control of this.#controls) control.show(settings.get(control.key) ?? undefined);
    this.#showCommand();
  }

  #showCommand(): void {
    const flags = this.#given().flatMap(({ flag, kind, text }) => (kind === "switch" ? [flag] : [flag, text]));
    showCommand([this.#model?.name ?? "IN", this.outputName], flags);
  }
}
