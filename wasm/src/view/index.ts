import type { Snapshot } from "../graph-types.js";
import { Camera } from "./camera.js";
import { type Actions, describeBox } from "./details.js";
import { button, download, element } from "./dom.js";
import { centre, coverOf, frame, leastReadableScale, Place } from "./framing.js";
import { layOut, type Layout } from "./layout.js";
import { paint, type Picture, toSvg } from "./paint.js";
import { palettes } from "./palette.js";
import { Rail } from "./rail.js";
import { type Box, buildScene, scopesOf, titleOfGraph } from "./scene.js";
import { inSlices } from "./slices.js";
import { style } from "./style.js";
import { canvasSurface } from "./surfaces.js";
import { neighbour, Search } from "./wayfinding.js";

const help = "Graph. Arrow keys select a node, Enter opens it, plus and minus zoom, and 0 shows all.";

/** `<netlathe-graph>` draws a model's snapshot. It fires `nodeselect` when the user changes the selection. */
export class GraphView extends HTMLElement {
  /** With it, the details of a node offer statistics of its weights. */
  weightStatistics: Actions["weightStatistics"];

  #snapshot?: Snapshot;
  #layout?: Layout;
  #shownGraph = 0;
  #collapsed = new Set<string>();
  #selected?: Box;
  #highlighted: readonly number[] = [];
  /** Counts layouts, so that an older one stops when a newer one starts. */
  #turn = 0;
  #isRedrawDue = false;
  #needsFraming = false;
  /** While a changed model is laid out, the old picture stays. */
  #place?: Place;

