import type { Report } from "netlathe";

import { element } from "./dom";
import { formatBytes, formatCount } from "./format";

function row(label: string, before = 0, after = 0, format = formatCount): HTMLTableRowElement {
  const change = after === before ? "" : (after < before ? "−" : "+") + format(Math.abs(after - before));
  return element("tr", {}, [
    element("th", { scope: "row" }, [label]),
    element("td", {}, [format(before)]),
    element("td", {}, [format(after)]),
    element("td", { className: after < before ? "fewer" : "" }, [change]),
  ]);
}

/** The sections of the table of sizes and operators, before and after. */
export function comparison({ before, after }: Report): HTMLTableSectionElement[] {
  const headings = ["", "Before", "After", "Change"].map((text) => element("th", { scope: "col" }, [text]));
  // In a Map, an operator named "constructor" is like any other.
  const [had, has] = [before, after].map((summary) => new Map(Object.entries(summary.operators)));
  const operators = [...new Set([...had.keys(), ...has.keys()])].sort();
  return [
    element("thead", {}, [element("tr", {}, headings)]),
    element("tbody", { className: "totals" }, [
      row("Nodes", before.nodes, after.nodes),
      row("Initializers", before.initializers, after.initializers),
      row("Weights", before.weightBytes, after.weightBytes, formatBytes),
      row("File", before.fileBytes, after.fileBytes, formatBytes),
    ]),
    element(
      "tbody",
      {},
      operators.map((name) => row(name, had.get(name), has.get(name))),
    ),
  ];
}
