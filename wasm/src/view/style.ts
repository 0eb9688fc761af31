import { type Palette, palettes } from "./palette.js";

const color = (name: keyof Palette) => `light-dark(${palettes.light[name]}, ${palettes.dark[name]})`;

export const style = `
:host {
  display: flex; flex-direction: column; height: 32rem; min-width: 0; overflow: hidden; color-scheme: light dark;
  font: 13px/1.4 system-ui, sans-serif; color: ${color("text")}; background: ${color("background")};
}
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
:focus-visible { outline: 2px solid ${color("selected")}; outline-offset: -2px; }
button, input, select {
  min-height: 26px; min-width: 26px; padding: 2px 7px; font: inherit; color: inherit; background: ${color("box")};
  border: 1px solid ${color("border")}; border-radius: 6px;
}
button { cursor: pointer; }
button:hover { border-color: ${color("selected")}; }
.tools { display: flex; flex-wrap: wrap; gap: 4px; align-items: center; padding: 6px; }
.tools input { flex: 1; width: 5rem; min-width: 5rem; }
output { color: ${color("faint")}; }
.stage { position: relative; flex: 1; min-height: 0; container-type: inline-size; }
canvas { position: absolute; width: 100%; height: 100%; cursor: grab; touch-action: none; }
/* A fraction of a pixel would blur it. */
canvas { width: round(down, 100%, 1px); height: round(down, 100%, 1px); }
.back { position: absolute; top: 2px; left: 6px; max-width: 80%; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.on-box { cursor: pointer; }
.rail { right: 0; width: 15px; cursor: default; background: ${color("background")}; }
.details {
  position: absolute; inset: auto 16px 6px 6px; max-height: 52%; padding: 8px 12px; overflow: auto; overflow-wrap: anywhere;
  background: ${color("box")}; border: 1px solid ${color("border")}; border-radius: 8px; box-shadow: 0 2px 12px #0002;
}
@container (width > 760px) { .details { inset: 6px 18px auto auto; width: 24rem; max-height: calc(100% - 12px); } }
.details > button { float: right; }
.details button { font: 12px system-ui, sans-serif; }
slot { display: flex; flex-wrap: wrap; column-gap: 4px; }
::slotted(*) { margin: 3px 0; }
p, dl, dd { margin: 0; }
.title { font-size: 15px; font-weight: 600; }
.name { margin-bottom: 4px; }
.name, .faint, dt { color: ${color("faint")}; }
.heading { margin-top: 8px; font-weight: 600; }
dl { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: 2px 12px; align-items: baseline; }
dl, .name { font: 12px/1.5 ui-monospace, Menlo, Consolas, monospace; }
summary { cursor: pointer; }
svg { display: block; width: 100%; height: 36px; fill: ${color("selected")}; }
`;
