// The open model, and the steps that led to it.

import type { Edit, OperatorForm, Options, Snapshot } from "netlathe";

import { Remote } from "./shared/remote";
import type { Calls } from "./worker";

export interface Step {
  /** For the user, such as "Remove Relu". */
  title: string;
  /** Without them, it optimizes with `options`. */
  edits?: Edit[];
  options?: Options;
  /** What to offer if it is refused. */
  otherwise?: Step;
  /** The name of a result whose node to select afterwards, or null for none. Without it, the selection stays. */
  selects?: string | null;
}

/** The model at one moment. Ids mean the same in all states of one `numbering`. */
export interface State {
  name: string;
  graph: Snapshot;
  operators: Record<string, OperatorForm>;
  numbering: number;
}

/** As many as the package can undo. */
const mostSteps = 50;

function linksOf({ graphs, nodes }: Snapshot): string {
  const ends = ({ inputs, outputs }: Pick<Snapshot["nodes"][number], "inputs" | "outputs">) => [inputs, outputs];
  return JSON.stringify([graphs.map(ends), nodes.map(ends), nodes.map(({ operator }) => operator)]);
}

export class History {
  readonly worker = new Remote<Calls>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
  state?: State;
  #done: Step[] = [];
  #undone: Step[] = [];
  /** The last step that is in the saved file, and the last that can no longer be undone. */
  #saved?: Step;
  #oldest?: Step;
  #numberings = 0;

  get toUndo(): Step | undefined {
    return this.#done.at(-1);
  }

  get toRedo(): Step | undefined {
    return this.#undone.at(-1);
  }

  get isSaved(): boolean {
    return (this.toUndo ?? this.#oldest) === this.#saved;
  }

  /** False if the model still depends on the files themselves. */
  async open(files: File[]): Promise<boolean> {
    const { isCopied, ...facts } = await this.worker.call("open", files);
    [this.#done, this.#undone, this.#saved, this.#oldest] = [[], [], undefined, undefined];
    this.state = { ...facts, graph: await this.worker.call("graph"), numbering: ++this.#numberings };
    return isCopied;
  }

  /** Gives the rewrites by rule, if it optimizes. */
  async take(step: Step): Promise<Record<string, number>> {
    const rules = step.edits
      ? await this.worker.call("edit", step.edits)
      : await this.worker.call("optimize", step.options);
    if (step === this.toRedo) this.#undone.pop();
    else this.#undone = [];
    if (this.#done.push(step) > mostSteps) this.#oldest = this.#done.shift();
    await this.#refresh();
    return rules ?? {};
  }

  /** Undoing brings the earlier ids back, so the step can be taken again as it is. */
  async undo(): Promise<void> {
    if (!(await this.worker.call("undo"))) return;
    this.#undone.push(...this.#done.splice(-1));
    await this.#refresh();
  }

  async save(): Promise<File[]> {
    const files = await this.worker.call("save");
    this.#saved = this.toUndo ?? this.#oldest;
    return files;
  }

  async #refresh(): Promise<void> {
    const [old, graph] = [this.state as State, await this.worker.call("graph")];
    const numbering = linksOf(graph) === linksOf(old.graph) ? old.numbering : ++this.#numberings;
    this.state = { ...old, graph, numbering };
  }
}
