import "./verdict.css";

import type { Verification } from "netlathe";

import { byId, element } from "../dom";
import type { Answer, Comparison } from "./messages";
import { headline, verificationParts } from "./verdict";

let worker: Worker | undefined;

/** Ending the worker also ends the runtime's, which it started. */
function show(outcome: string, parts: (Node | string)[]): void {
  worker?.terminate();
  worker = undefined;
  byId("verify").textContent = "Verify";
  byId("verdict").dataset.outcome = outcome;
  byId("verdict").replaceChildren(...parts);
}

function conclude(verification: Verification): void {
  show(verification.verdict, verificationParts(verification));
  byId("verdict").dispatchEvent(new CustomEvent("verified", { detail: verification }));
}

function start(comparison: Comparison): void {
  const progress = element("progress", { ariaLabel: "Verifying" });
  show("", ["Running both models… ", progress]);
  byId("verify").textContent = "Cancel verifying";
  const notChecked = (reason: string) => show("not checked", [headline("not checked", reason)]);
  worker = new Worker(new URL("./verify-worker.ts", import.meta.url), { type: "module" });
  worker.onerror = () => notChecked("the verifier did not load; its first use needs a network");
  worker.onmessage = ({ data }: MessageEvent<Answer>) => {
    if ("fraction" in data) progress.value = data.fraction;
    else if ("failure" in data) notChecked(data.failure);
    else conclude(data.verification);
  };
  worker.postMessage(comparison);
}

/** Makes the Verify button check this comparison. Without one, it hides the button and drops any verdict. */
export function offerVerifying(comparison?: Comparison): void {
  show("", []);
  byId("verify").hidden = !comparison;
  byId("verify").onclick = () => (worker || !comparison ? show("", ["Verifying was cancelled."]) : start(comparison));
}
