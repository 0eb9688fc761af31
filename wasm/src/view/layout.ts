// A layered layout in linear time and without recursion. Long links are what makes such layouts slow and unreadable,
// so they become a line of text in the box that reads them.

import type { GraphValue } from "../graph-types.js";
import type { Box, Link, Scene, Work } from "./scene.js";

export const metrics = { title: 26, row: 15, padding: 10, rowLetter: 6.1, layerGap: 42, label: 250 };

const mostRows = 5;
const mostLetters = 30;
const longestLink = 48;
/** A value with more users than this, such as a mask that every layer reads, is drawn to near ones alone. */
const mostUsers = 8;
const longestSharedLink = 3;
const boxGap = 28;
const laneGap = 14;
/** Boxes move apart by up to this much, to leave room for the type of a result. */
const longestSpacedLabel = 120;
/** Where slots push each other, a side input yields to the main line. */
const sideWeight = 0.01;
const orderingSweeps = 4;
const placingSweeps = 8;
const slotsInStep = 64;

/** A part of a link, from one layer to the next. */
export interface Wire {
  value: number;
  /** Undefined where the link passes through a layer. */
  from?: Box;
  to?: Box;
  x1: number;
  y1: number;
  /** It runs straight down to here, and then bends towards its end. */
  bend: number;
  x2: number;
  y2: number;
  /** The width that its label may take: 0 but for the first wire of a box. */
  labelRoom: number;
}

export interface Layout extends Scene {
  wires: Wire[];
  values: GraphValue[];
  left: number;
  right: number;
  bottom: number;
}

/** A box, or the lane in which a value passes through a layer. */
interface Slot {
  box?: Box;
  layer: number;
  x: number;
  above: Slot[];
  below: Slot[];
  /** The width of the label that starts under its middle. */
  label: number;
  /** It reads nothing and feeds one slot, as a dequantized weight does, and that slot has other operands. */
  isAside: boolean;
}

function newSlot(layer: number, box?: Box): Slot {
  return { box, layer, x: 0, above: [], below: [], label: 0, isAside: false };
}

export function shorten(text: string, letters = mostLetters): string {
  return text.length <= letters ? text : `…${text.slice(1 - letters)}`;
}

/** Sorts topologically. Where a cycle stops that, the first waiting box goes next. */
function* sortBoxes(users: Link[][], links: Link[]): Work<number[]> {
  const waiting = users.map(() => 0);
  for (const { to } of links) ++waiting[to];
  const order = [...waiting.keys()].filter((box) => waiting[box] === 0);
  for (let next = 0, stuck = 0; next < users.length; ++next) {
    if (next === order.length) {
      while (waiting[stuck] <= 0) ++stuck;
      waiting[stuck] = 0;
      order.push(stuck);
    }
    for (const { to } of users[order[next]]) if (--waiting[to] === 0) order.push(to);
    yield;
  }
  return order;
}

/** Each box goes as high as it can. Then side branches move down, to end just above their first user. */
function* assignLayers({ boxes, links }: Scene): Work<number[]> {
  const users = boxes.map((): Link[] => []);
  for (const link of links) users[link.from].push(link);
  const order = yield* sortBoxes(users, links);
  const layers = boxes.map(() => 0);
  const isDone = boxes.map(() => false);
  for (const box of order) {
    isDone[box] = true;
    for (const { to } of users[box]) if (!isDone[to]) layers[to] = Math.max(layers[to], layers[box] + 1);
  }
  for (const box of order.reverse()) {
    const first = users[box].reduce((least, { to }) => Math.min(least, layers[to]), Infinity);
    if (first !== Infinity) layers[box] = Math.max(layers[box], first - 1);
    yield;
  }
  return layers;
}

function measure(box: Box): void {
  if (box.rows.length > mostRows) box.rows.splice(mostRows - 1, Infinity, `and ${box.rows.length - mostRows + 1} more`);
  box.rows = box.rows.map((row) => shorten(row));
  const widths = box.rows.map((row) => row.length * metrics.rowLetter);
  const title = shorten(box.title);
  const capitals = title.match(/[A-Z]/g)?.length ?? 0;
  box.width = Math.max(36, 7.3 * title.length + 1.4 * capitals, ...widths) + 2 * metrics.padding;
  box.height = metrics.title + (box.rows.length > 0 ? box.rows.length * metrics.row + 7 : 0);
}

