import type { Support } from "netlathe";

import { element, textTable } from "./dom";
import { formatCount } from "./format";

/** The nodes of the result that fall back from the target. */
export function describeSupport(support?: Support): HTMLElement[] {
  if (!support) return [element("p", {}, ["Choose a target in the settings to see which nodes it cannot run."])];
  const { nodes, partitions, fallbacks } = support;
  if (fallbacks.length === 0) return [element("p", {}, ["By its profile, the target runs every node of the result."])];
  const counts = `${formatCount(fallbacks.length)} of ${formatCount(nodes)}. Partitions on the target: ${formatCount(partitions)}.`;
  const rows = fallbacks.map(({ node, operator, reason }) => [node, operator, reason]);
  return [element("p", {}, [`Nodes that fall back: ${counts}`]), textTable(["Node", "Operator", "Reason"], rows)];
}
