import type { Progress } from "netlathe";

import { comparison } from "./comparison";
import { byId, element } from "./dom";
import { formatBytes, formatCount } from "./format";
import type { Answer, Download, Finished } from "./messages";

const stageNames = { read: "Reading", optimize: "Optimizing", write: "Writing" };
const views = ["working", "error", "result"] as const;

let worker: Worker | undefined;

function show(view?: (typeof views)[number]): void {
  for (const id of views) byId(id).hidden = id !== view;
}

function showProgress({ stage, fraction }: Progress): void {
  byId("stage").textContent = stageNames[stage];
  byId<HTMLProgressElement>("progress").value = fraction;
  show("working");
}

function showError(message: string): void {
  byId("error").textContent = message;
  show("error");
}

function downloadLink({ name, blob }: Download): HTMLAnchorElement {
  const text = `Download ${name} (${formatBytes(blob.size)})`;
  return element("a", { href: URL.createObjectURL(blob), download: name }, [text]);
}

function showResult({ report, downloads }: Finished): void {
  byId("headline").textContent = `From ${formatCount(report.before.nodes)} nodes to ${formatCount(report.after.nodes)}`;
  byId("downloads").replaceChildren(...downloads.map(downloadLink));
  byId("hints").replaceChildren(...report.hints.map((hint) => element("li", {}, [hint])));
  byId("comparison").replaceChildren(...comparison(report));
  show("result");
}

/** Drops the running job or the last result, and the memory that it holds. */
function reset(): void {
  worker?.terminate();
  for (const link of byId("downloads").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  show();
}

/** The newest job wins. */
function start(files: File[]): void {
  if (files.length === 0) return;
  reset();
  showProgress({ stage: "read", fraction: 0 });
  worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onerror = (event) => showError(event.message || "The optimizer could not be loaded.");
  worker.onmessage = ({ data }: MessageEvent<Answer>) => {
    if ("progress" in data) showProgress(data.progress);
    else if ("failure" in data) showError(data.failure);
    else showResult(data.finished);
  };
  worker.postMessage(files);
}

const picker = byId<HTMLInputElement>("files");
picker.onchange = () => {
  start([...(picker.files ?? [])]);
  // The same file can then be chosen again.
  picker.value = "";
};
byId("cancel").onclick = reset;

// The whole page takes a drop: the browser would otherwise leave it to open the file.
document.ondragover = (event) => {
  event.preventDefault();
  byId("drop").classList.add("dragging");
};
document.ondragleave = () => byId("drop").classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  byId("drop").classList.remove("dragging");
  start([...(event.dataTransfer?.files ?? [])]);
};
