// The panel that describes the selected box.

import type { Attribute, OperatorForm, Scalar, Snapshot, WeightStatistics } from "../graph-types.js";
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

const mostEntries = 100;
const mostInLine = 16;

const line = (text: string, className = "") => element("div", { className }, [text]);

function section(title: string, entries: Entry[], count = entries.length): Node[] {
  if (count === 0) return [];
  const shown = entries.slice(0, mostEntries);
  if (count > mostEntries) shown.push(["…", `${count - mostEntries} more`]);
  const items = shown.flatMap(([term, ...rest]) => [element("dt", {}, [term]), element("dd", {}, rest)]);
  return [element("p", { className: "heading" }, [title]), element("dl", {}, items)];
}

/** `items` are the first of `count`. A long list is folded. */
function list(title: string, items: readonly Scalar[], count = items.length, [open, close] = "[]"): Node {
  const mostShown = 4096;
  const shown = items.slice(0, mostShown);
  const text = `${open}${shown.join(", ")}${count > shown.length ? ", …" : ""}${close}`;
  if (count <= mostInLine) return line(`${title} ${text}`.trim());
  return element("details", {}, [element("summary", {}, [`${count} ${title || "items"}`]), text]);
}

function describeStatistics({ count, zeros, nonFinite, finite, elements }: WeightStatistics): (Node | string)[] {
  const counts = `${count} elements, ${zeros} zero${nonFinite > 0 ? `, ${nonFinite} not finite` : ""}`;
  const values = list("values", elements, count, "{}");
  if (!finite) return [counts, values];
  const { min, max, mean, deviation, histogram } = finite;
  const short = (number: number) => Number(number.toPrecision(4));
  const chart = svgElement("svg", { viewBox: `0 0 ${histogram.length} 1`, preserveAspectRatio: "none" });
  chart.ariaHidden = "true";
  for (const [x, inBin] of histogram.entries()) {
    const height = inBin / Math.max(...histogram);
    chart.append(svgElement("rect", { x, y: 1 - height, width: 0.85, height }));
  }
  const spread = `${short(min)} to ${short(max)}, mean ${short(mean)}, deviation ${short(deviation)}`;
  return [chart, `${spread}; ${counts}`, values];
}

function statisticsOnRequest(load: () => WeightStatistics | Promise<WeightStatistics>): Node {
  const holder = element("div", { tabIndex: -1 });
  const show = async () => {
    holder.focus();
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

function describeScales({ quantization, manyScales }: Snapshot["values"][number]): Node[] {
  const given = quantization ?? manyScales;
  if (!given) return [];
  const { scales, zeroPoints, axis } = given;
  const count = manyScales?.count ?? scales.length;
  if (count === 1) return [line(`scale ${scales[0]}, zero point ${zeroPoints[0] ?? 0}`)];
  return [list("scales", scales, count), list("zero points", zeroPoints, count), line(`along axis ${axis}`)];
}

function describeValue({ values, nodes }: Snapshot, id: number | null, actions: Actions, isOperand: boolean): Node[] {
  if (id === null) return [line("omitted", "faint")];
  const { name, type, bytes, elements, producer } = values[id];
  const { weightStatistics } = actions;
  const parts = [line(name), elements ? list(type, elements, elements.length, "{}") : line(type, "faint")];
  parts.push(...describeScales(values[id]));
  if (bytes !== undefined) {
    if (!elements && weightStatistics) parts.push(statisticsOnRequest(() => weightStatistics(id)));
  } else if (isOperand && producer !== undefined) {
    parts.push(button(`from ${nodes[producer].operator}`, () => actions.reveal(producer)));
  }
  return parts;
}

function attributeEntry(attribute: Attribute, actions: Actions): Entry {
  const { name, kind, value } = attribute;
  if (kind === "graphs") return [name, ...value.map((graph) => button(`Open ${name}`, () => actions.openGraph(graph)))];
  if (kind === "tensor" && attribute.elements) {
    return [name, line(value, "faint"), list("", attribute.elements, attribute.count, "{}")];
  }
  if (kind === "int" && attribute.elementType) return [name, `${attribute.elementType} (${value})`];
  return [name, Array.isArray(value) ? list("", value) : String(value ?? "…")];
}

/** A file leaves out the attributes that have their default, such as the SAME padding of TFLite. */
function defaultEntries(given: Attribute[], form?: OperatorForm): Entry[] {
  return (form?.attributes ?? []).flatMap(({ name, default: text }): Entry[] =>
    text === undefined || given.some((attribute) => attribute.name === name)
      ? []
      : [[name, text, element("span", { className: "faint" }, [" (default)"])]],
  );
}

export function describeBox(snapshot: Snapshot, box: Box, actions: Actions): Node[] {
  if (box.value !== undefined) {
    const title = box.kind === "input" ? "Input" : "Output";
    return section(title, [["Value", ...describeValue(snapshot, box.value, actions, true)]]);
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
  const form = Object.hasOwn(snapshot.operators, node.operator) ? snapshot.operators[node.operator] : undefined;
  const valueSection = (heading: string, side: "inputs" | "outputs") => {
    const entries = node[side].slice(0, mostEntries).map((id, index): Entry => {
      const role = form?.[side][index];
      const term = role?.name && !role.repeats && role.name !== form?.[side][index + 1]?.name ? role.name : index;
      return [String(term), ...describeValue(snapshot, id, actions, side === "inputs")];
    });
    return section(heading, entries, node[side].length);
  };
  const scope = scopesOf(node).at(-1);
  const body = snapshot.graphs.findIndex((graph) => graph.function === node.operator);
  const attributes = node.attributes.map((attribute) => attributeEntry(attribute, actions));
  return [
    element("p", { className: "name" }, [node.name]),
    ...(scope === undefined ? [] : [button("Collapse its scope", () => actions.toggleScope(scope))]),
    ...(body < 0 ? [] : [button("Open the function", () => actions.openGraph(body))]),
    ...section("Attributes", [...attributes, ...defaultEntries(node.attributes, form)]),
    ...valueSection("Operands", "inputs"),
    ...valueSection("Results", "outputs"),
  ];
}
