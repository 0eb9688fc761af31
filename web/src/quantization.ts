// What quantizing saved, what it cost, and which layers that cost comes from.

import type { QuantizedLayer as Layer, Report } from "netlathe";

import { element } from "./dom";
import { formatBytes, formatChange, formatCount, formatShare } from "./format";

const mostRows = 100;
const mostColumns = 400;

function sized(className: string, side: "width" | "height", share: number, title = ""): HTMLElement {
  const made = element("div", { className, title });
  made.style[side] = `${share * 100}%`;
  return made;
}

/** In the order of the graph. Where layers are too many, a column holds several neighbours. */
function errorChart(layers: Layer[]): HTMLElement {
  const each = Math.ceil(layers.length / mostColumns);
  const columns = Array.from({ length: Math.ceil(layers.length / each) }, (_, at) => {
    const group = layers.slice(at * each, (at + 1) * each);
    return { ...group[0], errorShare: group.reduce((sum, { errorShare }) => sum + errorShare, 0) };
  });
  const highest = Math.max(...columns.map(({ errorShare }) => errorShare)) || 1;
  const bars = columns.map(({ name, scheme, errorShare }) =>
    sized("column", "height", errorShare / highest, `${name} (${scheme}): ${formatShare(errorShare)}`),
  );
  const caption = `Each layer's estimated share of the error, from the first layer to the last. The highest is ${formatShare(highest)}.`;
  const ariaLabel = "A chart of each layer's share of the error. The table below has the figures.";
  return element("figure", {}, [
    element("div", { className: "columns", role: "img", ariaLabel }, bars),
    element("figcaption", {}, [caption]),
  ]);
}

function layerTable(layers: Layer[]): HTMLElement {
  const sorted = [...layers].sort((a, b) => b.errorShare - a.errorShare);
  const rows = sorted.slice(0, mostRows).map(({ name, operator, scheme, bytesBefore, bytesAfter, errorShare }) => {
    const cells = [operator, scheme, formatBytes(bytesBefore), formatBytes(bytesAfter), formatShare(errorShare)];
    return element("tr", {}, [
      element("th", { scope: "row" }, [name]),
      ...cells.map((text) => element("td", {}, [text])),
      element("td", { className: "bars" }, [sized("bar after", "width", errorShare / (sorted[0].errorShare || 1))]),
    ]);
  });
  if (layers.length > mostRows)
    rows.push(element("tr", {}, [element("td", {}, [`and ${layers.length - mostRows} more`])]));
  const head = ["Layer", "Operator", "Scheme", "Before", "After", "Share of the error"].map((title, at) =>
    element("th", { scope: "col", colSpan: at === 5 ? 2 : 1, className: at === 5 ? "share" : "" }, [title]),
  );
  return element("table", {}, [element("thead", {}, [element("tr", {}, head)]), element("tbody", {}, rows)]);
}

export function describeQuantization({
  layers,
  bytesBefore,
  bytesAfter,
}: NonNullable<Report["quantization"]>): HTMLElement[] {
  if (layers.length === 0) return [element("p", {}, ["The model has no layer with weights to quantize."])];
  const schemes = [...new Set(layers.map(({ scheme }) => scheme))];
  const counts = schemes.map(
    (scheme) => `${formatCount(layers.filter((layer) => layer.scheme === scheme).length)} ${scheme}`,
  );
  const sizes = `${formatBytes(bytesBefore)} to ${formatBytes(bytesAfter)} (${formatChange(bytesBefore, bytesAfter)})`;
  return [
    element("p", {}, [`The layers' weights go from ${sizes}. Layers by scheme: ${counts.join(", ")}.`]),
    errorChart(layers),
    layerTable(layers),
  ];
}
