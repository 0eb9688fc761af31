import type { Support } from "netlathe";

import { element } from "./dom";
import { formatCount } from "./format";

const mostRows = 500;

/** The nodes of the result that fall back from the target. */
export function describeSupport(support?: Support): HTMLElement[] {
  if (!support) return [element("p", {}, ["Choose a target under Rewrites to see which nodes it cannot run."])];
  const { nodes, partitions, fallbacks } = support;
  if (fallbacks.length === 0) return [element("p", {}, ["By its profile, the target runs every node of the result."])];
  const counts = `${formatCount(fallbacks.length)} of ${formatCount(nodes)}. Partitions on the target: ${formatCount(partitions)}.`;
  const row = (tag: "th" | "td", cells: string[]) =>
    element(
      "tr",
      {},
      cells.map((cell) => element(tag, {}, [cell])),
    );
  const rows = fallbacks.slice(0, mostRows).map(({ node, operator, reason }) => row("td", [node, operator, reason]));
  if (fallbacks.length > mostRows) rows.push(row("td", [`and ${fallbacks.length - mostRows} more`]));
  return [
    element("p", {}, [`Nodes that fall back: ${counts}`]),
    element("table", {}, [
      element("thead", {}, [row("th", ["Node", "Operator", "Reason"])]),
      element("tbody", {}, rows),
    ]),
  ];
}
