import type { Report } from "netlathe";

import { element } from "./dom";
import { errorCard } from "./error-figure";
import { formatBytes, formatChange, formatCount, formatLarge } from "./format";
import type { Measures } from "./measure";

/** A string says why there is no number, and undefined that it is still to come. */
type Figure = number | string | undefined;

function card(title: string, [before, after]: Figure[], format: (amount: number) => string, note = ""): HTMLElement {
  const parts: HTMLElement[] = [];
  if (typeof after !== "number") {
    parts.push(element("strong", { className: "faint" }, [after ? "–" : "…"]), element("small", {}, [after ?? ""]));
  } else if (typeof before !== "number") {
    parts.push(element("strong", {}, [format(after)]), element("small", {}, ["not known before"]));
  } else {
    const change = element("span", { className: after < before ? "change gain" : "change" }, [
      formatChange(before, after),
    ]);
    parts.push(element("strong", {}, [format(after)]), change, element("small", {}, [`was ${format(before)}${note}`]));
  }
  return element("div", {}, [element("dt", {}, [title]), element("dd", {}, parts)]);
}

function multiplyAdds({ inspection }: Measures): Figure {
  if (typeof inspection === "string") return inspection;
  const { total } = inspection.multiplyAdds;
  return typeof total === "string" ? "depends on the data" : total;
}

function uncountedNote(measures?: Measures): string {
  const count = typeof measures?.inspection === "object" ? measures.inspection.multiplyAdds.uncountedNodes : 0;
  return count === 0 ? "" : `, ${formatCount(count)} ${count === 1 ? "node" : "nodes"} uncounted`;
}

function peakMemory({ arena }: Measures): Figure {
  return typeof arena === "string" ? "not known: see Memory" : arena.lowerBound;
}

/** The headline numbers, as far as they are known yet. */
export function figures(report?: Report, measures: Measures[] = []): HTMLElement[] {
  const summaries = report ? [report.before, report.after] : [];
  const note = measures.some(({ hasOpenSizes }) => hasOpenSizes) ? ", open sizes at 1" : "";
  return [
    card(
      "Nodes",
      summaries.map(({ nodes }) => nodes),
      formatCount,
    ),
    card(
      "File size",
      summaries.map(({ fileBytes }) => fileBytes),
      formatBytes,
    ),
    ...(report?.quantization ? [errorCard] : []),
    card("Multiply-adds", measures.map(multiplyAdds), formatLarge, note + uncountedNote(measures.at(1))),
    card("Peak memory", measures.map(peakMemory), formatBytes, note),
  ];
}
