// Each control edits the text of one setting, which is the command line's text for it.

import type { Catalogue } from "netlathe";

import { element } from "../dom";

/** Undefined is a setting that is not given. */
export type Text = string | undefined;

export interface Control {
  key: string;
  view: HTMLElement;
  show(text: Text): void;
}

export type SetText = (key: string, text: Text) => void;

function labelled(key: string, title: string, help: string, field: HTMLElement, className = "field"): HTMLElement {
  field.id = `option-${key}`;
  field.setAttribute("aria-describedby", `help-${key}`);
  const label = element("label", { htmlFor: field.id }, [title]);
  return element("div", { className }, [label, field, element("small", { id: `help-${key}` }, [help])]);
}

export function optionControl(option: Catalogue["options"][number], set: SetText, suggestions: string[] = []): Control {
  const { flag, kind, placeholder, help } = option;
  const key = flag.slice(2);
  const title = key[0].toUpperCase() + key.slice(1).replaceAll("-", " ");
  if (kind === "switch") {
    const box = element("input", { type: "checkbox", onchange: () => set(key, box.checked ? "" : undefined) });
    return { key, view: labelled(key, title, help, box, "switch"), show: (text) => (box.checked = text !== undefined) };
  }
  const field = element("input", { type: "text", spellcheck: false, placeholder });
  field.onchange = () => set(key, field.value.trim() || undefined);
  const view = labelled(key, title, help, field);
  if (suggestions.length > 0) {
    const list = element("datalist", { id: `list-${key}` });
    list.append(...suggestions.map((name) => new Option(name)));
    field.setAttribute("list", list.id);
    view.append(list);
  }
  return { key, view, show: (text) => (field.value = text ?? "") };
}

/** The first choice has an empty value, and stands for no setting. What each says shows once it is chosen. */
export function choiceControl(
  key: string,
  title: string,
  choices: { value: string; name: string; help: string }[],
  set: SetText,
): Control {
  const field = element("select", { onchange: () => set(key, field.value || undefined) });
  const view = labelled(key, title, "", field);
  function show(text = ""): void {
    const known = choices.find(({ value }) => value === text);
    const all = known ? choices : [...choices, { value: text, name: "From the address" }];
    field.replaceChildren(...all.map(({ name, value }) => new Option(name, value, false, value === text)));
    view.lastElementChild?.replaceChildren(known?.help ?? "");
  }
  return { key, view, show };
}

/** A box for each pass. Those that are not ticked are skipped. */
export function passControl(passes: Catalogue["passes"], set: SetText): Control {
  let skipped = new Set<string>();
  const boxes = passes.map(({ name }) => {
    const box = element("input", { type: "checkbox" });
    box.onchange = () => {
      if (box.checked) skipped.delete(name);
      else skipped.add(name);
      set("skip", [...skipped].join(",") || undefined);
    };
    return box;
  });
  const rows = passes.map(({ name, summary }, at) => labelled(`pass-${name}`, name, summary, boxes[at], "switch"));
  function show(text: Text): void {
    skipped = new Set(text?.split(","));
    for (const [at, { name }] of passes.entries()) boxes[at].checked = !skipped.has(name);
  }
  return { key: "skip", view: element("div", {}, rows), show };
}
