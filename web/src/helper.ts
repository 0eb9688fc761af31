import type { Snapshot } from "netlathe";

import { Remote } from "../editor/shared/remote";
import type { Calls } from "./worker";

const entriesInPart = 1000;
/** One for the original, and one for the result. */
const spareCount = 2;

/** A worker that holds one model. */
export class Helper extends Remote<Calls> {
  static #spares: Helper[] = [];

  /** Starts the next workers ahead of time, so that they have compiled the core by then. Gives one of them. */
  static prepare(): Helper {
    Helper.#spares = Helper.#spares.filter(({ hasFailed }) => !hasFailed);
    while (Helper.#spares.length < spareCount) Helper.#spares.push(new Helper());
    return Helper.#spares[0];
  }

  static take(): Helper {
    const spare = Helper.#spares.shift();
    return spare && !spare.hasFailed ? spare : new Helper();
  }

  private constructor() {
    super(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
  }

  /** Undefined if the graph is too large to draw. */
  async graph(): Promise<Snapshot | undefined> {
    const outline = await this.call("outline");
    if (!outline) return undefined;
    const { length, ...rest } = outline;
    const parts = await Promise.all(
      Array.from({ length: Math.ceil(length / entriesInPart) }, (_, index) =>
        this.call("part", index * entriesInPart, (index + 1) * entriesInPart),
      ),
    );
    return { ...rest, nodes: parts.flatMap(({ nodes }) => nodes), values: parts.flatMap(({ values }) => values) };
  }
}
