import type { Support } from "netlathe";

import { element, textTable } from "./dom";
import { formatCount } from "./format";

const mostNames = 3;

/** One for each operator and reason, the most frequent first. */
function rowsOf(fallbacks: Support["fallbacks"]): string[][] {
  const groups = new Map<string, Support["fallbacks"]>();
  for (const fallback of fallbacks) {
    const key = `${fallback.operator} ${fallback.reason}`;
    if (!groups.get(key)?.push(fallback)) groups.set(key, [fallback]);
  }
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((group) => {
      const names = group.slice(0, mostNames).map(({ node }) => node);
      if (group.length > mostNames) names.push("…");
      return [group[0].operator, formatCount(group.length), group[0].reason, names.join(", ")];
    });
}

/** The nodes of the result that fall back from the target. */
export function describeSupport(support?: Support): HTMLElement[] {
  if (!support) return [element("p", {}, ["Choose a target in the settings to see which nodes it cannot run."])];
  const { nodes, partitions, fallbacks } = support;
  if (fallbacks.length === 0) return [element("p", {}, ["By its profile, the target runs every node of the result."])];
  const counts = `${formatCount(fallbacks.length)} of ${formatCount(nodes)}. Partitions on the target: ${formatCount(partitions)}.`;
  return [
    element("p", {}, [`Nodes that fall back: ${counts}`]),
    textTable(["Operator", "Nodes", "Reason", "Names"], rowsOf(fallbacks)),
  ];
}
