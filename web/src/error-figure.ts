// The error of a quantized model, beside its size. Only running both models tells it, which verifying does.

import type { Report, Verification } from "netlathe";

import { button, byId, type Child, element, update } from "./dom";
import { formatShare } from "./format";

const figure = element("dd");
export const errorCard = element("div", {}, [element("dt", {}, ["Error"]), figure]);

function show(error: number | undefined, note: string, ...more: Child[]): void {
  const amount = element("strong", { className: error === undefined ? "faint" : "" }, [
    error === undefined ? "–" : formatShare(error),
  ]);
  update(figure, [amount, ...more, element("small", {}, [note])]);
}

export function expectError({ error, samples }: NonNullable<Report["quantization"]>): void {
  if (error !== undefined) return show(error, "of the outputs, on the samples");
  show(
    undefined,
    "known once both models run",
    button("Measure", () => byId("verify").click()),
  );
  // The click waits until the result is written.
  if (samples > 0) byId("verify").click();
}

byId("verdict").addEventListener("verified", (event) => {
  const errors = (event as CustomEvent<Verification>).detail.outputs.map(({ signalToNoise, verdict }) =>
    signalToNoise === null ? (verdict === "identical" ? 0 : NaN) : 10 ** (-signalToNoise / 20),
  );
  const worst = Math.max(...errors);
  if (Number.isFinite(worst)) show(worst, errors.length > 1 ? "of the worst output" : "of the output");
  else show(undefined, "not known: see the verdict");
});
