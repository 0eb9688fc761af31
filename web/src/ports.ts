// The inputs and outputs on both sides, with the settings that change each of them.

import type { Snapshot, TypedValue } from "netlathe";

import { findSizeFault, parseTensorType, splitSizes } from "../editor/shared/sizes";
import { button, type Child, choiceField, element, keyed, textField } from "./dom";
import { checkbox } from "./settings/controls";
import type { Settings } from "./settings/settings";

export interface Ports {
  inputs: TypedValue[];
  outputs: TypedValue[];
}

type Side = keyof Ports;

const mostRows = 200;
const types = ["uint8", "int8", "int32", "int64", "float16", "float32", "float64", "bool"];
const endings = ["softmax", "sigmoid", "argmax", "l2norm"];

/** A cut may give a type after the name, as in "hidden:float32". */
function cutAt(settings: Settings, side: Side, graph?: Snapshot): (TypedValue & { cut: string })[] {
  return settings.names(side).map((cut) => {
    const named = (name: string) => graph?.values.find((value) => value.name === name);
    const { name = cut, type = "?" } = named(cut) ?? named(cut.replace(/:\w+$/, "")) ?? {};
    return { name, type, cut };
  });
}

/** What other settings can name: the original's own, and the values at which it is cut. */
export function portsWithCuts(original: Ports, settings: Settings, graph?: Snapshot): Ports {
  const merged = (side: Side) => {
    const isNew = ({ name }: TypedValue) => !original[side].some((port) => port.name === name);
    return [...original[side], ...cutAt(settings, side, graph).filter(isNew)];
  };
  return { inputs: merged("inputs"), outputs: merged("outputs") };
}

function controlsOf(settings: Settings, side: Side, { name, type }: TypedValue, isOnlyOutput: boolean): Child[] {
  const controls: Child[] = [];
  function offer(
    key: string,
    title: string,
    make: (label: string, text: string, commit: (text: string) => void) => HTMLElement,
  ) {
    if (!settings.has(key)) return;
    const field = make(`${title} of ${name}`, settings.entry(key, name), (text) =>
      settings.setEntries(key, [[name, text]]),
    );
    controls.push(keyed(key, element("label", {}, [title, field])));
  }
  const text = (key: string, title: string, placeholder: string, tidy = (typed: string) => typed) =>
    offer(key, title, (label, value, commit) =>
      textField(label, value, (typed) => commit(tidy(typed)), { placeholder }),
    );
  const choice = (key: string, title: string, absent: string, choices: string[]) =>
    offer(key, title, (label, value, commit) => choiceField(label, [["", absent], ...choices], value, commit));
  const box = (key: string, title: string) =>
    offer(key, title, (label) =>
      checkbox(settings.names(key).includes(name), (isOn) => settings.include(key, [name], isOn), label),
    );

  text("rename", "New name", name);
  choice(side === "inputs" ? "input-type" : "output-type", "Type", "the same", types);
  const { element: kind = "", sizes = [] } = parseTensorType(type) ?? {};
  if (side === "outputs") {
    choice("append", "Last step", "none", endings);
    if (!isOnlyOutput) box("unused-output", "Drop");
    return controls;
  }
  // What is wrong with sizes is the optimizer's to say, as it is on the command line.
  const plain = (typed: string) => (findSizeFault(splitSizes(typed)) ? typed : splitSizes(typed).join(","));
  if (sizes.length > 0) text("input-shape", "Sizes", sizes.join(","), plain);
  if (sizes.length === 4 && /^b?f/.test(kind) && [sizes[1], sizes[3]].some((size) => Number(size) <= 4)) {
    choice("input-layout", "Layout", "the same", ["nhwc", "nchw"]);
    text("input-mean", "Mean", "0,0,0");
    text("input-std", "Deviation", "1,1,1");
    box("reverse-channels", "Reverse channels");
  } else if (sizes.every((size) => size === 1)) {
    text("input-value", "Constant value", "none");
  }
  return controls;
}

/** `result` is missing while there is none. */
export function portTable(settings: Settings, original: Ports, result?: Ports, graph?: Snapshot): HTMLElement {
  const all = portsWithCuts(original, settings, graph);
  const rows = (["inputs", "outputs"] as const).flatMap((side) => {
    const cuts = cutAt(settings, side, graph);
    return all[side].slice(0, mostRows).map((port) => {
      const newName = settings.entry("rename", port.name) || port.name;
      const after = result && (result[side].find(({ name }) => name === newName)?.type ?? "none");
      const before = original[side].includes(port) ? port.type : "none";
      const cut = cuts.find(({ name }) => name === port.name)?.cut;
      const isCutAway = !cut && (side === "outputs" ? cuts.length > 0 : cuts.length > 0 && after === "none");
      const controls = isCutAway
        ? [element("small", {}, ["The cut leaves it out."])]
        : controlsOf(settings, side, port, all.outputs.length === 1 || !!cut);
      if (cut)
        controls.push(
          button("Undo the cut", () => settings.include(side, [cut], false), `Undo the cut at ${port.name}`),
        );
      const cells = [side === "inputs" ? "Input" : "Output", port.name, before, after ?? "…"].map((text) =>
        element("td", {}, [text]),
      );
      return keyed(
        `${side} ${port.name}`,
        element("tr", {}, [...cells, element("td", {}, [element("div", { className: "edits" }, controls)])]),
      );
    });
  });
  const head = ["Kind", "Name", "Before", "After", "Change it"].map((title) => element("th", {}, [title]));
  const left = all.inputs.length + all.outputs.length - rows.length;
  if (left > 0) rows.push(element("tr", {}, [element("td", {}, [`and ${left} more`])]));
  return element("table", { className: "words" }, [
    element("thead", {}, [element("tr", {}, head)]),
    element("tbody", {}, rows),
  ]);
}
