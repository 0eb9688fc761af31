import type { Inspection, Report } from "netlathe";

import { element } from "./dom";
import { formatBytes, formatCount, formatLarge } from "./format";

const mostRows = 500;

function bar(className: string, share: number): HTMLElement {
  const made = element("div", { className: `bar ${className}` });
  made.style.width = `${share * 100}%`;
  return made;
}

/** Each operator's nodes before and after, and what they cost after. */
export function operatorTable({ before, after }: Report, inspection?: Inspection | string): HTMLElement {
  const [was, is] = [before, after].map(({ operators }) => new Map(Object.entries(operators)));
  const costs = new Map(typeof inspection === "object" ? inspection.operators.map((entry) => [entry.name, entry]) : []);
  const larger = (name: string) => Math.max(was.get(name) ?? 0, is.get(name) ?? 0);
  const names = [...new Set([...was.keys(), ...is.keys()])].sort((a, b) => larger(b) - larger(a));
  const rows = names.slice(0, mostRows).map((name) => {
    const counts = [was.get(name) ?? 0, is.get(name) ?? 0];
    const cost = costs.get(name);
    const products = cost?.multiplyAdds.total;
    const bars = counts.map((count, side) => bar(side === 0 ? "before" : "after", count / larger(names[0])));
    return element("tr", {}, [
      element("th", { scope: "row" }, [name]),
      ...counts.map((count) => element("td", {}, [formatCount(count)])),
      element("td", { className: "bars" }, bars),
      element("td", {}, [cost?.weightBytes ? formatBytes(cost.weightBytes) : ""]),
      element("td", { title: String(products ?? "") }, [
        typeof products === "string" ? "varies" : products ? formatLarge(products) : "",
      ]),
    ]);
  });
  const titles = ["Operator", "Before", "After", "Share", "Weights after", "Multiply-adds after"];
  const head = titles.map((title) =>
    element("th", { scope: "col", className: title === "Share" ? "bars" : "" }, [title]),
  );
  if (names.length > mostRows)
    rows.push(element("tr", {}, [element("td", {}, [`and ${names.length - mostRows} more`])]));
  return element("table", {}, [element("thead", {}, [element("tr", {}, head)]), element("tbody", {}, rows)]);
}
