// The panel that describes the selected box.

import type { Attribute, Snapshot, WeightStatistics } from "../graph-types.js";
import { button, element } from "./dom.js";
import { type Box, scopesOf } from "./scene.js";
import { svgElement } from "./surfaces.js";

export interface Actions {
  reveal(node: number): void;
  openGraph(graph: number): void;
  toggleScope(scope: string): void;
  weightStatistics?: (value: number) => WeightStatistics | Promise<WeightStatistics>;
}

type Entry = [term: string, ...description: (Node | string)[]];

const mostEntries = 40;

function section(title: string, entries: Entry[], count = entries.length): Node[] {
  if (count === 0) return [];
  const shown = entries.slice(0, mostEntries);
  if (count > mostEntries) shown.push(["…", `${count - mostEntries} more`]);
  const items = shown.flatMap(([term, ...rest]) => [element("dt", {}, [term]), element("dd", {}, rest)]);
  return [element("p", { className: "heading" }, [title]), element("dl", {}, items)];
}

function describeStatistics({ count, zeros, nonFinite, finite }: WeightStatistics): (Node | string)[] {
  const counts = `${count} elements, ${zeros} zero${nonFinite > 0 ? `, ${nonFinite} not finite` : ""}`;
  if (!finite) return [counts];
  const { min, max, mean, deviation, histogram } = finite;
  const short = (number: number) => Number(number.toPrecision(4));
  const chart = svgElement("svg", { viewBox: `0 0 ${histogram.length} 1`, preserveAspectRatio: "none" });
  chart.ariaHidden = "true";
  for (const [x, inBin] of histogram.entries()) {
    const height = inBin / Math.max(...histogram);
    chart.append(svgElement("rect", { x, y: 1 - height, width: 0.85, height }));
  }
  return [chart, `${short(min)} to ${short(max)}, mean ${short(mean)}, deviation ${short(deviation)}; ${counts}`];
}

function statisticsOnRequest(load: () => WeightStatistics | Promise<WeightStatistics>): Node {
  const holder = element("div");
  const show = async () => {
    holder.replaceChildren("Reading…");
    try {
      holder.replaceChildren(...describeStatistics(await load()));
    } catch (error) {
      holder.replaceChildren(error instanceof Error ? error.message : String(error));
    }
  };
  holder.append(button("Statistics", () => void show()));
  return holder;
}

function valueEntry({ values, nodes }: Snapshot, id: number | null, actions: Actions, isOperand: boolean): Entry {
  if (id === null) return ["(omitted)"];
  const { name, type, bytes, elements, producer } = values[id];
  const { weightStatistics } = actions;
  if (elements) return [name, `${type} {${elements.join(", ")}}`];
  if (bytes !== undefined && weightStatistics) return [name, type, statisticsOnRequest(() => weightStatistics(id))];
  if (!isOperand || producer === undefined || bytes !== undefined) return [name, type];
  return [name, `${type} `, button(`from ${nodes[producer].operator}`, () => actions.reveal(producer))];
}

function attributeEntry({ name, kind, value }: Attribute, actions: Actions): Entry {
  if (kind === "graphs") return [name, ...value.map((graph) => button(`Open ${name}`, () => actions.openGraph(graph)))];
  if (!Array.isArray(value)) return [name, String(value ?? "…")];
  return [
    name,
    `[${value.slice(0, mostEntries).join(", ")}${value.length > mostEntries ? `, … of ${value.length}` : ""}]`,
  ];
}

export function describeBox(snapshot: Snapshot, box: Box, actions: Actions): Node[] {
  const valueSection = (heading: string, ids: (number | null)[], areOperands: boolean) => {
    const entries = ids.slice(0, mostEntries).map((id) => valueEntry(snapshot, id, actions, areOperands));
    return section(heading, entries, ids.length);
  };
  if (box.value !== undefined) {
    return valueSection(box.kind === "input" ? "Input" : "Output", [box.value], true);
  }
  if (box.kind === "scope") {
    const counts = new Map<string, number>();
    for (const { operator } of box.nodes.map((id) => snapshot.nodes[id])) {
      counts.set(operator, (counts.get(operator) ?? 0) + 1);
    }
    const entries = [...counts].sort((a, b) => b[1] - a[1]).map(([name, count]): Entry => [name, String(count)]);
    return [button("Expand", () => actions.toggleScope(box.title)), ...section("Operators", entries)];
  }
  const node = snapshot.nodes[box.nodes[0]];
  const scope = scopesOf(node).at(-1);
  const body = snapshot.graphs.findIndex((graph) => graph.function === node.operator);
  const attributes = node.attributes.map((attribute) => attributeEntry(attribute, actions));
  return [
    element("p", { className: "name" }, [node.name]),
    ...(scope === undefined ? [] : [button("Collapse its scope", () => actions.toggleScope(scope))]),
    ...(body < 0 ? [] : [button("Open the function", () => actions.openGraph(body))]),
    ...section("Attributes", attributes),
    ...valueSection("Operands", node.inputs, true),
    ...valueSection("Results", node.outputs, false),
  ];
}