interface Step {
  from: Slot;
  to: Slot;
  value: number;
}

/** Gives each value one lane, which all of its near users branch off. */
function* route(scene: Scene, slots: Slot[], values: GraphValue[]): Work<Step[]> {
  const steps: Step[] = [];
  const userCounts = new Map<number, number>();
  for (const { value } of scene.links) userCounts.set(value, (userCounts.get(value) ?? 0) + 1);
  const lanes = new Map<number, Slot[]>();
  const join = (from: Slot, to: Slot, value: number) => {
    from.label ||= Math.min(longestSpacedLabel, values[value].type.length * metrics.rowLetter);
    from.below.push(to);
    to.above.push(from);
    steps.push({ from, to, value });
  };
  for (const { from, to, value } of scene.links) {
    const span = slots[to].layer - slots[from].layer;
    if (span < 1 || span > ((userCounts.get(value) ?? 0) > mostUsers ? longestSharedLink : longestLink)) {
      scene.boxes[to].rows.unshift(`↑ ${shorten(values[value].name, mostLetters - 2)}`);
      ++scene.boxes[from].farUsers;
      continue;
    }
    const lane = lanes.get(value) ?? [slots[from]];
    lanes.set(value, lane);
    while (lane.length < span) {
      const slot = newSlot(slots[from].layer + lane.length);
      join(lane[lane.length - 1], slot, value);
      lane.push(slot);
      slots.push(slot);
    }
    join(lane[span - 1], slots[to], value);
    yield;
  }
  return steps;
}

/** Side inputs do not count, or they would pull the main line off to their side, further with each layer. */
function middleOf(slots: Slot[], fallback: number): number {
  let [sum, count] = [0, 0];
  for (const { x, isAside } of slots) {
    if (isAside) continue;
    sum += x;
    ++count;
  }
  return count === 0 ? fallback : sum / count;
}

/** The least distance between the middles of two neighbours. */
function spacing(left: Slot, right: Slot): number {
  const [before, after] = [(left.box?.width ?? 0) / 2, (right.box?.width ?? 0) / 2];
  if (!left.box) return after + (right.box ? boxGap : laneGap);
  const inTheWay = right.box && right.box.height > left.box.height ? after : 0;
  return Math.max(before + after + boxGap, left.label + metrics.padding + 2 + inTheWay);
}

/** Moves each slot as near to its wish as its neighbours allow: adjacent slots that would overlap move as one. */
function place(row: Slot[], wishOf: (slot: Slot) => number): void {
  if (row.length === 1) return void (row[0].x = wishOf(row[0]));
  const runs: { first: number; sum: number; weight: number }[] = [];
  const offsets = [0];
  for (let index = 0; index < row.length; ++index) {
    if (index > 0) offsets.push(offsets[index - 1] + spacing(row[index - 1], row[index]));
    const weight = row[index].isAside ? sideWeight : 1;
    const run = { first: index, sum: weight * (wishOf(row[index]) - offsets[index]), weight };
    for (let last = runs.at(-1); last && last.sum / last.weight > run.sum / run.weight; last = runs.at(-1)) {
      run.first = last.first;
      run.sum += last.sum;
      run.weight += last.weight;
      runs.pop();
    }
    runs.push(run);
  }
  for (let at = row.length - 1, run = runs.length - 1; at >= 0; --at) {
    if (at < runs[run].first) --run;
    row[at].x = runs[run].sum / runs[run].weight + offsets[at];
  }
}

function* sweep(rows: Slot[][], visit: (row: Slot[]) => void): Work<void> {
  for (let index = 0, slots = 0; index < rows.length; ++index) {
    visit(rows[index]);
    if ((slots += rows[index].length) < slotsInStep) continue;
    slots = 0;
    yield;
  }
}

