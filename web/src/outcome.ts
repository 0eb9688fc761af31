// The state of the job, its figures, and what went wrong.

import type { Progress, Report } from "netlathe";

import { button, byId, type Child, element, keyed, update } from "./dom";
import { expectError } from "./error-figure";
import { figures } from "./figures";
import { formatCount } from "./format";
import type { Measures } from "./measure";
import { memoryPlans } from "./memory";
import { operatorTable } from "./operators";
import { describeQuantization } from "./quantization";
import { flagsOf } from "./settings/command";
import type { Settings } from "./settings/settings";
import { offerTab } from "./tabs";

/** A model is "unread" if its files are at fault, and "failed" if anything later is. */
type State = "working" | "done" | "unread" | "failed" | "cancelled";

const stageNames: Record<string, string> = { read: "Reading…", optimize: "Optimizing…", write: "Writing…" };

/** style.css shows the parts of the page that belong to the state. */
export function enter(state: State, status: string, error = "", remedies: Child[] = []): void {
  if (byId("status").textContent !== status) byId("status").textContent = status;
  if (state === "working" && document.body.dataset.state === state) return;
  const focused = document.activeElement;
  document.body.dataset.state = state;
  byId("error").textContent = error;
  update(byId("remedies"), remedies);
  const isShown = (each: Element | null) => each?.isConnected && each.getClientRects().length > 0;
  if (focused === document.body || isShown(focused)) return;
  const heirs = ["#again", "#results a", "#outcome"].map((selector) => document.querySelector<HTMLElement>(selector));
  heirs
    .slice(state === "working" ? 2 : 0)
    .find(isShown)
    ?.focus({ preventScroll: true });
}

/** A message that leaves the job as it is. */
export function notify(message = ""): void {
  update(byId("notice"), message ? [element("span", {}, [message]), button("Dismiss", () => notify())] : []);
}

export function showProgress({ stage, fraction }: Partial<Progress> & Pick<Progress, "stage">): void {
  if (fraction === undefined) byId("progress").removeAttribute("value");
  else byId<HTMLProgressElement>("progress").value = fraction;
  enter("working", stageNames[stage] ?? "Working…");
}

/** Any setting may be why a job failed, also one in a closed section, so each gets a button that clears it. */
export function settingsToClear(settings: Settings): Child[] {
  const given = settings.given.map((each) => [each.key, flagsOf(each).join(" ")]);
  if (settings.format) given.push(["format", `saving as .${settings.format}`]);
  return given.map(([key, text]) => button(`Clear ${text}`, () => settings.set({ [key]: false })));
}

/** Shows as much as is known yet. */
export function showNumbers(report?: Report, measures: Measures[] = []): void {
  byId("figures").replaceChildren(...figures(report, measures));
  byId("operators").replaceChildren(report ? operatorTable(report, measures.at(1)?.inspection) : "");
  byId("memory").replaceChildren(...memoryPlans(measures));
  if (measures.length > 0) return;
  byId("quantization").replaceChildren(...(report?.quantization ? describeQuantization(report.quantization) : []));
  if (report?.quantization) expectError(report.quantization);
  offerTab("quantization", !!report?.quantization);
}

/** A hint that names a setting whole gets a button for it. */
export function showHints(hints: string[], settings: Settings): void {
  const strays = settings.unknown.map((key) => `The address sets '${key}', which is no setting of the page.`);
  const items = [...strays, ...hints].map((hint) => {
    const [key, text] = /(?<=--)(opset \d+|freeze-initializers)/.exec(hint)?.[0].split(" ") ?? [];
    const isNew = key && !settings.texts(key);
    const trying = isNew ? button("Try it", () => settings.set({ [key]: text ?? true })) : "";
    return keyed(hint, element("li", {}, [hint.replace("netlathe inspect --target", "The Target tab"), " ", trying]));
  });
  const hadFocus = byId("hints").contains(document.activeElement);
  update(byId("hints"), items);
  if (hadFocus && items.length === 0) byId("outcome").focus({ preventScroll: true });
}

export function describeEffort({ rules, seconds, checks, halfPrecision }: Report): string {
  const rewrites = Object.values(rules).reduce((sum, count) => sum + count, 0);
  const checked = checks ? `, ${formatCount(checks.checked)} of them checked by evaluation` : "";
  const halves = halfPrecision
    ? `. In float16: ${formatCount(halfPrecision.nodes)} nodes and ${formatCount(halfPrecision.constants)} constants`
    : "";
  const time = `${seconds.toFixed(2)} s`;
  return `${formatCount(rewrites)} ${rewrites === 1 ? "rewrite" : "rewrites"} in ${time}${checked}${halves}`;
}
