// The editor's folder stands alone, so that it can be copied. What the page needs too lives here.

export type Child = Node | string;

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Children that are strings stay text, so a name from a model is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  children: Child[] = [],
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  for (const child of children) created.append(child);
  return created;
}

/** The second click of a double-click does nothing: by then, another button may be under the pointer. */
export function button(text: string, act: () => unknown, label = ""): HTMLButtonElement {
  const onclick = ({ detail }: MouseEvent) => void (detail < 2 && act());
  return keyed(label || text, element("button", { type: "button", onclick, ariaLabel: label || null }, [text]));
}

/** `update` keeps an element only for a new one with the same key. */
export function keyed<T extends HTMLElement>(key: string, made: T): T {
  made.dataset.key = key;
  return made;
}

/** A field that calls `commit` once its text is changed and the user presses Enter or leaves it. */
export function textField(
  label: string,
  text: string,
  commit?: (text: string, field: HTMLInputElement) => unknown,
  properties: Partial<HTMLInputElement> = {},
): HTMLInputElement {
  const onchange = ({ currentTarget }: Event) => {
    const field = currentTarget as HTMLInputElement;
    commit?.(field.value.trim(), field);
  };
  const usual = { type: "text", ariaLabel: label, defaultValue: text, spellcheck: false, autocomplete: "off" } as const;
  return keyed(label, element("input", { ...usual, onchange, ...properties }));
}

/** Each choice is its value, or that and its text. */
export function choiceField(
  label: string,
  choices: readonly (string | readonly [value: string, text: string])[],
  chosen: string,
  commit?: (value: string, field: HTMLSelectElement) => unknown,
): HTMLSelectElement {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  if (!pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  const options = pairs.map(([value, text]) => new Option(text, value, value === chosen, value === chosen));
  const onchange = ({ currentTarget }: Event) => {
    const field = currentTarget as HTMLSelectElement;
    commit?.(field.value, field);
  };
  return keyed(label, element("select", { ariaLabel: label, onchange }, options));
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