const staying = ({ x }: Slot) => x;
const betweenNeighbours = ({ above, below, x }: Slot) =>
  middleOf(above, middleOf(below, x)) / 2 + middleOf(below, middleOf(above, x)) / 2;
const overItsUser = ({ isAside, below, x }: Slot) => (isAside ? below[0].x : x);

function underWhatItFollows({ above, x }: Slot): number {
  const sources = above.length === 1 ? above : above.filter(({ isAside }) => !isAside);
  return sources.length === 1 && sources[0].below.length === 1 ? sources[0].x : x;
}

/** Sweeps down and up in turn. The first sweeps also reorder each row, to undo crossings. */
function* arrange(rows: Slot[][]): Work<void> {
  const directions = [rows, [...rows].reverse()];
  for (let turn = 0; turn < orderingSweeps; ++turn) {
    yield* sweep(directions[turn % 2], (row) => {
      for (const slot of row) slot.x = middleOf(turn % 2 ? slot.below : slot.above, slot.x) + Number(slot.isAside);
      if (row.length > 1) row.sort((a, b) => a.x - b.x);
      place(row, staying);
    });
  }
  for (let turn = 0; turn < placingSweeps; ++turn) {
    yield* sweep(directions[turn % 2], (row) => place(row, betweenNeighbours));
  }
  // Averaging leaves chains slanted.
  yield* sweep(rows, (row) => place(row, underWhatItFollows));
  yield* sweep(rows, (row) => place(row, overItsUser));
}

export function* layOut(scene: Scene, values: GraphValue[]): Work<Layout> {
  const layers = yield* assignLayers(scene);
  const slots = scene.boxes.map((box, index) => newSlot(layers[index], box));
  const steps = yield* route(scene, slots, values);
  const rows: Slot[][] = Array.from({ length: layers.reduce((a, b) => Math.max(a, b + 1), 0) }, () => []);
  for (const slot of slots) {
    if (slot.box) measure(slot.box);
    const mainLine = slot.above.find(({ above }) => above.length > 0) ?? slot.above.at(0);
    for (const source of slot.above) {
      source.isAside = source !== mainLine && source.above.length === 0 && source.below.length === 1;
    }
    rows[slot.layer].push(slot);
    yield;
  }
  yield* arrange(rows);

  const layout: Layout = { ...scene, values, wires: [], left: Infinity, right: -Infinity, bottom: 0 };
  const tops = [0];
  const labelRooms = new Map<Box | undefined, number>();
  for (const [layer, row] of rows.entries()) {
    layout.bottom = tops[layer];
    let next: Box | undefined;
    for (const { box, x } of [...row].reverse()) {
      layout.left = Math.min(layout.left, x - (box?.width ?? 0) / 2);
      layout.right = Math.max(layout.right, x + (box?.width ?? 0) / 2);
      if (!box) continue;
      // The next box's own label is in the way, and so is that box if it reaches further down.
      const end = next ? next.x - (next.height > box.height ? next.width / 2 : 0) : Infinity;
      labelRooms.set(box, Math.min(metrics.label, end - x - metrics.padding));
      next = box;
      box.x = x;
      box.y = tops[layer];
      layout.bottom = Math.max(layout.bottom, box.y + box.height);
    }
    tops.push(layout.bottom + metrics.layerGap);
  }
  for (const { from, to, value } of steps) {
    // Wires that come from the side end off the middle, so that their arrows stay apart.
    const reach = (to.box?.width ?? 0) / 4;
    layout.wires.push({
      value,
      from: from.box,
      to: to.box,
      x1: from.x,
      y1: tops[from.layer] + (from.box?.height ?? 0),
      bend: tops[to.layer] - metrics.layerGap + metrics.padding,
      x2: to.x + (to.above.length > 1 ? Math.max(-reach, Math.min(reach, (from.x - to.x) / 4)) : 0),
      y2: tops[to.layer],
      labelRoom: labelRooms.get(from.box) ?? 0,
    });
    labelRooms.delete(from.box);
    yield;
  }
  return layout;
}
