// The two things that a graph is painted on.

import type { Wire } from "./layout.js";

export interface Shape {
  left: number;
  top: number;
  width: number;
  height: number;
  radius: number;
  fill?: string;
  stroke?: string;
  strokeWidth?: number;
}

export interface Label {
  text: string;
  x: number;
  y: number;
  color: string;
  /** A title is bold and centred. */
  isTitle?: boolean;
  /** An outline of this colour keeps it readable over wires. */
  halo?: string;
}

export type Curve = Pick<Wire, "x1" | "y1" | "bend" | "x2" | "y2"> & { hasArrow: boolean };

export interface Surface {
  shape(shape: Shape): void;
  label(label: Label): void;
  curves(curves: Curve[], color: string, width: number): void;
}

const haloWidth = 3;
const titleFont = "600 12px system-ui, sans-serif";
const rowFont = "10px ui-monospace, Menlo, Consolas, monospace";

function pathOf({ x1, y1, bend, x2, y2, hasArrow }: Curve): string {
  const middle = (bend + y2) / 2;
  const [from, to] = [x1.toFixed(1), x2.toFixed(1)];
  return `M${from} ${y1}V${bend}C${from} ${middle} ${to} ${middle} ${to} ${y2}${hasArrow ? "m-3 -5l3 5l3 -5" : ""}`;
}

export function canvasSurface(context: CanvasRenderingContext2D): Surface {
  return {
    shape({ left, top, width, height, radius, fill, stroke, strokeWidth = 1 }) {
      context.beginPath();
      context.roundRect(left, top, width, height, radius);
      if (fill) {
        context.fillStyle = fill;
        context.fill();
      }
      if (!stroke) return;
      context.strokeStyle = stroke;
      context.lineWidth = strokeWidth;
      context.stroke();
    },
    label({ text, x, y, color, isTitle, halo }) {
      context.font = isTitle ? titleFont : rowFont;
      context.textAlign = isTitle ? "center" : "left";
      if (halo) {
        context.strokeStyle = halo;
        context.lineWidth = haloWidth;
        context.lineJoin = "round";
        context.strokeText(text, x, y);
      }
      context.fillStyle = color;
      context.fillText(text, x, y);
    },
    curves(curves, color, width) {
      context.strokeStyle = color;
      context.lineWidth = width;
      // One by one: a single path of many curves is far slower to fill.
      for (const curve of curves) context.stroke(new Path2D(pathOf(curve)));
    },
  };
}

export function svgElement(tag: string, attributes: Record<string, string | number | undefined>): SVGElement {
  const created = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) created.setAttribute(name, String(value));
  }
  return created;
}

export function svgSurface(root: SVGElement): Surface {
  return {
    shape({ left, top, width, height, radius, fill = "none", stroke, strokeWidth }) {
      const outline = { stroke, "stroke-width": strokeWidth };
      root.append(svgElement("rect", { x: left, y: top, width, height, rx: radius, fill, ...outline }));
    },
    label({ text, x, y, color, isTitle, halo }) {
      const font = isTitle
        ? { "font-family": "system-ui, sans-serif", "font-size": 12, "font-weight": 600, "text-anchor": "middle" }
        : { "font-family": "monospace", "font-size": 10 };
      const outline = halo && { stroke: halo, "stroke-width": haloWidth, "paint-order": "stroke" };
      // XML has no way to hold a control character.
      root.appendChild(svgElement("text", { x, y, fill: color, ...font, ...outline })).textContent = text.replace(
        /\p{C}/gu,
        "\ufffd",
      );
    },
    curves(curves, stroke, width) {
      for (const curve of curves) {
        root.append(svgElement("path", { d: pathOf(curve), fill: "none", stroke, "stroke-width": width }));
      }
    },
  };
}
