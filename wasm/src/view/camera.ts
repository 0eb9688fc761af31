import type { Area } from "./paint.js";

const usualLeastScale = 0.1;
const mostScale = 3;

/** Which part of the picture a canvas shows. Dragging and the wheel move it; pinching and Ctrl with the wheel zoom. */
export class Camera {
  /** The point of the picture that is in the middle. */
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the pointer has moved since it went down, so that letting go is no click. */
  hasDragged = false;
  readonly #canvas: HTMLCanvasElement;
  readonly #onChange: () => void;
  readonly #pointers = new Map<number, PointerEvent>();
  #travel = 0;
  #leastScale = usualLeastScale;
  /** Of the canvas, at the last move. */
  #height = 0;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.#canvas = canvas;
    this.#onChange = onChange;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
      this.#travel = 0;
      this.hasDragged = false;
    };
    canvas.onpointermove = (event) => this.#drag(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    canvas.addEventListener("wheel", (event) => this.#turn(event), { passive: false });
  }

  get width(): number {
    return this.#canvas.clientWidth;
  }

  get height(): number {
    return this.#canvas.clientHeight;
  }

  get area(): Area {
    const [across, down] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return { left: this.x - across, top: this.y - down, right: this.x + across, bottom: this.y + down };
  }

  pointAt({ offsetX, offsetY }: MouseEvent): { x: number; y: number } {
    const { left, top } = this.area;
    return { x: left + offsetX / this.scale, y: top + offsetY / this.scale };
  }

  /** Lets it zoom out this far, so that all of a large graph can show. */
  allowScale(scale: number): void {
    this.#leastScale = Math.min(usualLeastScale, scale);
  }

  moveTo(x: number, y: number, scale = this.scale): void {
    [this.x, this.y] = [x, y];
    this.#height = this.#canvas.clientHeight || this.#height;
    this.scale = this.#allowed(scale);
    this.#onChange();
  }

  /** After the canvas has changed its size: the top of the view stays, as a graph is read from there. */
  adaptToSize(): void {
    const height = this.#canvas.clientHeight || this.#height;
    this.moveTo(this.x, this.y + (height - (this.#height || height)) / 2 / this.scale);
  }

  /** `fixed` stays where it is on the screen. */
  zoom(factor: number, fixed: { x: number; y: number } = this): void {
    const scale = this.#allowed(this.scale * factor);
    const shrink = this.scale / scale;
    this.moveTo(fixed.x + (this.x - fixed.x) * shrink, fixed.y + (this.y - fixed.y) * shrink, scale);
  }

  #allowed(scale: number): number {
    return Math.min(mostScale, Math.max(this.#leastScale, scale));
  }

  #turn(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) this.zoom(2 ** (-Math.max(-40, Math.min(40, down)) / 100), this.pointAt(event));
    else this.moveTo(this.x + across / this.scale, this.y + down / this.scale);
  }

  #drag(event: PointerEvent): void {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
    this.#pointers.set(event.pointerId, event);
    const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    this.#travel += Math.hypot(across, down);
    this.hasDragged = this.#travel > 4;
    if (!other) return this.moveTo(this.x - across / this.scale, this.y - down / this.scale);
    const apart = (from: PointerEvent) => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) + 1;
    this.zoom(apart(event) / apart(last), this.pointAt(event));
  }
}
