// The panel of settings: the plain choices, then every flag, and the command that says the same.

import type { Catalogue, TypedValue } from "netlathe";

import { button, byId, choiceField, element, keyed, update } from "../dom";
import { showTab } from "../tabs";
import { labelled, optionControl, passControls } from "./controls";
import { precisionControl } from "./precision";
import { keyOf, type Settings } from "./settings";
import { sizeFields } from "./sizes";

const formats = [
  ["", "The same format"],
  ["onnx", "ONNX"],
  ["tflite", "TFLite"],
  ["nlg", ".nlg, netlathe's own"],
  ["json", "JSON"],
  ["txt", "Text, for reading and editing"],
] as const;

/** The plain choices hold the controls of these. */
const promoted = ["target", "input-shape"];

function plainChoices({ targets }: Catalogue, settings: Settings, inputs: TypedValue[]): HTMLElement[] {
  const target = settings.text("target");
  const choices = [["", "Anywhere"] as const, ...targets.map(({ name }) => name)];
  const summary = targets.find(({ name }) => name === target)?.summary ?? (target ? "" : "Wherever the original runs");
  const shape = settings.offered
    .filter((option) => keyOf(option) === "input-shape")
    .map((option) => optionControl(option, settings));
  return [
    labelled(
      "target",
      "Where it will run",
      summary,
      choiceField("target", choices, target, (target) => settings.set({ target })),
    ),
    keyed("precision", element("div", { className: "choice" }, precisionControl(settings))),
    element("fieldset", { id: "sizes" }, [
      element("legend", {}, ["Sizes and batch"]),
      ...sizeFields(settings, inputs),
      ...shape,
    ]),
    keyed(
      "ports",
      element("div", { className: "field" }, [button("Edit the inputs and outputs", () => showTab("ports", true))]),
    ),
    labelled(
      "format",
      "Save as",
      "",
      choiceField("format", formats, settings.format, (format) => settings.set({ format })),
    ),
  ];
}

export function drawForm(catalogue: Catalogue, settings: Settings, inputs: TypedValue[]): void {
  const { pipelines, passes } = catalogue;
  const flags = settings.offered.filter((option) => !promoted.includes(keyOf(option)));
  const given = settings.given.filter(({ key }) => !promoted.includes(key));
  const group = (title: string, controls: HTMLElement[], count = 0) => {
    const badge = count > 0 ? [element("span", { className: "change" }, [`${count} set`])] : [];
    return keyed(
      title,
      element("details", { open: count > 0 }, [element("summary", {}, [title, ...badge]), ...controls]),
    );
  };
  const groups = [...new Set(flags.map(({ group }) => group))].map((title) => {
    const controls = flags.filter(({ group }) => group === title).map((option) => optionControl(option, settings));
    return group(title, controls, given.filter(({ group, kind }) => group === title && kind !== "files").length);
  });
  const byDefault = passes.filter(({ name }) => pipelines[0].passes.includes(name));
  update(byId("controls"), [
    ...plainChoices(catalogue, settings, inputs),
    element("h3", {}, ["Every flag"]),
    ...groups,
    group("Passes that run", passControls(byDefault, settings)),
  ]);
  if (byId("pass-names").hasChildNodes()) return;
  const names = new Set([...pipelines, ...passes, ...passes.flatMap(({ rules }) => rules)].map(({ name }) => name));
  byId("pass-names").append(...[...names].map((name) => new Option(name)));
}
