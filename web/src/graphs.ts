// The two graphs, and the list of changes that ties them together.

import "netlathe/view";

import type { Catalogue, Changes, Snapshot } from "netlathe";
import type { GraphView } from "netlathe/view";

import { byId, element } from "./dom";
import { formatCount } from "./format";
import type { Settings } from "./settings/settings";

const safety = {
  exact: "Exact: every bit of the results stays the same.",
  rounding: "Equal in real arithmetic: only rounding may differ.",
};

/** Without a graph, style.css says that there are too many nodes. */
function draw(view: GraphView, graph: Snapshot | undefined, statistics: GraphView["weightStatistics"]): void {
  view.className = graph ? "" : "undrawn";
  view.weightStatistics = statistics;
  void view.show(graph);
}

function clear(view: GraphView): void {
  view.className = "waiting";
  void view.show();
}

export class Graphs {
  readonly #before = byId<GraphView>("before");
  readonly #after = byId<GraphView>("after");
  readonly #settings: Settings;
  #original?: Snapshot;
  #origins: Changes["origins"] = [];

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#before.addEventListener("nodeselect", () => {
      const { selected = -1 } = this.#before;
      const successor = selected < 0 ? -1 : this.#successorOf(selected);
      this.#follow(this.#after, successor, this.#origins[successor] === selected);
    });
    this.#after.addEventListener("nodeselect", () => {
      this.#follow(this.#before, this.#origins[this.#after.selected ?? -1] ?? -1, true);
    });
    byId("protect").onclick = () => this.#addSelected("keep");
    byId("cut-start").onclick = () => this.#addSelected("inputs");
    byId("cut-end").onclick = () => this.#addSelected("outputs");
  }

  clearOriginal(): void {
    this.#original = undefined;
    clear(this.#before);
  }

  showOriginal(graph: Snapshot | undefined, statistics: GraphView["weightStatistics"]): void {
    this.#original = graph;
    draw(this.#before, graph, statistics);
  }

  clearResult(): void {
    this.#origins = [];
    this.#before.highlight([]);
    clear(this.#after);
    byId("changes").replaceChildren();
  }

  showResult(graph: Snapshot | undefined, statistics: GraphView["weightStatistics"]): void {
    draw(this.#after, graph, statistics);
  }

  listChanges({ rules, origins }: Changes, { passes }: Catalogue): void {
    this.#origins = origins;
    const entries = [...rules].sort((a, b) => b.count - a.count).map((change) => this.#entry(change, passes));
    if (rules.length === 0) entries.push(element("p", {}, ["No rule found anything to change."]));
    byId("changes").replaceChildren(...entries);
  }

  /** What a node has become or, if it is gone, what is left of the next one. */
  #successorOf(node: number): number {
    let [best, distance] = [this.#origins.length - 1, Infinity];
    for (const [id, origin] of this.#origins.entries()) {
      if (origin !== null && origin >= node && origin - node < distance) [best, distance] = [id, origin - node];
    }
    return best;
  }

  /** Moves the other side to a node, and marks that unless an open change has its own nodes marked. */
  #follow(view: GraphView, node: number, isCounterpart: boolean): void {
    void view.reveal(node);
    if (byId("changes").querySelector("[open]")) return;
    for (const side of [this.#before, this.#after]) side.highlight(side === view && isCounterpart ? [node] : []);
  }

  #addSelected(flag: string): void {
    const original = this.#original;
    const node = original?.nodes[this.#before.selected ?? -1];
    const result = node?.outputs.find((value) => value !== null);
    if (original && node) this.#settings.add(flag, result === undefined ? node.name : original.values[result].name);
  }

  #entry({ rule, count, before, after }: Changes["rules"][number], passes: Catalogue["passes"]): HTMLElement {
    const pass = passes.find(({ name, rules }) => name === rule || rules.some((r) => r.name === rule));
    const known = pass?.rules.find(({ name }) => name === rule);
    let place = 0;
    // Goes to the next node that the rule made, beside its origin; or, if none is left, to one that it removed.
    const step = () => {
      const made = after[place % after.length] as number | undefined;
      const origin = made === undefined ? null : this.#origins[made];
      const removed = origin ?? before[place % before.length];
      void this.#before.reveal(removed);
      void this.#after.reveal(made ?? this.#successorOf(removed));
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
        element("button", { type: "button", hidden: before.length + after.length === 0, onclick: step }, ["Show next"]),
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
