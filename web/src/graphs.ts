// The two graphs, and the list of changes that ties them together.

import "netlathe/view";

import type { Catalogue, Changes, Snapshot } from "netlathe";
import type { GraphView } from "netlathe/view";

import { byId, element } from "./dom";
import { formatCount } from "./format";
import type { Runner } from "./runner";
import type { Settings } from "./settings";

const safety = {
  exact: "Exact: every bit of the results stays the same.",
  rounding: "Equal in real arithmetic: only rounding may differ.",
  lossy: "Lossy: it runs only because a setting asks for it.",
};

export class Graphs {
  catalogue?: Catalogue;
  readonly #before = byId<GraphView>("before");
  readonly #after = byId<GraphView>("after");
  readonly #settings: Settings;
  #original?: Snapshot;
  #origins: Changes["origins"] = [];

  constructor(settings: Settings, runner: Runner) {
    this.#settings = settings;
    this.#before.weightStatistics = (value) => runner.weightStatistics("before", value);
    this.#after.weightStatistics = (value) => runner.weightStatistics("after", value);
    this.#before.addEventListener("nodeselect", () => {
      void this.#after.reveal(this.#origins.indexOf(this.#before.selected ?? -1));
    });
    this.#after.addEventListener("nodeselect", () => {
      void this.#before.reveal(this.#origins[this.#after.selected ?? -1] ?? -1);
    });
    byId("protect").onclick = () => this.#addSelected("keep");
    byId("cut-start").onclick = () => this.#addSelected("inputs");
    byId("cut-end").onclick = () => this.#addSelected("outputs");
  }

  get hasOriginal(): boolean {
    return !!this.#original;
  }

  showOriginal(graph?: Snapshot): void {
    this.#original = graph;
    this.#settings.describeInputs(graph);
    void this.#before.show(graph);
  }

  clearResult(): void {
    this.#origins = [];
    this.#before.highlight([]);
    void this.#after.show();
    byId("changes").replaceChildren();
  }

  showResult(graph: Snapshot | undefined, { rules, origins }: Changes): void {
    this.#origins = origins;
    void this.#after.show(graph);
    const entries = [...rules].sort((a, b) => b.count - a.count).map((change) => this.#entry(change));
    if (rules.length === 0) entries.push(element("p", {}, ["No rule found anything to change."]));
    if (!graph || !this.#original) entries.unshift(element("p", {}, ["Over 100,000 nodes are too many to draw."]));
    byId("changes").replaceChildren(...entries);
  }

  #addSelected(flag: string): void {
    const original = this.#original;
    const node = original?.nodes[this.#before.selected ?? -1];
    const result = node?.outputs.find((value) => value !== null);
    if (original && node) this.#settings.add(flag, result === undefined ? node.name : original.values[result].name);
  }

  #entry({ rule, count, before, after }: Changes["rules"][number]): HTMLElement {
    const pass = this.catalogue?.passes.find(({ name, rules }) => name === rule || rules.some((r) => r.name === rule));
    const known = pass?.rules.find(({ name }) => name === rule);
    let place = 0;
    // Goes to the next node that the rule made, beside its origin; or, if none is left, to one that it removed.
    const step = () => {
      const made = after[place % after.length] as number | undefined;
      const origin = made === undefined ? null : this.#origins[made];
      const removed = origin ?? before[place % before.length];
      const near = (id: number) => this.#origins.findIndex((other) => other !== null && other >= id);
      void this.#before.reveal(removed);
      void this.#after.reveal(made ?? near(removed));
      ++place;
    };
    const entry = element("details", { name: "change" }, [
      element("summary", {}, [
        element("span", {}, [rule]),
        element("span", { className: "faint" }, [formatCount(count)]),
      ]),
      element("code", {}, [known?.identity ?? pass?.summary ?? ""]),
      element("p", {}, [known ? safety[known.exactness] : ""]),
      element("p", { className: "faint" }, [
        `Nodes: ${formatCount(before.length)} before, ${formatCount(after.length)} after`,
      ]),
      element("div", { className: "row" }, [
        element("button", { type: "button", onclick: step }, ["Show next"]),
        element("button", { type: "button", hidden: !pass, onclick: () => this.#settings.add("skip", rule) }, [
          "Skip it",
        ]),
      ]),
    ]);
    entry.ontoggle = () => {
      if (!entry.open && byId("changes").querySelector("[open]")) return;
      this.#before.highlight(entry.open ? before : []);
      this.#after.highlight(entry.open ? after : []);
      if (entry.open) step();
    };
    return entry;
  }
}
