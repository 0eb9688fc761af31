// A verification, with the figures that the command prints.

import type { Deviation, Timing, Verification } from "netlathe";

import { element, textTable } from "../dom";

const digits = (number: number | null, count: number) => (number === null ? "inf" : String(+number.toPrecision(count)));
const decibels = ({ signalToNoise }: Deviation) => (signalToNoise === null ? "-" : `${digits(signalToNoise, 3)} dB`);
const milliseconds = (seconds: number) => digits(seconds * 1000, 3);

export function headline(verdict: string, message: string): HTMLElement {
  const rest = message.startsWith("Passed ") ? message.slice(6) : `: ${message.replace(/^not checked: /, "")}`;
  // The core's advice names the command's flag for what the page takes by a drop.
  const worded = rest.replace("with --inputs-from", "by dropping .npz or .npy files");
  return element("p", {}, [element("strong", {}, [verdict[0].toUpperCase() + verdict.slice(1)]), worded]);
}

function latencyText(original: Timing, changed: Timing, change?: string): string {
  const [before, after] = [original, changed].map(
    ({ runSeconds, lowSeconds, highSeconds }) =>
      `${milliseconds(runSeconds)} ms (${milliseconds(lowSeconds)} to ${milliseconds(highSeconds)})`,
  );
  return `Latency in this browser: ${before} before, ${after} after: ${change}.`;
}

export function verificationParts(verification: Verification): HTMLElement[] {
  const { verdict, message, notes, outputs, runs, original, changed, latency } = verification;
  const sentences = original && changed ? [...notes, latencyText(original, changed, latency)] : notes;
  const parts = [headline(verdict, message), ...sentences.map((sentence) => element("p", {}, [sentence]))];
  if (runs.length === 0) return parts;
  const figures = textTable(
    ["Output", "Largest error", "Cosine", "SNR", "Same top", "Own SNR", "Verdict"],
    outputs.map((output) => [
      output.name,
      digits(output.largestError, 2),
      digits(output.cosine, 7),
      decibels(output),
      output.topAgreement === undefined ? "-" : `${digits(100 * output.topAgreement, 4)}%`,
      decibels(output.noise),
      output.verdict,
    ]),
  );
  const runTable = textTable(
    ["Run", "Inputs", "Verdict"],
    runs.map(({ signature, purpose, inputs, verdict }) => [
      signature ? `${signature}: ${purpose}` : purpose,
      inputs,
      verdict,
    ]),
  );
  const scrolling = (table: HTMLElement) => element("div", { className: "verdict-table", tabIndex: 0 }, [table]);
  const summary = element("summary", {}, [`Figures of ${runs.length} ${runs.length === 1 ? "run" : "runs"}`]);
  const isOpen = verdict !== "passed" || verification.minSnr !== undefined;
  return [...parts, element("details", { open: isOpen }, [summary, scrolling(figures), scrolling(runTable)])];
}
