import { element } from "./dom";
import { formatBytes, formatCount } from "./format";
import type { Arena, Measures } from "./measure";

const chartSize = { width: 1200, height: 900 };
const caption = "Each block is a buffer: its lifetime runs from left to right, and its place in the arena upwards.";

/** `fullHeight` is the number of bytes that the chart has room for. */
function arenaChart(plan: Arena, fullHeight: number): HTMLElement[] {
  const canvas = element("canvas", { ...chartSize, role: "img", ariaLabel: "The buffers in the arena, over time" });
  const pointed = element("p", { className: "faint" }, [caption]);
  const steps = plan.buffers.reduce((most, { upper }) => Math.max(most, upper), 1);
  const [across, up] = [canvas.width / steps, canvas.height / fullHeight];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  for (const [index, { lower, upper, offset, size }] of plan.buffers.entries()) {
    context.fillStyle = `hsl(${15 + ((index * 47) % 200)} 55% 58%)`;
    const [width, height] = [(upper - lower) * across, size * up].map((side) => Math.max(side - 2, side * 0.8));
    context.fillRect(lower * across, canvas.height - (offset + size) * up, width, height);
  }
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const step = (offsetX / canvas.clientWidth) * steps;
    const place = (1 - offsetY / canvas.clientHeight) * fullHeight;
    const found = plan.buffers.find(
      ({ lower, upper, offset, size }) => step >= lower && step < upper && place >= offset && place < offset + size,
    );
    pointed.textContent = found ? `${found.id}: ${formatBytes(found.size)} at ${formatCount(found.offset)}` : caption;
  };
  return [canvas, pointed];
}

function describePlan(plan: Arena, fullHeight: number): HTMLElement[] {
  const { peak } = plan;
  const facts = [
    `The peak is ${formatBytes(plan.lowerBound)}${peak ? `, at ${peak.operator} ${peak.node}` : ""}.`,
    `Best fit needs an arena of ${formatBytes(plan.arenaBytes)},`,
    `against ${formatBytes(plan.bytesWithoutReuse)} without reuse. Weights lie outside it.`,
    ...plan.notes,
  ];
  return [...arenaChart(plan, fullHeight), element("p", {}, [facts.join(" ")])];
}

/** Both plans, to one scale. */
export function memoryPlans(measures: Measures[]): HTMLElement[] {
  const fullHeight = Math.max(1, ...measures.map(({ arena }) => (typeof arena === "string" ? 0 : arena.arenaBytes)));
  return measures.map(({ arena }, side) =>
    element("div", {}, [
      element("h3", {}, [
        side === 0 ? "Before" : "After",
        typeof arena === "string" ? "" : `: an arena of ${formatBytes(arena.arenaBytes)}`,
      ]),
      ...(typeof arena === "string"
        ? [element("p", {}, [`There is no plan: ${arena}`])]
        : describePlan(arena, fullHeight)),
    ]),
  );
}
