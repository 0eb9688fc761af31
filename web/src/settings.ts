// The settings live in the address, after the "#", which a browser never sends: they hold names from the model.

import type { Catalogue, Snapshot } from "netlathe";

import { byId, element } from "./dom";

type Option = Catalogue["options"][number];

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function read(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

export class Settings {
  readonly #onChange: () => void;
  readonly #fields = new Map<string, HTMLInputElement>();
  readonly #inputs = element("small", { className: "mono" });
  #files = ["IN", "OUT"];

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    window.onhashchange = () => this.#write(read());
    byId("reset").onclick = () => this.#write(new URLSearchParams());
    const copy = byId("copy");
    copy.onblur = () => (copy.textContent = "Copy");
    copy.onclick = () => {
      getSelection()?.selectAllChildren(byId("command"));
      // Without permission, or on a page that is not secure, the command is at least selected.
      navigator.clipboard?.writeText(byId("command").textContent).then(
        () => (copy.textContent = "Copied"),
        () => (copy.textContent = "Selected"),
      );
    };
  }

  get entries(): [string, string][] {
    return [...read()];
  }

  /** Builds a control for each option, once. A page has no paths to give to those that take files. */
  offer(catalogue: Catalogue): void {
    if (this.#fields.size > 0) return;
    const options = catalogue.options.filter(({ placeholder }) => !placeholder.startsWith("FILE"));
    const groups = [...new Set(options.map(({ group }) => group))].map((title, index) => {
      const members = options.filter(({ group }) => group === title);
      const open = index === 0 || members.some(({ flag }) => read().has(flag.slice(2)));
      const controls = members.map((option) => this.#control(option));
      return element("details", { open }, [element("summary", {}, [title]), ...controls]);
    });
    const rules = catalogue.passes.flatMap((pass) => pass.rules);
    const names = new Set([...catalogue.pipelines, ...catalogue.passes, ...rules].map(({ name }) => name));
    const suggestions = [...names].map((name) => new Option(name));
    const targets = catalogue.targets.map(({ name, summary }) => new Option(summary, name));
    byId("controls").replaceChildren(
      ...groups,
      element("datalist", { id: "pass-names" }, suggestions),
      element("datalist", { id: "target-names" }, targets),
    );
    this.#fields.get("target")?.setAttribute("list", "target-names");
    for (const flag of ["passes", "skip"]) this.#fields.get(flag)?.setAttribute("list", "pass-names");
    this.#fields.get("input-shape")?.after(this.#inputs);
    this.#show();
  }

  nameFiles(input: string, output: string): void {
    this.#files = [input, output].map((name) => (name.startsWith("-") ? `./${name}` : name));
    this.#show();
  }

  describeInputs(snapshot?: Snapshot): void {
    const mostListed = 4;
    const inputs = snapshot?.graphs[0].inputs.map((id) => snapshot.values[id]).filter(({ bytes }) => !bytes) ?? [];
    const lines = inputs.slice(0, mostListed).map(({ name, type }) => `${name}: ${type}`);
    if (inputs.length > mostListed) lines.push(`and ${inputs.length - mostListed} more`);
    this.#inputs.textContent = lines.join("\n");
  }

  /** Adds to a list of names. */
  add(flag: string, name: string): void {
    const present = read().get(flag)?.split(",") ?? [];
    this.#set(flag, [...new Set([...present, name])].join(","));
    const group = this.#fields.get(flag)?.closest("details");
    if (group) group.open = true;
  }

  #control({ flag: dashed, kind, placeholder, help }: Option): HTMLElement {
    const flag = dashed.slice(2);
    const isSwitch = kind === "switch";
    const field = element("input", { type: isSwitch ? "checkbox" : "text", spellcheck: false, placeholder });
    field.onchange = () =>
      this.#set(flag, isSwitch ? (field.checked ? "" : undefined) : field.value.trim() || undefined);
    field.id = `option-${flag}`;
    field.setAttribute("aria-describedby", `help-${flag}`);
    this.#fields.set(flag, field);
    const words = flag[0].toUpperCase() + flag.slice(1).replaceAll("-", " ");
    const label = element("label", { htmlFor: field.id }, [words]);
    const description = element("small", { id: `help-${flag}` }, [help]);
    return element("div", { className: isSwitch ? "switch" : "field" }, [label, field, description]);
  }

  #set(flag: string, text: string | undefined): void {
    const settings = read();
    if (text === undefined) settings.delete(flag);
    else settings.set(flag, text);
    this.#write(settings);
  }

  #write(settings: URLSearchParams): void {
    const hash = String(settings)
      .replace(/%(2C|2F|3A)/g, decodeURIComponent)
      .replace(/=(&|$)/g, "$1");
    history.replaceState(null, "", location.pathname + location.search + (hash && `#${hash}`));
    this.#show();
    this.#onChange();
  }

  #show(): void {
    const settings = read();
    const words = ["netlathe", "optimize", ...this.#files];
    for (const [flag, field] of this.#fields) {
      const text = settings.get(flag);
      if (field.type === "checkbox") field.checked = text !== null;
      else field.value = text ?? "";
      if (text !== null) words.push(`--${flag}`, ...(field.type === "checkbox" ? [] : [text]));
    }
    byId("command").textContent = words.map(shellWord).join(" ");
  }
}
