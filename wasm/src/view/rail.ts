import type { Camera } from "./camera.js";
import { element } from "./dom.js";
import type { Picture } from "./paint.js";

const leastThumb = 16;
const markHeight = 2;

/** A scroll bar for a tall graph, which also shows where the marked nodes are. */
export class Rail {
  readonly canvas = element("canvas", { className: "rail", ariaHidden: "true", hidden: true });
  readonly #camera: Camera;
  #picture?: Picture;

  constructor(camera: Camera) {
    this.#camera = camera;
    this.canvas.onpointerdown = (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.#goTo(event);
    };
    this.canvas.onpointermove = (event) => this.canvas.hasPointerCapture(event.pointerId) && this.#goTo(event);
  }

  paint(picture: Picture | undefined): void {
    const { top, bottom } = this.#camera.area;
    this.#picture = picture;
    this.canvas.hidden = !picture || (top <= 0 && bottom >= picture.layout.bottom);
    const context = this.canvas.getContext("2d");
    if (!picture || !context || this.canvas.hidden) return;
    const { layout, palette, highlighted } = picture;
    const height = (this.canvas.height = this.canvas.clientHeight);
    const width = (this.canvas.width = this.canvas.clientWidth);
    const scale = height / layout.bottom;
    const thumb = Math.min(height, Math.max(leastThumb, (bottom - top) * scale));
    context.fillStyle = palette.highlight;
    const marks = new Set([...highlighted].map(({ y }) => Math.round(y * scale)));
    for (const y of marks) context.fillRect(0, Math.min(y, height - markHeight), width / 3, markHeight);
    context.fillStyle = palette.wire;
    const thumbTop = Math.max(0, Math.min(height - thumb, this.#camera.y * scale - thumb / 2));
    context.roundRect(width / 3 + 1, thumbTop, width / 2, thumb, width / 4);
    context.fill();
  }

  /** A graph drifts sideways, so this goes to the nearest box. */
  #goTo({ offsetY }: PointerEvent): void {
    if (!this.#picture) return;
    const { boxes, bottom } = this.#picture.layout;
    const y = Math.max(0, Math.min(1, offsetY / this.canvas.clientHeight)) * bottom;
    const nearest = boxes.reduce((best, box) => (Math.abs(box.y - y) < Math.abs(best.y - y) ? box : best));
    this.#camera.moveTo(nearest.x, y);
  }
}
