// The buttons of a result. They stay while a new one is made, and a click on them then waits for it.

import { byId, download, element, keyed, update } from "./dom";
import { formatBytes } from "./format";

const results = byId("results");
let isOutdated = false;
/** The buttons that were clicked while the result was being made. */
const waiting = new Set<string>();

results.addEventListener(
  "click",
  (event) => {
    const clicked = (event.target as HTMLElement).closest<HTMLElement>("a, button");
    if (!isOutdated || !clicked) return;
    event.preventDefault();
    event.stopPropagation();
    waiting.add(clicked.matches("a") ? "#downloads a" : `#${clicked.id}`);
    clicked.ariaBusy = "true";
  },
  true,
);

function settle(): string[] {
  const selectors = [...waiting];
  isOutdated = false;
  waiting.clear();
  for (const clicked of results.querySelectorAll("[aria-busy]")) clicked.ariaBusy = null;
  return selectors;
}

function revoke(): void {
  for (const link of results.querySelectorAll("a")) URL.revokeObjectURL(link.href);
}

export function expireDownloads(): void {
  revoke();
  isOutdated = true;
}

export function withdrawDownloads(): void {
  revoke();
  settle();
  byId("downloads").replaceChildren();
}

/** A download refers to the user's own files, so `isIntact` is asked first. */
export function offerDownloads(files: File[], isIntact: () => Promise<boolean>): void {
  const links = files.map((file, at) => {
    const onclick = (event: Event) => {
      event.preventDefault();
      void isIntact().then((isSo) => isSo && download(file, file.name));
    };
    const link = { href: URL.createObjectURL(file), download: file.name, className: "primary", onclick };
    return keyed(
      `file ${at}`,
      element("a", link, [`Download ${file.name} `, element("span", {}, [`(${formatBytes(file.size)})`])]),
    );
  });
  const advice = files.length > 1 ? [element("small", {}, ["Keep them in one folder, under these names."])] : [];
  update(byId("downloads"), [...links, ...advice]);
  for (const selector of settle()) for (const each of results.querySelectorAll<HTMLElement>(selector)) each.click();
}
