import type { Report } from "netlathe";

import { byId, element } from "./dom";
import { figures } from "./figures";
import { receiveFiles } from "./files";
import { formatBytes, formatCount } from "./format";
import { Graphs } from "./graphs";
import { memoryPlans } from "./memory";
import type { Answer, Download, Job, Measures } from "./messages";
import { operatorTable } from "./operators";
import { Runner } from "./runner";
import { Settings } from "./settings";
import { enableTabs } from "./tabs";
import { describeSupport } from "./target";
import { offerVerifying } from "./verify/verifier";

const stageNames = { read: "Reading…", optimize: "Optimizing…", write: "Writing…" };
const modelEnding = /\.(onnx|tflite|nlg)$/i;
const missingData = /data file .* is missing/;

const runner = new Runner();
const settings = new Settings(run);
const graphs = new Graphs(settings, runner);
let input: Job["input"] | undefined;
let report: Report | undefined;

/** style.css shows the parts of the page that belong to the state. */
function enter(state: "working" | "done" | "failed" | "cancelled", status: string, error = ""): void {
  document.body.dataset.state = state;
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("error").textContent = error;
}

function fail(message: string): void {
  const isLacking = missingData.test(message);
  enter("failed", isLacking ? "Drop the missing file to go on." : "It could not be optimized.", message);
}

function downloadLink({ name, blob }: Download): HTMLAnchorElement {
  const link = { href: URL.createObjectURL(blob), download: name, className: "primary" };
  return element("a", link, [`Download ${name} (${formatBytes(blob.size)})`]);
}

function showNumbers(measures: Measures[] = []): void {
  byId("figures").replaceChildren(...figures(report, measures));
  byId("hints").replaceChildren(...(report?.hints ?? []).map((hint) => element("li", {}, [hint])));
  byId("operators").replaceChildren(report ? operatorTable(report, measures.at(1)?.inspection) : "");
  byId("memory").replaceChildren(...memoryPlans(measures));
}

function effort({ rules, seconds, checks }: Report): string {
  const rewrites = Object.values(rules).reduce((sum, count) => sum + count, 0);
  const checked = checks ? `, ${formatCount(checks.checked)} of them checked by evaluation` : "";
  return `${formatCount(rewrites)} ${rewrites === 1 ? "rewrite" : "rewrites"} in ${seconds.toFixed(2)} s${checked}`;
}

function receive(answer: Answer): void {
  switch (answer.kind) {
    case "catalogue":
      graphs.catalogue = answer.catalogue;
      return settings.offer(answer.catalogue);
    case "progress":
      byId<HTMLProgressElement>("progress").value = answer.progress.fraction;
      return enter("working", stageNames[answer.progress.stage]);
    case "opened":
      byId("model-name").textContent = answer.name;
      if (answer.graph) graphs.showOriginal(answer.graph);
      return settings.nameFiles(answer.name, answer.outputName);
    case "optimized":
      return graphs.showResult(answer.graph, answer.changes);
    case "saved":
      report = answer.report;
      byId("downloads").replaceChildren(...answer.downloads.map(downloadLink));
      byId("target").replaceChildren(...describeSupport(answer.support));
      offerVerifying(answer.comparison);
      showNumbers();
      return enter("done", effort(report));
    case "measured":
      runner.prepare();
      return showNumbers([answer.before, answer.after]);
    case "failure":
      return fail(answer.message);
  }
}

/** The newest job wins. */
function run(): void {
  if (!input) return;
  for (const link of byId("downloads").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  byId("downloads").replaceChildren();
  byId("progress").removeAttribute("value");
  report = undefined;
  showNumbers();
  graphs.clearResult();
  offerVerifying();
  byId("target").replaceChildren();
  enter("working", stageNames.read);
  runner.start({ input, settings: settings.entries, needsOriginal: !graphs.hasOriginal }, receive);
}

function openModel(given: Job["input"]): void {
  input = given;
  const shown = given === "sample" ? undefined : (given.find(({ name }) => modelEnding.test(name)) ?? given[0]);
  byId("model-name").textContent = shown?.name ?? "sample.onnx";
  settings.nameFiles("IN", "OUT");
  graphs.showOriginal();
  run();
}

receiveFiles((files) => {
  // Data files may follow a model that was refused for lack of them.
  const completes = missingData.test(byId("error").textContent) && !files.some(({ name }) => modelEnding.test(name));
  openModel(completes && Array.isArray(input) ? [...input, ...files] : files);
}, fail);
enableTabs();
byId("sample").onclick = () => openModel("sample");
byId("again").onclick = run;
byId("cancel").onclick = () => {
  runner.stop();
  enter("cancelled", "Cancelled.");
  byId("again").focus();
};

// A page that is not secure has no service workers, and a private window may refuse one. It then only needs a network.
navigator.serviceWorker?.register("./service-worker.js").catch(() => {});
// Until the service worker has stored the core, a worker would download it a second time.
if (navigator.serviceWorker?.controller) runner.prepare();
else navigator.serviceWorker?.addEventListener("controllerchange", () => runner.prepare());
