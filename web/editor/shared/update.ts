import type { Child } from "./dom";

/** The field in which the user has typed what is not yet committed. */
let typing: EventTarget | null = null;
document.addEventListener("input", ({ target }) => (typing = target), true);
document.addEventListener("change", () => (typing = null), true);

const keyOf = (node: Node) => `${node.nodeName} ${node instanceof HTMLElement ? (node.dataset.key ?? node.id) : ""}`;

function become(old: Node, wanted: Node): void {
  if (!(old instanceof HTMLElement && wanted instanceof HTMLElement)) {
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    return;
  }
  const { value, checked } = wanted as HTMLInputElement;
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const text = wanted.getAttribute(name);
    // The user opens and closes details. A strict content security policy refuses a style as an attribute.
    if (name === "open" || text === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = wanted.style.cssText;
    else if (text === null) old.removeAttribute(name);
    else old.setAttribute(name, text);
  }
  const { onclick, onchange, onsubmit, ontoggle } = wanted;
  Object.assign(old, { onclick, onchange, onsubmit, ontoggle });
  merge(old, [...wanted.childNodes]);
  if (old.matches("input, textarea, select") && old !== typing) Object.assign(old, { value, checked });
}

function merge(parent: Node, wanted: Node[]): void {
  const spare = new Map<string, Node[]>();
  for (const old of [...parent.childNodes].reverse()) {
    if (!spare.get(keyOf(old))?.push(old)) spare.set(keyOf(old), [old]);
  }
  const kept = wanted.map((node) => {
    const old = spare.get(keyOf(node))?.pop();
    if (old) become(old, node);
    return old ?? node;
  });
  for (const old of [...spare.values()].flat()) parent.removeChild(old);
  let next = parent.firstChild;
  for (const node of kept) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * As `replaceChildren`, but elements that are still wanted stay: so do the focus, typed text and a click that has begun.
 * An event's handler must therefore reach its element through `currentTarget`.
 */
export function update(parent: HTMLElement, children: Child[]): void {
  const focused = parent.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
  merge(
    parent,
    children.map((child) => (typeof child === "string" ? new Text(child) : child)),
  );
  if (!focused || focused === document.activeElement) return;
  if (!parent.hasAttribute("tabindex")) parent.tabIndex = -1;
  (focused.isConnected ? focused : parent).focus({ preventScroll: true });
}
