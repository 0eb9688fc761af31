// Where the camera goes: to all of a graph, to one box, or to where it was before the graph changed.

import type { GraphNode, Snapshot } from "../graph-types.js";
import type { Camera } from "./camera.js";
import { type Layout, metrics } from "./layout.js";
import { type Box, titleOfGraph } from "./scene.js";

export const leastReadableScale = 0.9;
const margin = 20;

/** How much of the canvas the details cover, at its right and at its bottom. */
export interface Cover {
  across: number;
  down: number;
}

export function coverOf({ offsetWidth, offsetHeight, offsetLeft }: HTMLElement): Cover {
  return offsetLeft > margin ? { across: offsetWidth + margin, down: 0 } : { across: 0, down: offsetHeight };
}

/** Shows all of the graph, or its start if all would be smaller than `leastScale`. */
export function frame(camera: Camera, layout: Layout, cover: Cover, leastScale: number): void {
  const { left, bottom, boxes, wires, values } = layout;
  const labelEnd = ({ x1, labelRoom, value }: Layout["wires"][number]) =>
    x1 + Math.min(labelRoom, (values[value].type.length + 1) * metrics.rowLetter);
  const right = wires.reduce((most, wire) => Math.max(most, labelEnd(wire)), layout.right);
  const [width, height] = [camera.width - cover.across, camera.height - cover.down];
  const [across, down] = [(width - 2 * margin) / (right - left), (height - 2 * margin) / bottom];
  const whole = Math.max(Number.EPSILON, Math.min(across, down, 1));
  const scale = Math.max(leastScale, whole);
  camera.allowScale(whole);
  const x = scale <= across ? (left + right) / 2 : boxes.reduce((top, box) => (box.y < top.y ? box : top)).x;
  const y = Math.min(bottom / 2, (height / 2 - margin) / scale);
  camera.moveTo(x + cover.across / 2 / scale, y + cover.down / 2 / scale, scale);
}

export function centre(camera: Camera, { x, y }: Box, { across, down }: Cover): void {
  const scale = Math.max(camera.scale, leastReadableScale);
  camera.moveTo(x + across / 2 / scale, y + down / 2 / scale, scale);
}

/** Ids shift with each change of a model, so a node goes by its name or, without one, by its operator and result. */
function keyOfNode({ values }: Snapshot, { name, operator, outputs }: GraphNode): string[] {
  const byResult = outputs.flatMap((value) => (value === null ? [] : `${operator} gives ${values[value].name}`));
  return name ? [`node ${name}`, ...byResult] : byResult;
}

function keysOfBox(snapshot: Snapshot, box: Box): string[] {
  return box.kind === "node" ? keyOfNode(snapshot, snapshot.nodes[box.nodes[0]]) : [`${box.kind} ${box.title}`];
}

function keyOfGraph(snapshot: Snapshot, graph: number): string {
  const { owner } = snapshot.graphs[graph];
  const holder = owner === undefined ? "" : keyOfNode(snapshot, snapshot.nodes[owner])[0];
  return `${titleOfGraph(snapshot, graph)} ${holder}`;
}

/** What the user was looking at, in terms that outlast a change of the model. */
export class Place {
  readonly #graph: string;
  readonly #selected: string[];
  /** The nearest to the middle first, each with its offset from there. */
  readonly #landmarks: { keys: string[]; across: number; down: number }[];

  constructor(snapshot: Snapshot, graph: number, { boxes }: Layout, selected: Box | undefined, camera: Camera) {
    const mostLandmarks = 64;
    const distance = (box: Box) => Math.hypot(box.x - camera.x, box.y - camera.y);
    const nearest = [...boxes].sort((a, b) => distance(a) - distance(b)).slice(0, mostLandmarks);
    if (selected && nearest.includes(selected)) nearest.unshift(selected);
    this.#graph = graph === 0 ? "" : keyOfGraph(snapshot, graph);
    this.#selected = selected ? keysOfBox(snapshot, selected) : [];
    this.#landmarks = nearest.map((box) => ({
      keys: keysOfBox(snapshot, box),
      across: box.x - camera.x,
      down: box.y - camera.y,
    }));
  }

  graphIn(snapshot: Snapshot): number {
    const found = this.#graph ? snapshot.graphs.findIndex((_, id) => keyOfGraph(snapshot, id) === this.#graph) : 0;
    return Math.max(found, 0);
  }

  /** Puts the nearest box that is left where it was on the screen. Undefined if none is left. */
  restore(snapshot: Snapshot, { boxes }: Layout, camera: Camera): { selected?: Box } | undefined {
    const byKey = new Map(boxes.flatMap((box) => keysOfBox(snapshot, box).map((key) => [key, box] as const)));
    const find = (keys: string[]) => keys.map((key) => byKey.get(key)).find((box) => box);
    for (const { keys, across, down } of this.#landmarks) {
      const box = find(keys);
      if (!box) continue;
      camera.moveTo(box.x - across, box.y - down);
      return { selected: find(this.#selected) };
    }
    return undefined;
  }
}
