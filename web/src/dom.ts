import { element } from "../editor/shared/dom";

export * from "../editor/shared/dom";
export { update } from "../editor/shared/update";

/** A table of text. Rows beyond the first few hundred are only counted. */
export function textTable(titles: string[], rows: string[][]): HTMLElement {
  const mostRows = 500;
  const shown = rows.length > mostRows ? [...rows.slice(0, mostRows), [`and ${rows.length - mostRows} more`]] : rows;
  const row = (tag: "th" | "td", cells: string[]) =>
    element(
      "tr",
      {},
      cells.map((cell) => element(tag, {}, [cell])),
    );
  return element("table", { className: "words" }, [
    element("thead", {}, [row("th", titles)]),
    element(
      "tbody",
      {},
      shown.map((cells) => row("td", cells)),
    ),
  ]);
}
