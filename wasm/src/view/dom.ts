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

export function button(text: string, onclick: () => void, label?: string): HTMLButtonElement {
  return element("button", { type: "button", onclick, ...(label && { title: label, ariaLabel: label }) }, [text]);
}

export function download(svg: string): void {
  if (!svg) return;
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  element("a", { href, download: "graph.svg" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
