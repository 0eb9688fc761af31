// The two graphs, and the list of changes that ties them together.

import "netlathe/view";

import type { Catalogue, Changes, Snapshot } from "netlathe";
import type { GraphView } from "netlathe/view";

import { byId, element, keyed, update } from "./dom";
import { usedResults } from "../editor/shared/values";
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
  void view.show(graph, { keepPlace: true });
}

function clear(view: GraphView): void {
  view.className = "waiting empty";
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
      this.#offerCuts();
      const successor = selected < 0 ? -1 : this.#successorOf(selected);
      this.#follow(this.#after, successor, this.#origins[successor] === selected);
    });
    this.#after.addEventListener("nodeselect", () => {
      this.#follow(this.#before, this.#origins[this.#after.selected ?? -1] ?? -1, true);
    });
    for (const [id, key] of Object.entries({ protect: "keep", "cut-start": "inputs", "cut-end": "outputs" })) {
      byId(id).onclick = () => this.#addSelected(key);
    }
  }

  clearOriginal(): void {
    this.#original = undefined;
    clear(this.#before);
  }

  showOriginal(graph: Snapshot | undefined, statistics: GraphView["weightStatistics"]): void {
    this.#original = graph;
    draw(this.#before, graph, statistics);
  }

  /** It stays in view until the next one comes. */
  expireResult(): void {
    if (!this.#after.matches(".undrawn")) this.#after.classList.add("waiting");
  }

  clearResult(): void {
    this.#origins = [];
    this.#before.highlight([]);
    clear(this.#after);
    update(byId("changes"), []);
  }

  showResult(graph: Snapshot | undefined, statistics: GraphView["weightStatistics"]): void {
    draw(this.#after, graph, statistics);
  }

  listChanges({ rules, origins }: Changes, catalogue: Catalogue): void {
    this.#origins = origins;
    this.#before.highlight([]);
    for (const entry of byId("changes").querySelectorAll("details"))
      entry.open = entry.open && entry.matches(":focus-within");
    const entries = [...rules].sort((a, b) => b.count - a.count).map((change) => this.#entry(change, catalogue));
    if (rules.length === 0) entries.push(element("p", {}, ["No rule found anything to change."]));
    update(byId("changes"), entries);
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

  /** Only a node of the main graph can start or end the model. */
  #offerCuts(): void {
    const node = this.#original?.nodes[this.#before.selected ?? -1];
    const canCut = node?.graph === 0 && node.outputs.some((value) => value !== null);
    byId("cut-start").hidden = byId("cut-end").hidden = !canCut;
  }

  #addSelected(key: string): void {
    const [original, node] = [this.#original, this.#before.selected];
    if (!original || node === undefined) return;
    const names = usedResults(original, node).map((value) => original.values[value].name);
    this.#settings.include(key, names.length > 0 ? names : [original.nodes[node].name]);
  }

  #entry({ rule, count, before, after }: Changes["rules"][number], { passes, transforms }: Catalogue): HTMLElement {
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
      element("code", {}, [known?.identity ?? (pass ?? transforms.find(({ name }) => name === rule))?.summary ?? ""]),
      element("p", {}, [known ? safety[known.exactness] : ""]),
      element("p", { className: "faint" }, [
        `Nodes: ${formatCount(before.length)} before, ${formatCount(after.length)} after`,
      ]),
      element("div", { className: "row" }, [
        element("button", { type: "button", hidden: before.length + after.length === 0, onclick: step }, ["Show next"]),
        element("button", { type: "button", hidden: !pass, onclick: () => this.#settings.include("skip", [rule]) }, [
          "Skip it",
        ]),
      ]),
    ]);
    entry.ontoggle = ({ currentTarget }) => {
      const { open } = currentTarget as HTMLDetailsElement;
      if (!open && byId("changes").querySelector("[open]")) return;
      this.#before.highlight(open ? before : []);
      this.#after.highlight(open ? after : []);
      if (open) step();
    };
    return keyed(rule, entry);
  }
}