  readonly #darkness = matchMedia("(prefers-color-scheme: dark)");
  readonly #canvas = element("canvas", { tabIndex: 0, role: "application", ariaLabel: help });
  readonly #camera = new Camera(this.#canvas, () => this.#redraw());
  readonly #rail = new Rail(this.#camera);
  readonly #resizes = new ResizeObserver(() => this.#camera.adaptToSize());
  readonly #search = new Search(
    (node) => void this.#choose(node),
    () => this.#redraw(),
  );
  readonly #back = element("button", { type: "button", className: "back", onclick: () => this.#leaveGraph() });
  readonly #depth = element("select", { ariaLabel: "Collapse scopes", onchange: () => this.#collapseToDepth() });
  readonly #title = element("p", { className: "title" });
  readonly #description = element("div");
  readonly #actions = element("slot", { name: "actions" });
  readonly #details = element("div", { className: "details", hidden: true, ariaLive: "polite" }, [
    button("×", () => this.#pick(undefined), "Close the details"),
    this.#title,
    this.#actions,
    this.#description,
  ]);

  constructor() {
    super();
    const tools = element("div", { className: "tools" }, [
      ...this.#search.controls,
      this.#depth,
      button("−", () => this.#camera.zoom(1 / 1.3), "Zoom out"),
      button("+", () => this.#camera.zoom(1.3), "Zoom in"),
      button("Fit", () => this.#frameGraph(0)),
      button("SVG", () => download(this.toSvg()), "Save as SVG"),
    ]);
    this.#details.part.add("details");
    this.#back.hidden = this.#depth.hidden = true;
    const root = this.attachShadow({ mode: "open" });
    // Unlike a style element, this is allowed by a strict content security policy.
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(style);
    root.append(
      tools,
      element("div", { className: "stage" }, [this.#canvas, this.#rail.canvas, this.#back, this.#details]),
    );
    this.#canvas.onclick = (event) => this.#camera.hasDragged || this.#pick(this.#boxAt(event));
    this.#canvas.onmousemove = (event) => this.#canvas.classList.toggle("on-box", !!this.#boxAt(event));
    this.#canvas.ondblclick = (event) => this.#enter(this.#boxAt(event));
    this.#canvas.onkeydown = (event) => this.#press(event);
  }

  connectedCallback(): void {
    this.#resizes.observe(this.#canvas);
    this.#darkness.onchange = () => this.#redraw();
  }

  disconnectedCallback(): void {
    this.#resizes.disconnect();
    this.#darkness.onchange = null;
  }

  /** The id of the selected node. */
  get selected(): number | undefined {
    return this.#selected?.kind === "node" ? this.#selected.nodes[0] : undefined;
  }

  /** The id of the selected input or output. */
  get selectedValue(): number | undefined {
    return this.#selected?.value;
  }

  /**
   * Shows the main graph, or nothing. It resolves when the layout is done, which never blocks the page for long.
   * `keepPlace` is for a changed model: the open subgraph, the scopes, the zoom and the selection stay.
   */
  async show(snapshot?: Snapshot, { keepPlace = false } = {}): Promise<void> {
    if (!keepPlace || !snapshot) this.#place = undefined;
    else if (this.#snapshot && this.#layout && !this.#needsFraming) {
      this.#place = new Place(this.#snapshot, this.#shownGraph, this.#layout, this.#selected, this.#camera);
    }
    this.#snapshot = this.#search.snapshot = snapshot;
    this.#highlighted = [];
    if (!this.#place) this.#collapsed = new Set();
    const level = this.#place ? this.#depth.selectedIndex : 0;
    const levels = snapshot?.nodes.reduce((most, node) => Math.max(most, scopesOf(node).length), 0) ?? 0;
    const choices = Array.from({ length: levels }, (_, level) => `Scopes ${level + 1}`);
    this.#depth.replaceChildren(...["All nodes", ...choices].map((text) => new Option(text)));
    this.#depth.selectedIndex = Math.min(level, levels);
    this.#depth.hidden = levels === 0;
    await this.#arrange(snapshot && this.#place ? this.#place.graphIn(snapshot) : 0);
  }

  /** Selects a node, an input or an output of the graph that is shown, or nothing. The view does not move. */
  select({ node, value }: { node?: number; value?: number } = {}): void {
    const port = value === undefined ? undefined : this.#layout?.boxes.find((box) => box.value === value);
    this.#select(node === undefined ? port : this.#boxOf(node));
  }

  /** Where a node is drawn, in the coordinates of the window. It may lie outside the view. */
  boundsOf(node: number): DOMRect | undefined {
    const box = this.#boxOf(node);
    if (!box) return undefined;
    const [{ area, scale }, { left, top }] = [this.#camera, this.#canvas.getBoundingClientRect()];
    const [x, y] = [left + (box.x - box.width / 2 - area.left) * scale, top + (box.y - area.top) * scale];
    return new DOMRect(x, y, box.width * scale, box.height * scale);
  }

  /** Marks these nodes, in place of those marked before. */
  highlight(nodes: readonly number[]): void {
    this.#highlighted = nodes;
    this.#redraw();
  }

  /** Brings a node to the middle, opening the subgraph and scopes that hold it. */
  async reveal(id: number, { select = false } = {}): Promise<void> {
    const node = this.#snapshot?.nodes[id];
    if (!node) return;
    const opened = scopesOf(node).filter((scope) => this.#collapsed.delete(scope));
    const isLaidOut = this.#layout && opened.length === 0 && node.graph === this.#shownGraph;
    if (!isLaidOut && !(await this.#arrange(node.graph))) return;
    const box = this.#boxOf(id);
    if (select) this.#select(box);
    if (box) this.#centre(box);
  }

  /** All of the graph that is shown, as an SVG document. */
  toSvg(): string {
    const picture = this.#picture();
    return picture ? toSvg(picture) : "";
  }

  /** False if a newer layout took over. */
  async #arrange(graph: number): Promise<boolean> {
    const turn = ++this.#turn;
    const snapshot = this.#snapshot;
    this.#shownGraph = graph;
    this.#back.hidden = graph === 0;
    this.#back.textContent = snapshot ? `↑ Out of ${titleOfGraph(snapshot, graph)}` : "";
    this.#layout = undefined;
    this.#select(undefined);
    this.ariaBusy = String(!!snapshot);
    if (!snapshot) return true;
    const collapsed = this.#collapsed;
    const work = (function* () {
      return yield* layOut(yield* buildScene(snapshot, graph, collapsed), snapshot.values);
    })();
    const layout = await inSlices(work, () => turn === this.#turn);
    if (!layout || turn !== this.#turn) return false;
    const kept = this.#place?.restore(snapshot, layout, this.#camera);
    [this.#layout, this.#place, this.#needsFraming, this.ariaBusy] = [layout, undefined, !kept, "false"];
    this.#select(kept?.selected);
    return true;
  }

  #boxOf(node: number): Box | undefined {
    return this.#layout?.boxes[this.#layout.boxOf.get(node) ?? -1];
  }

  #boxAt(event: MouseEvent): Box | undefined {
    const { x, y } = this.#camera.pointAt(event);
    return this.#layout?.boxes.find(
      (box) => Math.abs(x - box.x) <= box.width / 2 && y >= box.y && y <= box.y + box.height,
    );
  }

  #picture(): Picture | undefined {
    if (!this.#layout?.boxes.length) return undefined;
    const marked = [...this.#search.matches, ...this.#highlighted];
    return {
      layout: this.#layout,
      palette: this.#darkness.matches ? palettes.dark : palettes.light,
      selected: this.#selected,
      highlighted: new Set(marked.flatMap((node) => this.#boxOf(node) ?? [])),
    };
  }

  #redraw(): void {
    if (this.#isRedrawDue) return;
    this.#isRedrawDue = true;
    requestAnimationFrame(() => {
      if (this.#needsFraming && this.#canvas.clientWidth > 0) this.#frameGraph(leastReadableScale);
      this.#isRedrawDue = false;
      if (this.#place) return;
      this.#canvas.width = this.#canvas.clientWidth * devicePixelRatio;
      this.#canvas.height = this.#canvas.clientHeight * devicePixelRatio;
      const context = this.#canvas.getContext("2d");
      const picture = this.#picture();
      this.#rail.paint(picture);
      if (!context || !picture) return;
      const { area, scale } = this.#camera;
      context.scale(scale * devicePixelRatio, scale * devicePixelRatio);
      context.translate(-area.left, -area.top);
      paint(canvasSurface(context), picture, area, scale);
    });
  }

  #frameGraph(leastScale: number): void {
    this.#needsFraming = false;
    if (this.#layout?.boxes.length) frame(this.#camera, this.#layout, coverOf(this.#details), leastScale);
  }

  #centre(box: Box): void {
    this.#needsFraming = false;
    centre(this.#camera, box, coverOf(this.#details));
  }

  #select(box: Box | undefined): void {
    if (this.#description.matches(":focus-within") || (!box && this.#details.matches(":focus-within"))) {
      this.#canvas.focus({ preventScroll: true });
    }
    this.#selected = box;
    this.#details.hidden = !box;
    this.#title.textContent = box?.title ?? "";
    this.#actions.hidden = box?.kind !== "node";
    const actions: Actions = {
      reveal: (node) => void this.#choose(node),
      openGraph: (graph) => void this.#arrange(graph),
      toggleScope: (scope) => void this.#toggleScope(scope),
      weightStatistics: this.weightStatistics,
    };
    this.#description.replaceChildren(...(box && this.#snapshot ? describeBox(this.#snapshot, box, actions) : []));
    this.#redraw();
  }

  #pick(box: Box | undefined): void {
    this.#select(box);
    this.dispatchEvent(new Event("nodeselect"));
  }

  async #choose(node: number): Promise<void> {
    await this.reveal(node, { select: true });
    this.dispatchEvent(new Event("nodeselect"));
  }

  #enter(box: Box | undefined): void {
    if (box?.kind === "scope") return void this.#toggleScope(box.title);
    const node = box && this.#snapshot?.nodes[box.nodes[0]];
    const held = this.#snapshot?.graphs.findIndex(
      (graph) => node && (graph.owner === box.nodes[0] || graph.function === node.operator),
    );
    if (held !== undefined && held > 0) void this.#arrange(held);
  }

  #leaveGraph(): void {
    const owner = this.#snapshot?.graphs[this.#shownGraph].owner;
    void (owner === undefined ? this.#arrange(0) : this.#choose(owner));
  }

  async #toggleScope(scope: string): Promise<void> {
    const member = this.#selected?.nodes[0] ?? -1;
    if (!this.#collapsed.delete(scope)) this.#collapsed.add(scope);
    const box = (await this.#arrange(this.#shownGraph)) && this.#boxOf(member);
    if (!box) return;
    this.#pick(box);
    this.#centre(box);
    this.#canvas.focus();
  }

  #collapseToDepth(): void {
    const level = this.#depth.selectedIndex;
    this.#collapsed = new Set(
      level > 0 ? this.#snapshot?.nodes.flatMap((node) => scopesOf(node).slice(level - 1)) : [],
    );
    void this.#arrange(this.#shownGraph);
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key.startsWith("Arrow") && this.#layout) {
      const box = neighbour(this.#layout, this.#selected, key);
      if (box) this.#pick(box);
      if (box) this.#centre(box);
    } else if (key === "Enter") this.#enter(this.#selected);
    else if (key === "Escape") this.#pick(undefined);
    else if (key === "+" || key === "=") this.#camera.zoom(1.3);
    else if (key === "-") this.#camera.zoom(1 / 1.3);
    else if (key === "0") this.#frameGraph(0);
    else return;
    event.preventDefault();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "netlathe-graph": GraphView;
  }
}

if (!customElements.get("netlathe-graph")) customElements.define("netlathe-graph", GraphView);
