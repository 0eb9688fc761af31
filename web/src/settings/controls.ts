// A control for each row of the core's table of options. It edits the command line's text for that option.

import type { Catalogue } from "netlathe";

import { type Child, choiceField, element, keyed, textField } from "../dom";
import { keyOf, type Option, type Settings } from "./settings";

export function labelled(key: string, title: string, help: string, field: HTMLElement, ...more: Child[]): HTMLElement {
  Object.assign(field, { id: `option-${key}`, ariaLabel: null });
  field.setAttribute("aria-describedby", `help-${key}`);
  const className = field.matches("[type=checkbox]") ? "switch" : "field";
  const label = element("label", { htmlFor: field.id }, [title]);
  return keyed(
    key,
    element("div", { className }, [label, field, ...more, element("small", { id: `help-${key}` }, [help])]),
  );
}

export function checkbox(
  checked: boolean,
  commit: (checked: boolean) => void,
  ariaLabel: string | null = null,
): HTMLInputElement {
  const onchange = ({ currentTarget }: Event) => commit((currentTarget as HTMLInputElement).checked);
  return element("input", { type: "checkbox", checked, onchange, ariaLabel });
}

export function optionControl(option: Option, settings: Settings): HTMLElement {
  const { kind, placeholder, help, choices, name } = option;
  const key = keyOf(option);
  const title = key[0].toUpperCase() + key.slice(1).replaceAll("-", " ");
  const set = (value: string | string[] | boolean) => settings.set({ [key]: value });
  if (kind === "switch") return labelled(key, title, help, checkbox(settings.texts(key) !== undefined, set));
  if (kind === "word" && choices.length > 0)
    return labelled(key, title, help, choiceField(title, ["", ...choices], settings.text(key), set));
  if (kind === "pairs") {
    // A value may hold any character, so each pair has a field, and one more is empty.
    const texts = [...(settings.texts(key) ?? []), ""];
    const [first, ...more] = texts.map((text, at) =>
      textField(`${title} ${at + 1}`, text, (typed) => set(texts.map((each, place) => (place === at ? typed : each))), {
        placeholder,
      }),
    );
    return labelled(key, title, help, first, ...more);
  }
  const field = textField(title, settings.text(key), set, { placeholder });
  if (name === "passes" || name === "skip") field.setAttribute("list", "pass-names");
  return labelled(key, title, help, field);
}

/** A box for each pass. Those that are not ticked are skipped. */
export function passControls(passes: Catalogue["passes"], settings: Settings): HTMLElement[] {
  const skipped = settings.names("skip");
  return passes.map(({ name, summary }) => {
    const box = checkbox(!skipped.includes(name), (runs) => settings.include("skip", [name], !runs));
    return labelled(`pass-${name}`, name, summary, box);
  });
}
