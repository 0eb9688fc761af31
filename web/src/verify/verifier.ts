import { byId, element } from "../dom";
import { type Comparison, notLoaded, type Verdict } from "./messages";

let worker: Worker | undefined;

function conclude({ outcome, reason }: Verdict): void {
  worker?.terminate();
  byId("verdict").dataset.outcome = outcome;
  byId("verdict").replaceChildren(element("strong", {}, [outcome]), `: ${reason}`);
}

/** Makes the Verify button check this comparison. Without one, it hides the button and drops any verdict. */
export function offerVerifying(comparison?: Comparison): void {
  worker?.terminate();
  byId("verdict").replaceChildren();
  byId("verify").hidden = !comparison;
  byId("verify").onclick = () => {
    worker?.terminate();
    byId("verdict").textContent = "Running both models…";
    worker = new Worker(new URL("./verify-worker.ts", import.meta.url), { type: "module" });
    worker.onerror = () => conclude({ outcome: "Not checked", reason: `the runtime ${notLoaded}` });
    worker.onmessage = ({ data }: MessageEvent<Verdict>) => conclude(data);
    worker.postMessage(comparison);
  };
}
