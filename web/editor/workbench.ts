// Ties the model, the graph view and the panel together. Jobs run one at a time, in the order in which they are asked.

import type { Edit, WeightStatistics } from "netlathe";
import type { GraphView } from "netlathe/view";

import { addPanel } from "./add-panel";
import type { Context } from "./fields";
import { History, type State, type Step } from "./history";
import { modelPanel, portPanel } from "./model-panel";
import { nodePanel } from "./node-panel";
import { button, byId, type Child, download, element, keyed, textField } from "./shared/dom";
import { reasonOf } from "./shared/remote";
import { update } from "./shared/update";

const mostSuggestedNames = 5000;

function suggest(list: string, names: string[]): void {
  byId(list).replaceChildren(...names.slice(0, mostSuggestedNames).map((name) => new Option(name)));
}

export class Workbench {
  readonly history = new History();
  readonly #view = byId<GraphView>("graph");
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  /** Edits that were refused alone, and wait for the next ones to mend them. */
  #held?: { title: string; edits: Edit[] };
  #statistics = new Map<number, WeightStatistics | undefined>();

  constructor() {
    this.#view.addEventListener("nodeselect", () => this.#drawPanel());
    this.history.worker.onProgress = ({ fraction }) => (byId<HTMLProgressElement>("progress").value = fraction);
  }

  get hasUnsavedWork(): boolean {
    return !this.history.isSaved || this.#waiting > 0;
  }

