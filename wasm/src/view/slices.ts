import { pause } from "../pause.js";
import type { Work } from "./scene.js";

const millisecondsOfWork = 12;

/** Does the work without blocking the page for long. Undefined if it was no longer wanted after a pause. */
export async function inSlices<T>(work: Work<T>, isWanted: () => boolean): Promise<T | undefined> {
  let due = performance.now() + millisecondsOfWork;
  for (let count = 1; ; ++count) {
    const step = work.next();
    if (step.done) return step.value;
    if (count % 16 > 0 || performance.now() < due) continue;
    await pause();
    if (!isWanted()) return undefined;
    due = performance.now() + millisecondsOfWork;
  }
}
