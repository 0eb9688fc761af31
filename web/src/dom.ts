export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Children that are strings stay text, so a name from a model is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  children: (Node | string)[] = [],
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  for (const child of children) created.append(child);
  return created;
}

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