  /** Resolves to whether it could be opened. */
  open(files: File[]): Promise<boolean> {
    return this.#enqueue(async () => {
      const isCopied = await this.history.open(files);
      suggest("operator-names", Object.keys(this.history.state?.operators ?? {}));
      await this.#show("", { keepPlace: false });
      if (!isCopied) this.#warn("There is no room for a copy of the model: do not save over its files while you edit.");
    });
  }

  optimize(): void {
    void this.#enqueue(() => this.#take({ title: "Optimize" }));
  }

  undo(): void {
    void this.#enqueue(async () => {
      const step = this.history.toUndo;
      if (!step) return;
      await this.history.undo();
      await this.#show(` Undone: ${step.title}.`);
    });
  }

  redo(): void {
    void this.#enqueue(async () => this.history.toRedo && this.#take(this.history.toRedo));
  }

  save(): void {
    void this.#enqueue(async () => {
      if (this.history.state) for (const file of await this.history.save()) download(file, file.name);
    });
  }

  #enqueue(job: () => Promise<unknown>): Promise<boolean> {
    ++this.#waiting;
    this.#drawTools();
    const outcome = this.#queue.then(job).then(
      () => true,
      (error) => (this.#warn(reasonOf(error)), false),
    );
    return (this.#queue = outcome.finally(() => (--this.#waiting, this.#drawTools())));
  }

  async #take(step: Step): Promise<void> {
    const rules = Object.entries(await this.history.take(step)).sort((a, b) => b[1] - a[1]);
    const rewrites = rules.map(([rule, count]) => `${rule} (${count})`).join(", ");
    await this.#show(` Done: ${step.title}${rewrites && `, by ${rewrites}`}.`, step);
  }

  /** The ids in a step are those of the state that the user saw. Once they mean other nodes, the step is dropped. */
  #attempt(seen: State, describe: () => Step, field?: HTMLElement): void {
    let asked: Step;
    try {
      asked = describe();
    } catch (error) {
      field?.setAttribute("aria-invalid", "true");
      return this.#warn(reasonOf(error));
    }
    void this.#enqueue(async () => {
      if (seen.numbering !== this.history.state?.numbering) {
        return field && this.#warn(`Not done, as the model had just changed: ${asked.title}.`);
      }
      const held = this.#held;
      const edits = asked.edits ?? asked.otherwise?.edits ?? [];
      const step = held
        ? { title: `${held.title}; ${asked.title}`, edits: [...held.edits, ...edits], selects: asked.selects }
        : asked;
      await this.#take(step).catch((error) => {
        field?.setAttribute("aria-invalid", "true");
        this.#warn(`Refused: ${reasonOf(error)}.`, this.#remedies(seen, step, reasonOf(error)));
      });
    });
  }

  #remedies(seen: State, step: Step, reason: string): Child[] {
    const { title, edits, otherwise } = step;
    const other = otherwise ? [button(otherwise.title, () => this.#attempt(seen, () => otherwise))] : [];
    if (!edits) return other;
    const [, value] = /^the type of the output '(.*)' is not known/s.exec(reason) ?? [];
    const retry = (type: string) => {
      this.#held = undefined;
      this.#attempt(seen, () => ({ ...step, edits: [...edits, { kind: "setType", value, type }] }));
    };
    if (value) return [textField("The type of the output", "", retry, { placeholder: "such as f32[n,3]" })];
    const hold = () => {
      this.#held = { title, edits };
      update(byId("error"), []);
      this.#drawTools();
    };
    return [...other, button("Hold it, and mend this with the next edit", hold)];
  }

  #warn(message: string, remedies: Child[] = []): void {
    update(byId("error"), [element("span", {}, [message]), ...remedies]);
  }

  async #show(
    news: string,
    { keepPlace = true, selects }: Partial<Step> & { keepPlace?: boolean } = {},
  ): Promise<void> {
    const { graph } = this.history.state as State;
    this.#held = undefined;
    this.#statistics = new Map();
    await this.#view.show(graph, { keepPlace });
    if (selects !== undefined) this.#view.select({ node: graph.values.find(({ name }) => name === selects)?.producer });
    suggest(
      "value-names",
      graph.values.map(({ name }) => name),
    );
    this.#drawPanel();
    update(byId("error"), graph.fault ? [`The model cannot run: ${graph.fault}.`] : []);
    byId("status").textContent = `${graph.nodes.length} ${graph.nodes.length === 1 ? "node" : "nodes"}.${news}`;
  }

  #drawTools(): void {
    const { state, toUndo, toRedo, isSaved } = this.history;
    document.body.dataset.state = state ? "open" : "empty";
    byId("progress").hidden = this.#waiting === 0;
    byId("panel").ariaBusy = String(this.#waiting > 0);
    // Unlike `disabled`, this leaves a button the focus.
    for (const [id, step] of Object.entries({ undo: toUndo, redo: toRedo })) {
      Object.assign(byId(id), { ariaDisabled: String(!step), title: step?.title ?? "" });
    }
    byId("name").textContent = state ? `${state.name}${isSaved ? "" : " (not saved)"}` : "";
    document.title = `${isSaved ? "" : "• "}${state ? `${state.name} · ` : ""}netlathe editor`;
    const drop = () => {
      this.#held = undefined;
      this.#drawTools();
      this.#drawPanel();
    };
    update(byId("held"), this.#held ? [`Held for the next edit: ${this.#held.title}.`, button("Drop it", drop)] : []);
  }

  #drawPanel(): void {
    const state = this.history.state;
    if (!state || this.#view.ariaBusy === "true") return;
    const context = this.#contextOf(state);
    const { selected: node, selectedValue: value } = this.#view;
    const parts =
      node !== undefined
        ? nodePanel(context, node)
        : value !== undefined
          ? portPanel(context, value)
          : modelPanel(context);
    // A click that began on one node's button must not end on another's.
    const subject = node === undefined ? `value ${value}` : `${state.graph.nodes[node].operator} ${node}`;
    update(byId("panel"), [keyed(subject, element("div", {}, parts))]);
  }

  #contextOf(state: State): Context {
    const statistics = this.#statistics;
    const context: Context = {
      ...state,
      take: (describe, field) => this.#attempt(state, describe, field),
      reveal: (node) => void this.#view.reveal(node, { select: true }).then(() => this.#drawPanel()),
      addAfter: (value) => {
        const form = addPanel(context, value, () => this.#drawPanel());
        byId("panel").replaceChildren(form);
        form.querySelector("input")?.focus();
      },
      statisticsOf: (value) => {
        if (statistics.has(value)) return statistics.get(value);
        statistics.set(value, undefined);
        const arrive = (read: WeightStatistics) => {
          statistics.set(value, read);
          if (statistics === this.#statistics && !byId("panel").querySelector(":scope > form")) this.#drawPanel();
        };
        // Without them, the weight shows its type alone.
        this.history.worker.call("weightStatistics", value).then(arrive, () => {});
        return undefined;
      },
    };
    return context;
  }
}
