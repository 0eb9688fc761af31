import { type Layout, metrics, shorten, type Wire } from "./layout.js";
import { familyOf, type Palette } from "./palette.js";
import type { Box } from "./scene.js";
import { type Curve, type Surface, svgElement, svgSurface } from "./surfaces.js";

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Picture {
  layout: Layout;
  palette: Palette;
  selected?: Box;
  highlighted: ReadonlySet<Box>;
}

const leastScaleOfText = 0.4;

interface Look {
  palette: Palette;
  isSelected: boolean;
  isMarked: boolean;
  scale: number;
}

function paintBox(surface: Surface, box: Box, { palette, isSelected, isMarked, scale }: Look): void {
  const withText = scale >= leastScaleOfText;
  const { width, height, x, y: top } = box;
  const left = x - width / 2;
  const isPort = box.value !== undefined;
  const frame = { left, top, width, height, radius: isPort ? metrics.title / 2 : 6 };
  const tint = isPort ? palette.box : palette[box.kind === "scope" ? "movement" : familyOf(box.title)];
  if (isMarked) surface.shape({ ...frame, stroke: palette.highlight, strokeWidth: Math.max(8, 4 / scale) });
  if (box.kind === "scope") {
    surface.shape({ ...frame, left: left + 4, top: top + 4, fill: palette.box, stroke: palette.border });
  }
  if (box.rows.length > 0 && withText) surface.shape({ ...frame, fill: palette.box });
  surface.shape({ ...frame, height: withText ? metrics.title : height, fill: tint });
  surface.shape({
    ...frame,
    stroke: isSelected ? palette.selected : palette.border,
    strokeWidth: isSelected ? Math.max(2.5, 2 / scale) : 1,
  });
  if (!withText) return;
  surface.label({ text: shorten(box.title), x, y: top + 17, color: palette.text, isTitle: true });
  for (const [index, text] of box.rows.entries()) {
    const y = top + metrics.title + (index + 1) * metrics.row - 1;
    surface.label({ text, x: left + metrics.padding, y, color: palette.faint });
  }
  if (box.farUsers === 0) return;
  surface.label({ text: `↓${box.farUsers}`, x: left + width + 5, y: top + 17, color: palette.selected });
}

/** Paints what lies in `area`. */
export function paint(surface: Surface, picture: Picture, area: Area, scale: number): void {
  const { layout, palette, selected } = picture;
  const withText = scale >= leastScaleOfText;
  const shows = (left: number, top: number, right: number, bottom: number) =>
    bottom >= area.top && top <= area.bottom && right + metrics.label >= area.left && left <= area.right;
  const wires = layout.wires.filter(({ x1, y1, x2, y2 }) => shows(Math.min(x1, x2), y1, Math.max(x1, x2), y2));
  const curveOf = (wire: Wire): Curve => ({ ...wire, hasArrow: withText && !!wire.to });
  surface.curves(wires.map(curveOf), palette.wire, withText ? 1.2 : Math.max(3, 0.5 / scale));
  const touching = wires.filter(({ from, to }) => selected && (from === selected || to === selected));
  surface.curves(touching.map(curveOf), palette.selected, 2);
  for (const { labelRoom, value, x1, y1 } of withText ? wires : []) {
    const { type } = layout.values[value];
    const letters = Math.floor(labelRoom / metrics.rowLetter);
    const text = type.length > letters ? `${type.slice(0, letters - 1)}…` : type;
    if (letters <= 0 || type === "?") continue;
    surface.label({ text, x: x1 + 7, y: y1 + 14, color: palette.faint, halo: palette.background });
  }
  for (const box of layout.boxes) {
    const { x, y, width, height } = box;
    if (!shows(x - width / 2, y, x + width / 2, y + height)) continue;
    // From afar, a box would be too small to see.
    const seen = withText ? box : { ...box, width: Math.max(width, 6 / scale), height: Math.max(height, 1 / scale) };
    paintBox(surface, seen, { palette, isSelected: box === selected, isMarked: picture.highlighted.has(box), scale });
  }
}

export function toSvg(picture: Picture): string {
  const margin = 20;
  const { left, right, bottom } = picture.layout;
  const area = { left: left - margin, top: -margin, right: right + metrics.label, bottom: bottom + margin };
  const size = { width: Math.ceil(area.right - area.left), height: area.bottom - area.top };
  const root = svgElement("svg", { ...size, viewBox: `${area.left} ${area.top} ${size.width} ${size.height}` });
  const surface = svgSurface(root);
  surface.shape({ ...area, ...size, radius: 0, fill: picture.palette.background });
  paint(surface, picture, area, 1);
  return new XMLSerializer().serializeToString(root);
}
