// The state of the job, its figures, and its files.

import type { Progress, Report } from "netlathe";

import { byId, element } from "./dom";
import { figures } from "./figures";
import { formatBytes, formatCount } from "./format";
import type { Measures } from "./measure";
import { memoryPlans } from "./memory";
import { operatorTable } from "./operators";
import { portTable } from "./ports";
import type { SetText } from "./settings/controls";

/** A model is "unread" if its files are at fault, and "failed" if anything later is. */
type State = "working" | "done" | "unread" | "failed" | "cancelled";

const stageNames: Record<string, string> = { read: "Reading…", optimize: "Optimizing…", write: "Writing…" };

/** style.css shows the parts of the page that belong to the state. */
export function enter(state: State, status: string, error = ""): void {
  document.body.dataset.state = state;
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("error").textContent = error;
}

export function showProgress({ stage, fraction }: Partial<Progress> & Pick<Progress, "stage">): void {
  if (fraction === undefined) byId("progress").removeAttribute("value");
  else byId<HTMLProgressElement>("progress").value = fraction;
  enter("working", stageNames[stage]);
}

/** Shows as much as is known yet. */
export function showNumbers(report?: Report, measures: Measures[] = []): void {
  byId("figures").replaceChildren(...figures(report, measures));
  byId("operators").replaceChildren(report ? operatorTable(report, measures.at(1)?.inspection) : "");
  byId("memory").replaceChildren(...memoryPlans(measures));
  byId("ports").replaceChildren(measures.length > 0 ? portTable(measures) : "");
}

/** A hint that names a setting whole gets a button for it. */
export function showHints(hints: string[], set: SetText): void {
  const items = hints.map((hint) => {
    const [key, text = ""] = /(?<=--)(opset \d+|freeze-initializers)/.exec(hint)?.[0].split(" ") ?? [];
    const button = key ? element("button", { type: "button", onclick: () => set(key, text) }, ["Try it"]) : "";
    return element("li", {}, [hint.replace("netlathe inspect --target", "The Target tab"), " ", button]);
  });
  byId("hints").replaceChildren(...items);
}

/** In place of those offered before. */
export function offerDownloads(files: File[]): void {
  for (const link of byId("downloads").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  const links = files.map((file) => {
    const link = { href: URL.createObjectURL(file), download: file.name, className: "primary" };
    return element("a", link, [`Download ${file.name} `, element("span", {}, [`(${formatBytes(file.size)})`])]);
  });
  byId("downloads").replaceChildren(...links);
  if (files.length > 1) byId("downloads").append(element("small", {}, ["Keep them in one folder, under these names."]));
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
