// What is drawn of one graph: boxes, and the links between them.

import type { GraphNode, GraphValue, Snapshot } from "../graph-types.js";

export interface Box {
  kind: "input" | "output" | "node" | "scope";
  /** For a scope, its path. */
  title: string;
  /** Lines under the title. */
  rows: string[];
  /** Those that it stands for. */
  nodes: number[];
  /** Of an input or output. */
  value?: number;
  /** How many of its links are too long to draw. */
  farUsers: number;
  /** The middle of its top edge. */
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Link {
  from: number;
  to: number;
  value: number;
}

export interface Scene {
  boxes: Box[];
  links: Link[];
  /** By node. A constant's is the first box that reads it. */
  boxOf: Map<number, number>;
}

/** Long work yields often, so that its caller can let the page run. */
export type Work<T> = Generator<undefined, T>;

/** "/a/b/Add" lies in "/a" and "/a/b". */
export function scopesOf({ name }: GraphNode): string[] {
  const mostLevels = 16;
  const scopes: string[] = [];
  for (let end = name.indexOf("/", 1); end > 0 && scopes.length < mostLevels; end = name.indexOf("/", end + 1)) {
    scopes.push(name.slice(0, end));
  }
  return scopes;
}

/** Such as "then_branch of If". */
export function titleOfGraph({ graphs, nodes }: Snapshot, graph: number): string {
  const { owner, name, function: called } = graphs[graph];
  if (owner === undefined) return called ?? (name || "this graph");
  const { attributes, operator } = nodes[owner];
  const holder = attributes.find((attribute) => attribute.kind === "graphs" && attribute.value.includes(graph));
  return `${holder?.name ?? name} of ${operator}`;
}

/** Such as "[0, -1]", or the type when the elements are many. */
export function weightLabel({ type, elements }: GraphValue): string {
  const mostElements = 6;
  if (!elements || elements.length > mostElements) return type;
  return type.endsWith("[]") ? String(elements[0]) : `[${elements.join(", ")}]`;
}

function newBox(kind: Box["kind"], title: string, value?: number): Box {
  return { kind, title, value, rows: [], nodes: [], farUsers: 0, x: 0, y: 0, width: 0, height: 0 };
}

/** For each node, the values from around it that its subgraphs read. */
function findCaptures({ graphs, nodes }: Snapshot, shown: number): Map<number, (number | null)[]> {
  const captures = new Map<number, (number | null)[]>();
  const lists = graphs.map(({ owner, outputs }) => {
    while (owner !== undefined && nodes[owner].graph !== shown) owner = graphs[nodes[owner].graph].owner;
    if (owner === undefined) return undefined;
    const list = captures.get(owner) ?? [];
    captures.set(owner, list);
    for (const output of outputs) list.push(output);
    return list;
  });
  for (const node of nodes) {
    for (const input of node.inputs) lists[node.graph]?.push(input);
  }
  return captures;
}

export function* buildScene(snapshot: Snapshot, shown: number, collapsed: ReadonlySet<string>): Work<Scene> {
  const { graphs, nodes, values } = snapshot;
  const scene: Scene = { boxes: [], links: [], boxOf: new Map() };
  const { boxes, boxOf } = scene;
  const sourceOf = new Map<number, number>();
  const isWeight = (value: number) => values[value].bytes !== undefined;
  const addInput = (value: number) => sourceOf.set(value, boxes.push(newBox("input", values[value].name, value)) - 1);
  for (const input of graphs[shown].inputs) if (!isWeight(input)) addInput(input);

  const scopeBoxes = new Map<string, number>();
  for (const [id, node] of nodes.entries()) {
    if (node.graph !== shown || node.outputs.some((output) => output !== null && isWeight(output))) continue;
    const scope = collapsed.size > 0 ? scopesOf(node).find((path) => collapsed.has(path)) : undefined;
    let box = scope === undefined ? undefined : scopeBoxes.get(scope);
    box ??= boxes.push(scope === undefined ? newBox("node", node.operator) : newBox("scope", scope)) - 1;
    if (scope !== undefined) scopeBoxes.set(scope, box);
    boxes[box].nodes.push(id);
    boxOf.set(id, box);
    for (const output of node.outputs) if (output !== null) sourceOf.set(output, box);
    yield;
  }
  for (const box of boxes) {
    if (box.kind !== "scope" || box.nodes.length > 1) continue;
    box.kind = "node";
    box.title = nodes[box.nodes[0]].operator;
  }
  for (const output of graphs[shown].outputs) {
    if (output !== null) boxes.push(newBox("output", values[output].name, output));
  }

  const captures = findCaptures(snapshot, shown);
  for (const [to, box] of [...boxes.entries()]) {
    const own = box.kind === "output" ? [box.value ?? null] : box.nodes.flatMap((id) => nodes[id].inputs);
    const captured = box.nodes.flatMap((id) => captures.get(id) ?? []).filter((value) => sourceOf.has(value ?? -1));
    // A constant gets a row each time that it is an operand, and any other value one link.
    const linked = new Set<number>();
    for (const value of [...own, ...captured]) {
      if (value === null || linked.has(value)) continue;
      const { producer } = values[value];
      if (isWeight(value)) {
        if (box.kind !== "scope") box.rows.push(weightLabel(values[value]));
        if (producer !== undefined && !boxOf.has(producer)) boxOf.set(producer, to);
        continue;
      }
      linked.add(value);
      // It comes from a graph around this one, or from nowhere.
      if (!sourceOf.has(value)) addInput(value);
      const from = sourceOf.get(value) ?? to;
      if (from !== to) scene.links.push({ from, to, value });
    }
    if (box.kind === "node") {
      const holders = nodes[box.nodes[0]].attributes.filter(({ kind }) => kind === "graphs");
      box.rows.unshift(...holders.map(({ name }) => `▸ ${name}`));
    }
    if (box.kind === "scope") box.rows.push(`${box.nodes.length} nodes`);
    yield;
  }
  return scene;
}
